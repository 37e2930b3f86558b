resource "random_id" "token" {
  byte_length = 2
  prefix      = "t-"
}

output "value" {
  value = "${random_id.token.hex}"
}
