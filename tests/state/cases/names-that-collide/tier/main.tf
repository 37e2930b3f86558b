variable "seed" {}

provider "null" {
  alias = "7.days"
}

provider "random" {}

module "2nd" {
  source = "../leaf"
  seed   = "${var.seed}"
}
