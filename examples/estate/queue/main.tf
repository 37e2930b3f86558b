provider "aws" {
  alias  = "queue-${var.region}"
  region = "${var.region}"
}

resource "aws_sqs_queue" "jobs" {
  provider = "aws.queue-${var.region}"

  name                       = "jobs"
  visibility_timeout_seconds = "${var.timeout * 3 / 2}"
}
