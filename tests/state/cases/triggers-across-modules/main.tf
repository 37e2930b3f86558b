# Destroy-time provisioners in renamed modules read values from everywhere. Each fails unless it gets the right one.
variable "zones" {
  default = ["a", "b"]
}

variable "sizes" {
  default = {
    small = 2
  }
}

variable "2fa" {}

module "token" {
  source = "./token"
}

module "1st" {
  source = "./node"
  label  = "${format("%s-%02d", upper(var.2fa), var.sizes["small"] * 3 / 4)}"
  zones  = "${var.zones}"
  token  = "${module.token.value}"
  expect = "ON-01"
}

module "second" {
  source = "./node"
  label  = "${terraform.workspace}"
  zones  = ["a", "b"]
  token  = "${module.token.value}"
  expect = "default"
}
