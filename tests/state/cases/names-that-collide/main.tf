# The obvious new names are taken, and a renamed module has a provider that its renamed child inherits.
resource "random_id" "1st" {
  byte_length = 1
}

resource "random_id" "_1st" {
  byte_length = 2
}

module "3tier" {
  source = "./tier"
  seed   = "${random_id.1st.hex}"
}

module "_3tier" {
  source = "./tier"
  seed   = "${random_id._1st.hex}"
}
