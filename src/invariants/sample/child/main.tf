variable "zone" {}

provider "random" {
  alias = "site-${var.zone}"
}

resource "random_pet" "name" {
  provider = "random.site-${var.zone}"
}

output "name" {
  value = "${random_pet.name.id}"
}
