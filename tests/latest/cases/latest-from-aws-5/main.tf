# What aws 6 removed or deprecated, in code that aws 5 applied.
variable "in_vpc" {
  default = true
}

data "aws_region" "here" {}

resource "aws_eip" "outbound" {
  vpc = var.in_vpc

  tags = {
    Region = data.aws_region.here.name
  }
}

resource "aws_cloudwatch_event_rule" "nightly" {
  name                = "from-5"
  schedule_expression = "rate(1 day)"
  is_enabled          = false
}
