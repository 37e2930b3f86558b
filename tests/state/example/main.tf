variable "region" {
  default = "eu-west-1"
}

module "site" {
  source = "./site"
  region = "${var.region}"
}

output "arn" {
  value = "${module.site.arn}"
}
