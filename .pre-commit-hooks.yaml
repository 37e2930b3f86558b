# Both hooks look at the whole repository, since a module's migration depends on its callers.
- id: tflift
  name: tflift
  description: Fails if any Terraform code still needs migrating
  language: rust
  entry: tflift --check
  files: \.(tf|tfvars)(\.json)?$
  pass_filenames: false

- id: tflift-write
  name: tflift --write
  description: Migrates Terraform 0.11 code in place
  language: rust
  # What is being committed is uncommitted by its nature, and git's index keeps a copy of it.
  entry: tflift --write --allow-dirty
  files: \.(tf|tfvars)(\.json)?$
  pass_filenames: false
