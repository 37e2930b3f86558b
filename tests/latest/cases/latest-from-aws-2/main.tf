# What a migration without `--providers latest` leaves: 1.x with the providers of 2019.
resource "aws_cloudwatch_log_group" "app" {
  for_each = toset(["api", "web"])
  name     = "from-2-${each.key}"
}

resource "aws_ssm_parameter" "streams" {
  name  = "from-2-streams"
  type  = "String"
  value = join(",", [for group in aws_cloudwatch_log_group.app : group.arn])
}

resource "tls_private_key" "key" {
  algorithm = "ECDSA"
}

resource "tls_cert_request" "site" {
  key_algorithm   = "ECDSA"
  private_key_pem = tls_private_key.key.private_key_pem

  subject {
    common_name = "example.test"
  }
}

resource "random_id" "suffix" {
  byte_length = 4
}

output "suffix" {
  value = random_id.suffix.b64
}
