variable "label" {}
variable "token" {}
variable "expect" {}

variable "zones" {
  type = "list"
}

resource "random_id" "2nd" {
  count       = 2
  byte_length = 2
  prefix      = "n${count.index}-"

  keepers {
    "zone.name" = "${var.zones[count.index]}"
  }
}

data "template_file" "greeting" {
  template = "hello $${who}"

  vars {
    who = "${var.label}"
  }
}

resource "null_resource" "3rd" {
  count = 2

  provisioner "local-exec" {
    when    = "destroy"
    command = "test '${var.label}' = '${var.expect}' && test '${data.template_file.greeting.rendered}' = 'hello ${var.expect}'"
  }

  provisioner "local-exec" {
    when    = "destroy"
    command = "echo ${element(random_id.2nd.*.hex, count.index)} ${var.token} ${join("+", var.zones)} | grep -x 'n${count.index}-.... t-.... a+b'"
  }
}
