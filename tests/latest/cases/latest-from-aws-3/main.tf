# aws 3 had dropped the `:*` already, so it must not come back. Its buckets still have inline settings.
resource "aws_cloudwatch_log_group" "app" {
  name = "from-3"
}

resource "aws_s3_bucket" "data" {
  for_each = toset(["raw", "clean"])
  bucket   = "from_3_${each.key}"
  acl      = "private"

  versioning {
    enabled = true
  }
}

resource "aws_s3_bucket_object" "streams" {
  bucket  = aws_s3_bucket.data["raw"].id
  key     = "streams"
  content = aws_cloudwatch_log_group.app.arn
}
