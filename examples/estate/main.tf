# A job queue in each of two regions, and one topic for the people on call.

provider "aws" {
  region = "us-east-1"
}

module "oregon" {
  source  = "./queue"
  region  = "us-west-2"
  timeout = "${var.job_timeout}"
}

module "ireland" {
  source  = "./queue"
  region  = "eu-west-1"
  timeout = "${var.job_timeout}"
}

resource "aws_sns_topic" "on_call" {
  count = "${var.paging}"
  name  = "on-call"

  tags {
    Team = "platform"
  }
}

output "queue_urls" {
  value = "${list(module.oregon.url, module.ireland.url)}"
}
