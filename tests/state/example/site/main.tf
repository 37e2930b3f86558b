variable "region" {}

provider "aws" {
  alias  = "site-${var.region}"
  region = "${var.region}"

  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
  skip_get_ec2_platforms      = true

  endpoints {
    cloudwatchlogs = "http://127.0.0.1:5000"
  }
}

resource "aws_cloudwatch_log_group" "5xx" {
  provider = "aws.site-${var.region}"
  name     = "errors-${terraform.workspace}"
}

output "arn" {
  value = "${aws_cloudwatch_log_group.5xx.arn}"
}
