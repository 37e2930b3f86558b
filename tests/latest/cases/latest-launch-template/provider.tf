provider "aws" {
  region                      = "us-east-1"
  access_key                  = "test"
  secret_key                  = "test"
  skip_credentials_validation = true
  skip_metadata_api_check     = true

  endpoints {
    autoscaling = "http://127.0.0.1:5000"
    ec2         = "http://127.0.0.1:5000"
    iam         = "http://127.0.0.1:5000"
    rds         = "http://127.0.0.1:5000"
    ssm         = "http://127.0.0.1:5000"
    sts         = "http://127.0.0.1:5000"
  }
}
