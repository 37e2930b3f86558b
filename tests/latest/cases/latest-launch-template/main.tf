# aws 6 no longer takes "1" and "0" for the bools that a launch template keeps as strings.
variable "encrypted" {
  default = true
}

variable "public" {
  default = "1"
}

resource "aws_launch_template" "node" {
  name          = "node"
  image_id      = "ami-12c6146b"
  ebs_optimized = true

  block_device_mappings {
    device_name = "/dev/sda1"

    ebs {
      volume_size           = 20
      encrypted             = "${var.encrypted}"
      delete_on_termination = "${var.public}"
    }
  }
}
