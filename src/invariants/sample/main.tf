variable "zone" {
  default = "east"
}

module "1st" {
  source = "./child"
  zone   = "${var.zone}"
}

resource "null_resource" "2nd" {
  count      = 2
  depends_on = ["module.1st"]

  provisioner "local-exec" {
    when    = "destroy"
    command = "echo ${module.1st.name} ${var.zone}"
  }
}
