# Each further form of a bucket's settings.
variable "expires" {
  default = true
}

resource "aws_s3_bucket" "archive" {
  bucket        = "settings_archive"

  # Kept for a year.
  lifecycle_rule {
    id                                     = "all"
    enabled                                = "${var.expires}"
    abort_incomplete_multipart_upload_days = 7

    noncurrent_version_expiration {
      days = 365 # As the contract says.
    }

    noncurrent_version_transition {
      days          = 30
      storage_class = "GLACIER"
    }
  }

  lifecycle_rule {
    id      = "scratch"
    enabled = true
    prefix  = "tmp/"

    tags {
      scratch = "yes"
    }

    expiration {
      date = "2040-01-01"
    }
  }

  versioning {
    enabled    = true
    mfa_delete = false
  }
}

resource "aws_s3_bucket" "redirect" {
  count  = 2
  bucket = "settings_redirect_${count.index}"

  website {
    redirect_all_requests_to = "https://www.example.test"
  }

  logging {
    target_bucket = "${aws_s3_bucket.logs.id}"
  }
}

resource "aws_s3_bucket" "logs" {
  bucket = "settings_logs"
  acl    = "log-delivery-write"
}

output "endpoints" {
  value = "${aws_s3_bucket.redirect.*.website_endpoint}"
}
