variable "seed" {}

resource "random_pet" "0" {
  count = 2

  keepers {
    seed = "${var.seed}"
  }
}

resource "null_resource" "week" {
  provider   = "null.7.days"
  depends_on = ["random_pet.0"]
}
