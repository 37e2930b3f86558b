# Resources of the root move into a region's module, with a rename and with dependencies on both sides.
variable "region" {}

provider "aws" {
  alias  = "cluster-${var.region}"
  region = "${var.region}"

  access_key                  = "test"
  secret_key                  = "test"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
  skip_get_ec2_platforms      = true

  endpoints {
    cloudwatchlogs = "http://127.0.0.1:5000"
  }
}

resource "random_id" "suffix" {
  byte_length = 2
}

resource "aws_cloudwatch_log_group" "5xx" {
  provider = "aws.cluster-${var.region}"
  count    = 2
  name     = "from-root-${count.index}-${random_id.suffix.hex}"
}

resource "null_resource" "hook" {
  provisioner "local-exec" {
    when    = "destroy"
    command = "echo ${aws_cloudwatch_log_group.5xx.0.name}"
  }
}

output "arns" {
  value = "${aws_cloudwatch_log_group.5xx.*.arn}"
}
