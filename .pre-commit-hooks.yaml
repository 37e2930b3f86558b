# Both hooks look at the whole repository, since a module's migration depends on its callers.
# Without `language_version`, pre-commit would build them with any installed cargo, however old.
- id: tflift
  name: tflift
  description: Fails if any Terraform code still needs migrating
  language: rust
  language_version: 1.95.0
  entry: tflift --check
  files: \.(tf|tofu|tfvars)(\.json)?$
  pass_filenames: false

- id: tflift-write
  name: tflift --write
  description: Migrates Terraform 0.11 code in place
  language: rust
  language_version: 1.95.0
  # What is being committed is uncommitted by its nature, and git's index keeps a copy of it.
  entry: tflift --write --allow-dirty
  files: \.(tf|tofu|tfvars)(\.json)?$
  pass_filenames: false
