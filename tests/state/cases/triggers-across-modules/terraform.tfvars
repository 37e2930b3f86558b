"2fa" = "on"
