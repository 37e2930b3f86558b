# What becomes of the template provider, of null_data_source and of a sensitive file, and values that are empty.
variable "greeting" {
  default = "Hello, $${name}"
}

variable "unit" {
  default = ""
}

data "template_file" "greeting" {
  template = "${var.greeting}"

  vars {
    name = "world"
  }
}

data "template_file" "json" {
  count    = 2
  template = "${jsonencode(map("node", "$${index}"))}"

  vars {
    index = "${count.index}"
  }
}

resource "template_file" "old" {
  template = "size=$${size}"

  vars {
    size = 3
  }
}

data "template_cloudinit_config" "boot" {
  gzip          = false
  base64_encode = true

  part {
    content_type = "text/x-shellscript"
    content      = "${data.template_file.greeting.rendered}"
  }
}

data "null_data_source" "sizes" {
  inputs = {
    small = 1
  }
}

resource "local_file" "secret" {
  filename          = "secret.txt"
  sensitive_content = "${data.template_file.greeting.rendered}"
}

resource "null_resource" "uses" {
  triggers {
    boot  = "${data.template_cloudinit_config.boot.rendered}"
    nodes = "${join(",", data.template_file.json.*.rendered)}"
    old   = "${template_file.old.rendered}"
    small = "${jsonencode(data.null_data_source.sizes.outputs["small"])}"
  }
}

resource "random_pet" "bare" {
  keepers = {}
}

resource "tls_private_key" "key" {
  algorithm = "ECDSA"
}

resource "tls_self_signed_cert" "cert" {
  key_algorithm         = "ECDSA"
  private_key_pem       = "${tls_private_key.key.private_key_pem}"
  validity_period_hours = 8760
  allowed_uses          = ["server_auth"]
  dns_names             = []

  subject {
    common_name         = "example.test"
    organizational_unit = "${var.unit}"
  }
}
