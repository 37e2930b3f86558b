terraform {
  backend "s3" {
    bucket         = "states"
    key            = "site.tfstate"
    region         = "us-east-1"
    dynamodb_table = "locks"

    endpoint                    = "http://127.0.0.1:5000"
    dynamodb_endpoint           = "http://127.0.0.1:5000"
    force_path_style            = true
    skip_credentials_validation = true
    skip_metadata_api_check     = true
    skip_requesting_account_id  = true
    skip_get_ec2_platforms      = true
  }
}
