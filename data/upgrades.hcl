# What `--providers latest` changes. Adding a rule takes no Rust.
#
# provider "NAME"              A provider that is moved. `latest` is the lowest version that migrated code allows.
# release "NAME" "VERSION"     The rules for the changes that this version brought. `source` documents them.
#
# Every rule has:
# on            The blocks that it applies to: "TYPE", "data.TYPE" or "provider.NAME".
# example       A diff that runs as a test, on the first type in `on`. It is a whole module, the body of one block, or
#               an expression in which SELF stands for that block.
# silent        The old code is still valid and means something else. The rule then applies only to code that is known to
#               be older than the release. Where that is unknown, the user gets a `review`.
#
# Conditions. A path starts in the block that holds the argument, and `NAME[1]` means a second block of that name.
# with          Each of these paths is set, to this constant or with "*" to anything.
# without       None of these paths is set.
# never_empty   No visible value of these paths is "" or null.
# only_before   The code is known to be older than this version.
#
# argument "PATH"     Changes an argument or a block, and what names it: references and `ignore_changes`. A path has the
#                     old names of the enclosing blocks, and the new type of the resource. The first rule that fits wins.
#   to                The new path. Blocks on the way are created or reused.
#   value             The new value, in which VALUE stands for the old one.
#   suffix            Text to add to the value.
#   if_true, if_false The new value of a bool. "null" removes the argument.
#   instead_of_id     "TYPE.NAME": the value is the `id` of a TYPE, and becomes its attribute NAME.
#   url               The value is a URL, and becomes a block with `host_name` and `protocol`.
#   write             Text that replaces the whole argument, with VALUE. `to` is then only for `ignore_changes`.
#   blocks            The value is a list of maps with these keys, and each becomes a block named `to`.
#   remove            The argument has no effect any more.
#   empty_is_null     The empty string is no longer accepted.
#   digit_is_bool     "1" and "0" are no longer accepted for true and false.
#   default           The value to write where the argument is not set. "{}" writes an empty block.
#   manual            There is no exact rewrite, and the schema does not show the problem. This is the message.
#
# attribute "NAME"    Changes each read of an attribute. `on` has the old type.
#   to                The attribute that now has the value.
#   value             An expression for the old value, in which SELF stands for the instance.
#   only_if_ordered   With `value`: leave the reads for which a set and a list are the same.
#   suffix            Text that the value has lost. The arguments in `except` removed it themselves.
#   argument          The attribute had the value of this argument.
#   manual            As above.
#
# type "NEW"          Gives the block another type, in the code and in the state.
#
# split "NEW"         Moves settings to a new resource of this type, which the state repair adopts.
#   link              Each argument that names the old resource, and the attribute that it reads.
#   move              The old and the new name of each setting. With "", the content of the block moves.
#   copy              Arguments that both resources have.
#   extra             Further lines for the new resource.
#   reads             Attributes that are now read from the new resource.
#   state             The new entry's attributes, where {NAME} is an attribute of the old entry. A refresh reads the rest.
#   schema_version    The version of the new type's schema, if it is not 0.
#
# state "NAME"        Repairs the typed attributes in the state. The cases in tests/latest are its examples.
#   hashed            Arguments that were stored as the SHA-1 of their text, and now need the text.
#   defaults          Values for attributes that are null.
#   copy              Each attribute that takes the value of another.
#   match_empty       An empty value must be stored as the code spells it: as null, "", [] or {}.

provider "archive" { latest = "2.4" }
provider "aws" { latest = "6.0" }
provider "cloudinit" { latest = "2.3" }
provider "external" { latest = "2.3" }
provider "http" { latest = "3.4" }
provider "local" { latest = "2.5" }
provider "null" { latest = "3.2" }
provider "random" { latest = "3.6" }
provider "tls" { latest = "4.0" }

release "aws" "3.0" {
  source = "https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-3-upgrade.html.markdown"

  argument "endpoints.r53" {
    on      = ["provider.aws"]
    to      = "endpoints.route53"
    example = <<-EOT
       endpoints {
      -  r53 = "a"
      +  route53 = "a"
       }
    EOT
  }

  argument "endpoints.kinesis_analytics" {
    on      = ["provider.aws"]
    to      = "endpoints.kinesisanalytics"
    example = <<-EOT
       endpoints {
      -  kinesis_analytics = "a"
      +  kinesisanalytics = "a"
       }
    EOT
  }

  argument "blacklisted_names" {
    on      = ["data.aws_availability_zones"]
    to      = "exclude_names"
    example = <<-EOT
      -blacklisted_names = ["a"]
      +exclude_names = ["a"]
    EOT
  }

  argument "blacklisted_zone_ids" {
    on      = ["data.aws_availability_zones"]
    to      = "exclude_zone_ids"
    example = <<-EOT
      -blacklisted_zone_ids = ["a"]
      +exclude_zone_ids = ["a"]
    EOT
  }

  argument "current" {
    on      = ["data.aws_region"]
    remove  = true
    example = <<-EOT
      -current = true
    EOT
  }

  argument "role_name" {
    on      = ["data.aws_iam_role"]
    to      = "name"
    example = <<-EOT
      -role_name = "a"
      +name = "a"
    EOT
  }

  attribute "role_id" {
    on      = ["data.aws_iam_role"]
    to      = "unique_id"
    example = <<-EOT
      -SELF.role_id
      +SELF.unique_id
    EOT
  }

  attribute "assume_role_policy_document" {
    on      = ["data.aws_iam_role"]
    to      = "assume_role_policy"
    example = <<-EOT
      -SELF.assume_role_policy_document
      +SELF.assume_role_policy
    EOT
  }

  attribute "result_map" {
    on      = ["data.aws_lambda_invocation"]
    value   = "jsondecode(SELF.result)"
    example = <<-EOT
      -SELF.result_map
      +jsondecode(SELF.result)
    EOT
  }

  attribute "name" {
    on     = ["aws_route53_zone", "data.aws_route53_zone"]
    silent = true
    suffix = "."
    except = [
      "aws_acm_certificate.domain_name",
      "aws_acm_certificate.subject_alternative_names",
      "aws_route53_record.name",
      "aws_route53_zone.name",
      "aws_ses_domain_identity.domain",
    ]
    example = <<-EOT
      -SELF.name
      +"$${SELF.name}."
    EOT
  }

  attribute "domain_name" {
    on      = ["aws_route53_resolver_rule", "data.aws_route53_resolver_rule"]
    silent  = true
    suffix  = "."
    example = <<-EOT
      -SELF.domain_name
      +"$${SELF.domain_name}."
    EOT
  }

  attribute "arn" {
    on      = ["aws_cloudwatch_log_group"]
    silent  = true
    suffix  = ":*"
    except  = ["aws_api_gateway_stage.access_log_settings", "aws_flow_log.log_destination"]
    example = <<-EOT
      -SELF.arn
      +"$${SELF.arn}:*"
    EOT
  }

  # With one domain, the set has only one element.
  attribute "domain_validation_options" {
    on              = ["aws_acm_certificate"]
    only_before     = "3.0"
    without         = ["subject_alternative_names"]
    value           = "tolist(SELF.domain_validation_options)"
    only_if_ordered = true
    example         = <<-EOT
      -SELF.domain_validation_options[0].resource_record_name
      +tolist(SELF.domain_validation_options)[0].resource_record_name
    EOT
  }

  state "pem" {
    on     = ["aws_acm_certificate"]
    hashed = ["certificate_body", "certificate_chain", "private_key"]
  }

  argument "settings" {
    on      = ["aws_api_gateway_method_settings"]
    silent  = true
    without = ["settings.throttling_rate_limit"]
    manual  = "aws 3 and later turn throttling off where `throttling_rate_limit` and `throttling_burst_limit` are not set. Set both to the values in the state"
    example = <<-EOT
       settings {
       }
    EOT
  }

  # The two now conflict, and the subnets decide the zones.
  argument "availability_zones" {
    on          = ["aws_autoscaling_group"]
    remove      = true
    with        = { vpc_zone_identifier = "*" }
    only_before = "3.0"
    example     = <<-EOT
      -availability_zones  = ["a"]
       vpc_zone_identifier = ["b"]
    EOT
  }

  argument "admin_create_user_config.unused_account_validity_days" {
    on      = ["aws_cognito_user_pool"]
    to      = "password_policy.temporary_password_validity_days"
    example = <<-EOT
      -admin_create_user_config {
      -  unused_account_validity_days = 7
      -}
      +password_policy {
      +  temporary_password_validity_days = 7
      +}
    EOT
  }

  argument "vpn_gateway_id" {
    on      = ["aws_dx_gateway_association", "aws_dx_gateway_association_proposal"]
    to      = "associated_gateway_id"
    example = <<-EOT
      -vpn_gateway_id = "a"
      +associated_gateway_id = "a"
    EOT
  }

  argument "master_instance_type" {
    on      = ["aws_emr_cluster"]
    to      = "master_instance_group.instance_type"
    example = <<-EOT
      -master_instance_type = "a"
      +master_instance_group {
      +  instance_type = "a"
      +}
    EOT
  }

  argument "core_instance_type" {
    on      = ["aws_emr_cluster"]
    to      = "core_instance_group.instance_type"
    example = <<-EOT
      -core_instance_type = "a"
      +core_instance_group {
      +  instance_type = "a"
      +}
    EOT
  }

  argument "allocated_capacity" {
    on      = ["aws_glue_job"]
    to      = "max_capacity"
    example = <<-EOT
      -allocated_capacity = 2
      +max_capacity = 2
    EOT
  }

  argument "roles" {
    on      = ["aws_iam_instance_profile"]
    to      = "role"
    value   = "one(VALUE)"
    example = <<-EOT
      -roles = ["a"]
      +role = "a"
    EOT
  }

  argument "network_interfaces.delete_on_termination" {
    on      = ["aws_launch_template"]
    default = "false"
    silent  = true
    example = <<-EOT
       network_interfaces {
      +  delete_on_termination = false
       }
    EOT
  }

  argument "condition.values" {
    on      = ["aws_lb_listener_rule", "aws_alb_listener_rule"]
    to      = "condition.host_header.values"
    with    = { field = "host-header" }
    example = <<-EOT
       condition {
      -  field  = "host-header"
      -  values = ["a"]
      +  host_header {
      +    values = ["a"]
      +  }
       }
    EOT
  }

  argument "condition.field" {
    on      = ["aws_lb_listener_rule", "aws_alb_listener_rule"]
    with    = { field = "host-header" }
    remove  = true
    example = <<-EOT
       condition {
      -  field  = "host-header"
      -  values = ["a"]
      +  host_header {
      +    values = ["a"]
      +  }
       }
    EOT
  }

  argument "condition.values" {
    on      = ["aws_lb_listener_rule", "aws_alb_listener_rule"]
    to      = "condition.path_pattern.values"
    with    = { field = "path-pattern" }
    example = <<-EOT
       condition {
      -  field  = "path-pattern"
      -  values = ["a"]
      +  path_pattern {
      +    values = ["a"]
      +  }
       }
    EOT
  }

  argument "condition.field" {
    on      = ["aws_lb_listener_rule", "aws_alb_listener_rule"]
    with    = { field = "path-pattern" }
    remove  = true
    example = <<-EOT
       condition {
      -  field  = "path-pattern"
      -  values = ["a"]
      +  path_pattern {
      +    values = ["a"]
      +  }
       }
    EOT
  }

  argument "encryption_info.encryption_in_transit.client_broker" {
    on      = ["aws_msk_cluster"]
    default = "\"TLS_PLAINTEXT\""
    silent  = true
    example = <<-EOT
       encryption_info {
         encryption_in_transit {
      +    client_broker = "TLS_PLAINTEXT"
         }
       }
    EOT
  }

  argument "scaling_configuration.min_capacity" {
    on      = ["aws_rds_cluster"]
    default = "2"
    silent  = true
    example = <<-EOT
       engine = "aurora"
       scaling_configuration {
      +  min_capacity = 2
       }
    EOT
  }

  argument "platform_credential" {
    on      = ["aws_sns_platform_application"]
    silent  = true
    manual  = "older versions of aws stored only a hash of the credential, so the first plan updates it in place. Apply that update"
    example = <<-EOT
       platform_credential = "a"
    EOT
  }

  argument "logging_info.s3_bucket_name" {
    on      = ["aws_ssm_maintenance_window_task"]
    to      = "task_invocation_parameters.run_command_parameters.output_s3_bucket"
    example = <<-EOT
      -logging_info {
      -  s3_bucket_name = "a"
      -}
      +task_invocation_parameters {
      +  run_command_parameters {
      +    output_s3_bucket = "a"
      +  }
      +}
    EOT
  }

  argument "logging_info.s3_bucket_prefix" {
    on      = ["aws_ssm_maintenance_window_task"]
    to      = "task_invocation_parameters.run_command_parameters.output_s3_key_prefix"
    example = <<-EOT
      -logging_info {
      -  s3_bucket_prefix = "a"
      -}
      +task_invocation_parameters {
      +  run_command_parameters {
      +    output_s3_key_prefix = "a"
      +  }
      +}
    EOT
  }

  argument "task_parameters" {
    on      = ["aws_ssm_maintenance_window_task"]
    to      = "task_invocation_parameters.run_command_parameters.parameter"
    without = ["task_parameters[1]"]
    example = <<-EOT
      -task_parameters {
      +task_invocation_parameters {
      +  run_command_parameters {
      +    parameter {
             name   = "a"
             values = ["b"]
      +    }
      +  }
       }
    EOT
  }
}

release "aws" "4.0" {
  source = "https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-4-upgrade.html.markdown"

  attribute "arn" {
    on      = ["data.aws_cloudwatch_log_group"]
    silent  = true
    suffix  = ":*"
    except  = ["aws_api_gateway_stage.access_log_settings", "aws_flow_log.log_destination"]
    example = <<-EOT
      -SELF.arn
      +"$${SELF.arn}:*"
    EOT
  }

  # These were sets, and so were sorted.
  attribute "ids" {
    on = [
      "data.aws_cognito_user_pools",
      "data.aws_ebs_volumes",
      "data.aws_ec2_local_gateway_route_tables",
      "data.aws_ec2_local_gateway_virtual_interface_groups",
      "data.aws_ec2_local_gateways",
      "data.aws_efs_access_points",
      "data.aws_network_acls",
      "data.aws_network_interfaces",
      "data.aws_route_tables",
      "data.aws_vpcs",
    ]
    only_before     = "4.0"
    value           = "toset(SELF.ids)"
    only_if_ordered = true
    example         = <<-EOT
      -join(",", SELF.ids)
      +join(",", toset(SELF.ids))
    EOT
  }

  # These were sets, and so were sorted.
  attribute "arns" {
    on              = ["data.aws_cognito_user_pools", "data.aws_efs_access_points"]
    only_before     = "4.0"
    value           = "toset(SELF.arns)"
    only_if_ordered = true
    example         = <<-EOT
      -join(",", SELF.arns)
      +join(",", toset(SELF.arns))
    EOT
  }

  type "aws_s3_object" {
    on      = ["aws_s3_bucket_object", "data.aws_s3_bucket_object"]
    example = <<-EOT
      -resource "aws_s3_bucket_object" "this" {
      +resource "aws_s3_object" "this" {
         bucket = "a"
         key    = "b"
       }
    EOT
  }

  type "aws_s3_objects" {
    on      = ["data.aws_s3_bucket_objects"]
    example = <<-EOT
      -data "aws_s3_bucket_objects" "this" {
      +data "aws_s3_objects" "this" {
         bucket = "a"
       }
    EOT
  }

  argument "compute_resources" {
    on      = ["aws_batch_compute_environment"]
    with    = { type = "UNMANAGED" }
    remove  = true
    example = <<-EOT
       type = "UNMANAGED"
      -compute_resources {}
    EOT
  }

  argument "ecs_target.launch_type" {
    on            = ["aws_cloudwatch_event_target"]
    empty_is_null = true
    example       = <<-EOT
       ecs_target {
      -  launch_type = ""
       }
    EOT
  }

  argument "ecs_target.launch_type" {
    on      = ["aws_cloudwatch_event_target"]
    default = "\"EC2\""
    silent  = true
    example = <<-EOT
       ecs_target {
      +  launch_type = "EC2"
       }
    EOT
  }

  argument "ingress.cidr_block" {
    on            = ["aws_network_acl", "aws_default_network_acl"]
    empty_is_null = true
    example       = <<-EOT
       ingress {
      -  cidr_block = ""
       }
    EOT
  }

  argument "ingress.ipv6_cidr_block" {
    on            = ["aws_network_acl", "aws_default_network_acl"]
    empty_is_null = true
    example       = <<-EOT
       ingress {
      -  ipv6_cidr_block = ""
       }
    EOT
  }

  argument "egress.cidr_block" {
    on            = ["aws_network_acl", "aws_default_network_acl"]
    empty_is_null = true
    example       = <<-EOT
       egress {
      -  cidr_block = ""
       }
    EOT
  }

  argument "egress.ipv6_cidr_block" {
    on            = ["aws_network_acl", "aws_default_network_acl"]
    empty_is_null = true
    example       = <<-EOT
       egress {
      -  ipv6_cidr_block = ""
       }
    EOT
  }

  argument "route.cidr_block" {
    on            = ["aws_route_table", "aws_default_route_table"]
    empty_is_null = true
    example       = <<-EOT
       route {
      -  cidr_block = ""
       }
    EOT
  }

  argument "route.ipv6_cidr_block" {
    on            = ["aws_route_table", "aws_default_route_table"]
    empty_is_null = true
    example       = <<-EOT
       route {
      -  ipv6_cidr_block = ""
       }
    EOT
  }

  argument "destination_cidr_block" {
    on            = ["aws_route"]
    empty_is_null = true
    example       = <<-EOT
      -destination_cidr_block = ""
    EOT
  }

  argument "destination_ipv6_cidr_block" {
    on            = ["aws_route"]
    empty_is_null = true
    example       = <<-EOT
      -destination_ipv6_cidr_block = ""
    EOT
  }

  argument "private_ip" {
    on            = ["aws_instance", "aws_spot_instance_request"]
    empty_is_null = true
    example       = <<-EOT
      -private_ip = ""
    EOT
  }

  argument "ip_address" {
    on            = ["aws_efs_mount_target"]
    empty_is_null = true
    example       = <<-EOT
      -ip_address = ""
    EOT
  }

  argument "ebs_options.volume_type" {
    on            = ["aws_elasticsearch_domain"]
    empty_is_null = true
    example       = <<-EOT
       ebs_options {
      -  volume_type = ""
       }
    EOT
  }

  argument "instance_interruption_behaviour" {
    on      = ["aws_spot_instance_request"]
    to      = "instance_interruption_behavior"
    example = <<-EOT
      -instance_interruption_behaviour = "a"
      +instance_interruption_behavior = "a"
    EOT
  }

  argument "source_json" {
    on      = ["data.aws_iam_policy_document"]
    to      = "source_policy_documents"
    value   = "[VALUE]"
    example = <<-EOT
      -source_json = "{}"
      +source_policy_documents = ["{}"]
    EOT
  }

  argument "override_json" {
    on      = ["data.aws_iam_policy_document"]
    to      = "override_policy_documents"
    value   = "[VALUE]"
    example = <<-EOT
      -override_json = "{}"
      +override_policy_documents = ["{}"]
    EOT
  }

  split "aws_s3_bucket_acl" {
    on          = ["aws_s3_bucket"]
    link        = { bucket = "id" }
    move        = { acl = "acl" }
    copy        = ["region"]
    state       = { id = "{id},{acl}", bucket = "{id}", region = "{region}", acl = "{acl}" }
    never_empty = ["acl"]
    example     = <<-EOT
       resource "aws_s3_bucket" "b" {
      -  acl = "private"
       }
      +resource "aws_s3_bucket_acl" "b" {
      +  bucket = aws_s3_bucket.b.id
      +  acl = "private"
      +}
    EOT
  }

  split "aws_s3_bucket_policy" {
    on          = ["aws_s3_bucket"]
    link        = { bucket = "id" }
    move        = { policy = "policy" }
    copy        = ["region"]
    state       = { id = "{id}", bucket = "{id}", region = "{region}" }
    never_empty = ["policy"]
    example     = <<-EOT
       resource "aws_s3_bucket" "b" {
      -  policy = "{}"
       }
      +resource "aws_s3_bucket_policy" "b" {
      +  bucket = aws_s3_bucket.b.id
      +  policy = "{}"
      +}
    EOT
  }

  split "aws_s3_bucket_accelerate_configuration" {
    on          = ["aws_s3_bucket"]
    link        = { bucket = "id" }
    move        = { acceleration_status = "status" }
    copy        = ["region"]
    state       = { id = "{id}", bucket = "{id}", region = "{region}" }
    never_empty = ["acceleration_status"]
    example     = <<-EOT
       resource "aws_s3_bucket" "b" {
      -  acceleration_status = "Enabled"
       }
      +resource "aws_s3_bucket_accelerate_configuration" "b" {
      +  bucket = aws_s3_bucket.b.id
      +  status = "Enabled"
      +}
    EOT
  }

  split "aws_s3_bucket_request_payment_configuration" {
    on          = ["aws_s3_bucket"]
    link        = { bucket = "id" }
    move        = { request_payer = "payer" }
    copy        = ["region"]
    state       = { id = "{id}", bucket = "{id}", region = "{region}" }
    never_empty = ["request_payer"]
    example     = <<-EOT
       resource "aws_s3_bucket" "b" {
      -  request_payer = "Requester"
       }
      +resource "aws_s3_bucket_request_payment_configuration" "b" {
      +  bucket = aws_s3_bucket.b.id
      +  payer = "Requester"
      +}
    EOT
  }

  split "aws_s3_bucket_versioning" {
    on      = ["aws_s3_bucket"]
    link    = { bucket = "id" }
    move    = { versioning = "versioning_configuration" }
    copy    = ["region"]
    state   = { id = "{id}", bucket = "{id}", region = "{region}" }
    with    = { "versioning.enabled" = "true" }
    example = <<-EOT
       resource "aws_s3_bucket" "b" {
      -  versioning {
      -    enabled = true
      -  }
       }
      +resource "aws_s3_bucket_versioning" "b" {
      +  bucket = aws_s3_bucket.b.id
      +  versioning_configuration {
      +    status = "Enabled"
      +  }
      +}
    EOT
  }

  # aws 2 suspended versioning for `enabled = false`. Later versions leave a new bucket without a status, which only AWS
  # knows.
  split "aws_s3_bucket_versioning" {
    on          = ["aws_s3_bucket"]
    link        = { bucket = "id" }
    move        = { versioning = "versioning_configuration" }
    copy        = ["region"]
    state       = { id = "{id}", bucket = "{id}", region = "{region}" }
    with        = { "versioning.enabled" = "*" }
    only_before = "3.0"
    example     = <<-EOT
       resource "aws_s3_bucket" "b" {
      -  versioning {
      -    enabled = false
      -  }
       }
      +resource "aws_s3_bucket_versioning" "b" {
      +  bucket = aws_s3_bucket.b.id
      +  versioning_configuration {
      +    status = "Suspended"
      +  }
      +}
    EOT
  }

  argument "versioning_configuration.enabled" {
    on       = ["aws_s3_bucket_versioning"]
    to       = "versioning_configuration.status"
    if_true  = "\"Enabled\""
    if_false = "\"Suspended\""
    example  = <<-EOT
       resource "aws_s3_bucket_versioning" "b" {
         bucket = "b"
      -  versioning_configuration {
      -    enabled = var.on
      -  }
      +  versioning_configuration {
      +    status = var.on ? "Enabled" : "Suspended"
      +  }
       }
    EOT
  }

  argument "versioning_configuration.mfa_delete" {
    on       = ["aws_s3_bucket_versioning"]
    with     = { enabled = "*" }
    if_true  = "\"Enabled\""
    if_false = "null"
    example  = <<-EOT
       resource "aws_s3_bucket_versioning" "b" {
         bucket = "b"
      -  versioning_configuration {
      -    enabled = true
      -    mfa_delete = true
      -  }
      +  versioning_configuration {
      +    status = "Enabled"
      +    mfa_delete = "Enabled"
      +  }
       }
    EOT
  }

  split "aws_s3_bucket_logging" {
    on          = ["aws_s3_bucket"]
    link        = { bucket = "id" }
    move        = { logging = "" }
    copy        = ["region"]
    state       = { id = "{id}", bucket = "{id}", region = "{region}" }
    never_empty = ["logging.target_bucket"]
    example     = <<-EOT
       resource "aws_s3_bucket" "b" {
      -  logging {
      -    target_bucket = "logs"
      -    target_prefix = "b/"
      -  }
       }
      +resource "aws_s3_bucket_logging" "b" {
      +  bucket = aws_s3_bucket.b.id
      +  target_bucket = "logs"
      +  target_prefix = "b/"
      +}
    EOT
  }

  argument "target_prefix" {
    on      = ["aws_s3_bucket_logging"]
    default = "\"\""
    example = <<-EOT
       resource "aws_s3_bucket" "b" {
      -  logging {
      -    target_bucket = "logs"
      -  }
       }
      +resource "aws_s3_bucket_logging" "b" {
      +  bucket = aws_s3_bucket.b.id
      +  target_bucket = "logs"
      +  target_prefix = ""
      +}
    EOT
  }

  split "aws_s3_bucket_website_configuration" {
    on          = ["aws_s3_bucket"]
    link        = { bucket = "id" }
    move        = { website = "" }
    copy        = ["region"]
    state       = { id = "{id}", bucket = "{id}", region = "{region}" }
    never_empty = ["website.index_document", "website.error_document", "website.redirect_all_requests_to"]
    reads       = ["website_domain", "website_endpoint"]
    example     = <<-EOT
       resource "aws_s3_bucket" "b" {
      -  website {
      -    routing_rules = "[]"
      -  }
       }
      +resource "aws_s3_bucket_website_configuration" "b" {
      +  bucket = aws_s3_bucket.b.id
      +  routing_rules = "[]"
      +}
    EOT
  }

  argument "index_document" {
    on      = ["aws_s3_bucket_website_configuration"]
    to      = "index_document.suffix"
    example = <<-EOT
       resource "aws_s3_bucket_website_configuration" "b" {
         bucket = "b"
      -  index_document = "index.html"
      +  index_document {
      +    suffix = "index.html"
      +  }
       }
    EOT
  }

  argument "error_document" {
    on      = ["aws_s3_bucket_website_configuration"]
    to      = "error_document.key"
    example = <<-EOT
       resource "aws_s3_bucket_website_configuration" "b" {
         bucket = "b"
      -  error_document = "404.html"
      +  error_document {
      +    key = "404.html"
      +  }
       }
    EOT
  }

  argument "redirect_all_requests_to" {
    on      = ["aws_s3_bucket_website_configuration"]
    url     = true
    example = <<-EOT
       resource "aws_s3_bucket_website_configuration" "b" {
         bucket = "b"
      -  redirect_all_requests_to = "https://example.com"
      +  redirect_all_requests_to {
      +    host_name = "example.com"
      +    protocol = "https"
      +  }
       }
    EOT
  }

  split "aws_s3_bucket_cors_configuration" {
    on      = ["aws_s3_bucket"]
    link    = { bucket = "id" }
    move    = { cors_rule = "cors_rule" }
    copy    = ["region"]
    state   = { id = "{id}", bucket = "{id}", region = "{region}" }
    with    = { "cors_rule.allowed_methods" = "*" }
    example = <<-EOT
       resource "aws_s3_bucket" "b" {
      -  cors_rule {
      -    allowed_methods = ["GET"]
      -    allowed_origins = ["*"]
      -  }
       }
      +resource "aws_s3_bucket_cors_configuration" "b" {
      +  bucket = aws_s3_bucket.b.id
      +  cors_rule {
      +    allowed_methods = ["GET"]
      +    allowed_origins = ["*"]
      +  }
      +}
    EOT
  }

  split "aws_s3_bucket_server_side_encryption_configuration" {
    on      = ["aws_s3_bucket"]
    link    = { bucket = "id" }
    move    = { server_side_encryption_configuration = "" }
    copy    = ["region"]
    state   = { id = "{id}", bucket = "{id}", region = "{region}" }
    example = <<-EOT
       resource "aws_s3_bucket" "b" {
      -  server_side_encryption_configuration {
      -    rule {
      -      apply_server_side_encryption_by_default {
      -        sse_algorithm = "AES256"
      -      }
      -    }
      -  }
       }
      +resource "aws_s3_bucket_server_side_encryption_configuration" "b" {
      +  bucket = aws_s3_bucket.b.id
      +  rule {
      +    apply_server_side_encryption_by_default {
      +      sse_algorithm = "AES256"
      +    }
      +  }
      +}
    EOT
  }

  split "aws_s3_bucket_lifecycle_configuration" {
    on             = ["aws_s3_bucket"]
    link           = { bucket = "id" }
    move           = { lifecycle_rule = "rule" }
    copy           = ["region"]
    state          = { id = "{id}", bucket = "{id}", region = "{region}" }
    with           = { "lifecycle_rule.id" = "*" }
    never_empty    = ["lifecycle_rule.id"]
    extra          = <<-EOT
      lifecycle {
        # AWS keeps its older default for rules from before September 2024.
        ignore_changes = [transition_default_minimum_object_size]
      }
    EOT
    schema_version = 1
    example        = <<-EOT
       resource "aws_s3_bucket" "b" {
      -  lifecycle_rule {
      -    id = "a"
      -    enabled = true
      -  }
       }
      +resource "aws_s3_bucket_lifecycle_configuration" "b" {
      +  bucket = aws_s3_bucket.b.id
      +  rule {
      +    id = "a"
      +    status = "Enabled"
      +    filter {}
      +  }
      +  lifecycle {
      +    ignore_changes = [transition_default_minimum_object_size]
      +  }
      +}
    EOT
  }

  argument "rule.enabled" {
    on       = ["aws_s3_bucket_lifecycle_configuration"]
    to       = "rule.status"
    if_true  = "\"Enabled\""
    if_false = "\"Disabled\""
    example  = <<-EOT
       resource "aws_s3_bucket_lifecycle_configuration" "b" {
         bucket = "b"
      -  rule {
      -    id = "a"
      -    enabled = false
      -  }
      +  rule {
      +    id = "a"
      +    status = "Disabled"
      +    filter {}
      +  }
       }
    EOT
  }

  argument "rule.prefix" {
    on      = ["aws_s3_bucket_lifecycle_configuration"]
    to      = "rule.filter.and.prefix"
    with    = { enabled = "*", tags = "*" }
    example = <<-EOT
       resource "aws_s3_bucket_lifecycle_configuration" "b" {
         bucket = "b"
      -  rule {
      -    id = "a"
      -    enabled = true
      -    prefix = "a/"
      -    tags = var.tags
      -  }
      +  rule {
      +    id = "a"
      +    status = "Enabled"
      +    filter {
      +      and {
      +        prefix = "a/"
      +        tags = var.tags
      +      }
      +    }
      +  }
       }
    EOT
  }

  argument "rule.tags" {
    on      = ["aws_s3_bucket_lifecycle_configuration"]
    to      = "rule.filter.and.tags"
    example = <<-EOT
       resource "aws_s3_bucket_lifecycle_configuration" "b" {
         bucket = "b"
      -  rule {
      -    id = "a"
      -    enabled = true
      -    tags = var.tags
      -  }
      +  rule {
      +    id = "a"
      +    status = "Enabled"
      +    filter {
      +      and {
      +        tags = var.tags
      +      }
      +    }
      +  }
       }
    EOT
  }

  argument "rule.prefix" {
    on      = ["aws_s3_bucket_lifecycle_configuration"]
    to      = "rule.filter.prefix"
    with    = { enabled = "*" }
    example = <<-EOT
       resource "aws_s3_bucket_lifecycle_configuration" "b" {
         bucket = "b"
      -  rule {
      -    id = "a"
      -    enabled = true
      -    prefix = "a/"
      -  }
      +  rule {
      +    id = "a"
      +    status = "Enabled"
      +    filter {
      +      prefix = "a/"
      +    }
      +  }
       }
    EOT
  }

  argument "rule.filter" {
    on      = ["aws_s3_bucket_lifecycle_configuration"]
    default = "{}"
    with    = { enabled = "*" }
    without = ["prefix", "tags"]
    example = <<-EOT
       bucket = "b"
       rule {
         id = "a"
      -  enabled = true
      +  status = "Enabled"
      +  filter {}
       }
    EOT
  }

  argument "rule.abort_incomplete_multipart_upload_days" {
    on      = ["aws_s3_bucket_lifecycle_configuration"]
    to      = "rule.abort_incomplete_multipart_upload.days_after_initiation"
    example = <<-EOT
       resource "aws_s3_bucket_lifecycle_configuration" "b" {
         bucket = "b"
      -  rule {
      -    id = "a"
      -    enabled = true
      -    abort_incomplete_multipart_upload_days = 7
      -  }
      +  rule {
      +    id = "a"
      +    status = "Enabled"
      +    abort_incomplete_multipart_upload {
      +      days_after_initiation = 7
      +    }
      +    filter {}
      +  }
       }
    EOT
  }

  argument "rule.noncurrent_version_expiration.days" {
    on      = ["aws_s3_bucket_lifecycle_configuration"]
    to      = "rule.noncurrent_version_expiration.noncurrent_days"
    example = <<-EOT
       resource "aws_s3_bucket_lifecycle_configuration" "b" {
         bucket = "b"
      -  rule {
      -    id = "a"
      -    enabled = true
      -    noncurrent_version_expiration {
      -      days = 7
      -    }
      -  }
      +  rule {
      +    id = "a"
      +    status = "Enabled"
      +    noncurrent_version_expiration {
      +      noncurrent_days = 7
      +    }
      +    filter {}
      +  }
       }
    EOT
  }

  argument "rule.noncurrent_version_transition.days" {
    on      = ["aws_s3_bucket_lifecycle_configuration"]
    to      = "rule.noncurrent_version_transition.noncurrent_days"
    example = <<-EOT
       resource "aws_s3_bucket_lifecycle_configuration" "b" {
         bucket = "b"
      -  rule {
      -    id = "a"
      -    enabled = true
      -    noncurrent_version_transition {
      -      days = 7
      -      storage_class = "GLACIER"
      -    }
      -  }
      +  rule {
      +    id = "a"
      +    status = "Enabled"
      +    noncurrent_version_transition {
      +      noncurrent_days = 7
      +      storage_class = "GLACIER"
      +    }
      +    filter {}
      +  }
       }
    EOT
  }

  argument "rule.expiration.date" {
    on          = ["aws_s3_bucket_lifecycle_configuration"]
    only_before = "3.0"
    suffix      = "T00:00:00Z"
    example     = <<-EOT
       resource "aws_s3_bucket_lifecycle_configuration" "b" {
         bucket = "b"
      -  rule {
      -    id = "a"
      -    enabled = true
      -    expiration {
      -      date = "2030-01-01"
      -    }
      -  }
      +  rule {
      +    id = "a"
      +    status = "Enabled"
      +    expiration {
      +      date = "2030-01-01T00:00:00Z"
      +    }
      +    filter {}
      +  }
       }
    EOT
  }

  argument "rule.transition.date" {
    on          = ["aws_s3_bucket_lifecycle_configuration"]
    only_before = "3.0"
    suffix      = "T00:00:00Z"
    example     = <<-EOT
       resource "aws_s3_bucket_lifecycle_configuration" "b" {
         bucket = "b"
      -  rule {
      -    id = "a"
      -    enabled = true
      -    transition {
      -      date = "2030-01-01"
      -      storage_class = "GLACIER"
      -    }
      -  }
      +  rule {
      +    id = "a"
      +    status = "Enabled"
      +    transition {
      +      date = "2030-01-01T00:00:00Z"
      +      storage_class = "GLACIER"
      +    }
      +    filter {}
      +  }
       }
    EOT
  }

  split "aws_s3_bucket_replication_configuration" {
    on      = ["aws_s3_bucket"]
    link    = { bucket = "id" }
    move    = { replication_configuration = "" }
    copy    = ["region"]
    state   = { id = "{id}", bucket = "{id}", region = "{region}" }
    without = ["replication_configuration.rules[1]", "replication_configuration.rules.filter"]
    example = <<-EOT
       resource "aws_s3_bucket" "b" {
      -  replication_configuration {
      -    role = "a"
      -    rules {
      -      status = "Enabled"
      -      destination {
      -        bucket = "c"
      -      }
      -    }
      -  }
       }
      +resource "aws_s3_bucket_replication_configuration" "b" {
      +  bucket = aws_s3_bucket.b.id
      +  role = "a"
      +  rule {
      +    status = "Enabled"
      +    destination {
      +      bucket = "c"
      +    }
      +  }
      +}
    EOT
  }

  argument "rules" {
    on      = ["aws_s3_bucket_replication_configuration"]
    to      = "rule"
    example = <<-EOT
       resource "aws_s3_bucket_replication_configuration" "b" {
         bucket = "b"
      -  role = "a"
      -  rules {
      -    status = "Enabled"
      -    destination {
      -      bucket = "c"
      -    }
      -  }
      +  role = "a"
      +  rule {
      +    status = "Enabled"
      +    destination {
      +      bucket = "c"
      +    }
      +  }
       }
    EOT
  }

  argument "rules.destination.account_id" {
    on      = ["aws_s3_bucket_replication_configuration"]
    to      = "rules.destination.account"
    example = <<-EOT
       resource "aws_s3_bucket_replication_configuration" "b" {
         bucket = "b"
      -  role = "a"
      -  rules {
      -    status = "Enabled"
      -    destination {
      -      bucket = "c"
      -      account_id = "1"
      -    }
      -  }
      +  role = "a"
      +  rule {
      +    status = "Enabled"
      +    destination {
      +      bucket = "c"
      +      account = "1"
      +    }
      +  }
       }
    EOT
  }

  argument "rules.destination.replica_kms_key_id" {
    on      = ["aws_s3_bucket_replication_configuration"]
    to      = "rules.destination.encryption_configuration.replica_kms_key_id"
    example = <<-EOT
       resource "aws_s3_bucket_replication_configuration" "b" {
         bucket = "b"
      -  role = "a"
      -  rules {
      -    status = "Enabled"
      -    destination {
      -      bucket = "c"
      -      replica_kms_key_id = "k"
      -    }
      -  }
      +  role = "a"
      +  rule {
      +    status = "Enabled"
      +    destination {
      +      bucket = "c"
      +      encryption_configuration {
      +        replica_kms_key_id = "k"
      +      }
      +    }
      +  }
       }
    EOT
  }

  argument "rules.source_selection_criteria.sse_kms_encrypted_objects.enabled" {
    on       = ["aws_s3_bucket_replication_configuration"]
    to       = "rules.source_selection_criteria.sse_kms_encrypted_objects.status"
    if_true  = "\"Enabled\""
    if_false = "\"Disabled\""
    example  = <<-EOT
       resource "aws_s3_bucket_replication_configuration" "b" {
         bucket = "b"
      -  role = "a"
      -  rules {
      -    status = "Enabled"
      -    destination {
      -      bucket = "c"
      -    }
      -    source_selection_criteria {
      -      sse_kms_encrypted_objects {
      -        enabled = true
      -      }
      -    }
      -  }
      +  role = "a"
      +  rule {
      +    status = "Enabled"
      +    destination {
      +      bucket = "c"
      +    }
      +    source_selection_criteria {
      +      sse_kms_encrypted_objects {
      +        status = "Enabled"
      +      }
      +    }
      +  }
       }
    EOT
  }
}

release "aws" "5.0" {
  source = "https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown"

  argument "s3_force_path_style" {
    on      = ["provider.aws"]
    to      = "s3_use_path_style"
    example = <<-EOT
      -s3_force_path_style = true
      +s3_use_path_style = true
    EOT
  }

  argument "shared_credentials_file" {
    on      = ["provider.aws"]
    to      = "shared_credentials_files"
    value   = "[VALUE]"
    example = <<-EOT
      -shared_credentials_file = "a"
      +shared_credentials_files = ["a"]
    EOT
  }

  argument "skip_get_ec2_platforms" {
    on      = ["provider.aws"]
    remove  = true
    example = <<-EOT
      -skip_get_ec2_platforms = true
    EOT
  }

  argument "assume_role.duration_seconds" {
    on      = ["provider.aws"]
    to      = "assume_role.duration"
    suffix  = "s"
    example = <<-EOT
       assume_role {
      -  duration_seconds = 900
      +  duration = "$${900}s"
       }
    EOT
  }

  argument "assume_role_with_web_identity.duration_seconds" {
    on      = ["provider.aws"]
    to      = "assume_role_with_web_identity.duration"
    suffix  = "s"
    example = <<-EOT
       assume_role_with_web_identity {
      -  duration_seconds = 900
      +  duration = "$${900}s"
       }
    EOT
  }

  argument "alb_target_group_arn" {
    on      = ["aws_autoscaling_attachment"]
    to      = "lb_target_group_arn"
    example = <<-EOT
      -alb_target_group_arn = "a"
      +lb_target_group_arn = "a"
    EOT
  }

  argument "tags" {
    on      = ["aws_autoscaling_group"]
    to      = "tag"
    blocks  = ["key", "value", "propagate_at_launch"]
    example = <<-EOT
      -tags = var.tags
      +dynamic "tag" {
      +  for_each = var.tags
      +  content {
      +    key = tag.value.key
      +    value = tag.value.value
      +    propagate_at_launch = tag.value.propagate_at_launch
      +  }
      +}
    EOT
  }

  argument "cost_filters" {
    on      = ["aws_budgets_budget"]
    to      = "cost_filter"
    write   = <<-EOT
      dynamic "cost_filter" {
        for_each = VALUE

        content {
          name = cost_filter.key
          values = [cost_filter.value]
        }
      }
    EOT
    example = <<-EOT
      -cost_filters = var.filters
      +dynamic "cost_filter" {
      +  for_each = var.filters
      +
      +  content {
      +    name = cost_filter.key
      +    values = [cost_filter.value]
      +  }
      +}
    EOT
  }

  # A route to an instance leads to its only network interface.
  argument "instance_id" {
    on            = ["aws_route"]
    to            = "network_interface_id"
    instead_of_id = "aws_instance.primary_network_interface_id"
    example       = <<-EOT
       resource "aws_instance" "nat" {}
       resource "aws_route" "private" {
      -  instance_id          = aws_instance.nat.id
      +  network_interface_id = aws_instance.nat.primary_network_interface_id
       }
    EOT
  }

  argument "route.instance_id" {
    on            = ["aws_route_table"]
    to            = "route.network_interface_id"
    instead_of_id = "aws_instance.primary_network_interface_id"
    example       = <<-EOT
       resource "aws_instance" "nat" {}
       resource "aws_route_table" "private" {
       route {
      -  instance_id          = aws_instance.nat.id
      +  network_interface_id = aws_instance.nat.primary_network_interface_id
       }
       }
    EOT
  }

  argument "name" {
    on      = ["aws_db_instance"]
    to      = "db_name"
    example = <<-EOT
      -name = "a"
      +db_name = "a"
    EOT
  }

  attribute "id" {
    on      = ["aws_db_instance"]
    to      = "identifier"
    silent  = true
    example = <<-EOT
      -SELF.id
      +SELF.identifier
    EOT
  }

  # EC2-Classic is gone, so nothing that exists can use these.
  argument "security_group_names" {
    on      = ["aws_db_instance", "aws_elasticache_cluster"]
    remove  = true
    example = <<-EOT
      -security_group_names = []
    EOT
  }

  argument "cluster_security_groups" {
    on      = ["aws_redshift_cluster"]
    remove  = true
    example = <<-EOT
      -cluster_security_groups = []
    EOT
  }

  argument "vpc_classic_link_id" {
    on      = ["aws_launch_configuration"]
    remove  = true
    example = <<-EOT
      -vpc_classic_link_id = ""
    EOT
  }

  argument "vpc_classic_link_security_groups" {
    on      = ["aws_launch_configuration"]
    remove  = true
    example = <<-EOT
      -vpc_classic_link_security_groups = []
    EOT
  }

  argument "enable_classiclink" {
    on      = ["aws_vpc", "aws_default_vpc"]
    remove  = true
    example = <<-EOT
      -enable_classiclink = false
    EOT
  }

  argument "enable_classiclink_dns_support" {
    on      = ["aws_vpc", "aws_default_vpc"]
    remove  = true
    example = <<-EOT
      -enable_classiclink_dns_support = false
    EOT
  }

  argument "accepter.allow_classic_link_to_remote_vpc" {
    on = [
      "aws_vpc_peering_connection",
      "aws_vpc_peering_connection_accepter",
      "aws_vpc_peering_connection_options",
    ]
    remove  = true
    example = <<-EOT
       accepter {
      -  allow_classic_link_to_remote_vpc = false
       }
    EOT
  }

  argument "accepter.allow_vpc_to_remote_classic_link" {
    on = [
      "aws_vpc_peering_connection",
      "aws_vpc_peering_connection_accepter",
      "aws_vpc_peering_connection_options",
    ]
    remove  = true
    example = <<-EOT
       accepter {
      -  allow_vpc_to_remote_classic_link = false
       }
    EOT
  }

  argument "requester.allow_classic_link_to_remote_vpc" {
    on = [
      "aws_vpc_peering_connection",
      "aws_vpc_peering_connection_accepter",
      "aws_vpc_peering_connection_options",
    ]
    remove  = true
    example = <<-EOT
       requester {
      -  allow_classic_link_to_remote_vpc = false
       }
    EOT
  }

  argument "requester.allow_vpc_to_remote_classic_link" {
    on = [
      "aws_vpc_peering_connection",
      "aws_vpc_peering_connection_accepter",
      "aws_vpc_peering_connection_options",
    ]
    remove  = true
    example = <<-EOT
       requester {
      -  allow_vpc_to_remote_classic_link = false
       }
    EOT
  }

  split "aws_ecs_cluster_capacity_providers" {
    on   = ["aws_ecs_cluster"]
    link = { cluster_name = "name" }
    move = {
      capacity_providers                 = "capacity_providers"
      default_capacity_provider_strategy = "default_capacity_provider_strategy"
    }
    state   = { id = "{name}", cluster_name = "{name}" }
    example = <<-EOT
       resource "aws_ecs_cluster" "a" {
      -  capacity_providers = ["FARGATE"]
       }
      +resource "aws_ecs_cluster_capacity_providers" "a" {
      +  cluster_name       = aws_ecs_cluster.a.name
      +  capacity_providers = ["FARGATE"]
      +}
    EOT
  }

  split "aws_secretsmanager_secret_rotation" {
    on             = ["aws_secretsmanager_secret"]
    link           = { secret_id = "id" }
    move           = { rotation_lambda_arn = "rotation_lambda_arn", rotation_rules = "rotation_rules" }
    never_empty    = ["rotation_lambda_arn"]
    reads          = ["rotation_enabled", "rotation_lambda_arn", "rotation_rules"]
    state          = { id = "{id}", secret_id = "{id}", rotate_immediately = true }
    schema_version = 1
    example        = <<-EOT
       resource "aws_secretsmanager_secret" "a" {
      -  rotation_lambda_arn = "b"
      -  rotation_rules {}
       }
      +resource "aws_secretsmanager_secret_rotation" "a" {
      +  secret_id           = aws_secretsmanager_secret.a.id
      +  rotation_lambda_arn = "b"
      +  rotation_rules {}
      +}
    EOT
  }

  argument "replication_group_description" {
    on      = ["aws_elasticache_replication_group"]
    to      = "description"
    example = <<-EOT
      -replication_group_description = "a"
      +description = "a"
    EOT
  }

  argument "number_cache_clusters" {
    on      = ["aws_elasticache_replication_group"]
    to      = "num_cache_clusters"
    example = <<-EOT
       description = "a"
      -number_cache_clusters = 2
      +num_cache_clusters = 2
    EOT
  }

  argument "availability_zones" {
    on      = ["aws_elasticache_replication_group"]
    to      = "preferred_cache_cluster_azs"
    example = <<-EOT
       description = "a"
      -availability_zones = ["a"]
      +preferred_cache_cluster_azs = ["a"]
    EOT
  }

  argument "cluster_mode.num_node_groups" {
    on      = ["aws_elasticache_replication_group"]
    to      = "num_node_groups"
    example = <<-EOT
       description = "a"
      -cluster_mode {
      -  num_node_groups = 2
      -}
      +num_node_groups = 2
    EOT
  }

  argument "cluster_mode.replicas_per_node_group" {
    on      = ["aws_elasticache_replication_group"]
    to      = "replicas_per_node_group"
    example = <<-EOT
       description = "a"
      -cluster_mode {
      -  replicas_per_node_group = 1
      -}
      +replicas_per_node_group = 1
    EOT
  }

  attribute "replication_group_description" {
    on      = ["data.aws_elasticache_replication_group"]
    to      = "description"
    example = <<-EOT
      -SELF.replication_group_description
      +SELF.description
    EOT
  }

  attribute "number_cache_clusters" {
    on      = ["data.aws_elasticache_replication_group"]
    to      = "num_cache_clusters"
    example = <<-EOT
      -SELF.number_cache_clusters
      +SELF.num_cache_clusters
    EOT
  }

  argument "broker_node_group_info.ebs_volume_size" {
    on      = ["aws_msk_cluster"]
    to      = "broker_node_group_info.storage_info.ebs_storage_info.volume_size"
    example = <<-EOT
       broker_node_group_info {
      -  ebs_volume_size = 100
      +  storage_info {
      +    ebs_storage_info {
      +      volume_size = 100
      +    }
      +  }
       }
    EOT
  }

  # The default became a required argument.
  argument "engine" {
    on      = ["aws_rds_cluster", "aws_rds_cluster_instance"]
    default = "\"aurora\""
    example = <<-EOT
      +engine = "aurora"
    EOT
  }

  argument "extended_s3_configuration.buffer_size" {
    on      = ["aws_kinesis_firehose_delivery_stream"]
    to      = "extended_s3_configuration.buffering_size"
    example = <<-EOT
       extended_s3_configuration {
      -  buffer_size = 5
      +  buffering_size = 5
       }
    EOT
  }

  argument "extended_s3_configuration.buffer_interval" {
    on      = ["aws_kinesis_firehose_delivery_stream"]
    to      = "extended_s3_configuration.buffering_interval"
    example = <<-EOT
       extended_s3_configuration {
      -  buffer_interval = 60
      +  buffering_interval = 60
       }
    EOT
  }

  argument "extended_s3_configuration.s3_backup_configuration.buffer_size" {
    on      = ["aws_kinesis_firehose_delivery_stream"]
    to      = "extended_s3_configuration.s3_backup_configuration.buffering_size"
    example = <<-EOT
       extended_s3_configuration {
         s3_backup_configuration {
      -    buffer_size = 5
      +    buffering_size = 5
         }
       }
    EOT
  }

  argument "extended_s3_configuration.s3_backup_configuration.buffer_interval" {
    on      = ["aws_kinesis_firehose_delivery_stream"]
    to      = "extended_s3_configuration.s3_backup_configuration.buffering_interval"
    example = <<-EOT
       extended_s3_configuration {
         s3_backup_configuration {
      -    buffer_interval = 60
      +    buffering_interval = 60
         }
       }
    EOT
  }

  argument "s3_configuration" {
    on      = ["aws_kinesis_firehose_delivery_stream"]
    to      = "elasticsearch_configuration.s3_configuration"
    with    = { elasticsearch_configuration = "*" }
    example = <<-EOT
       elasticsearch_configuration {
      +  s3_configuration {
      +    bucket_arn = "a"
      +    role_arn   = "b"
      +  }
       }
      -s3_configuration {
      -  bucket_arn = "a"
      -  role_arn   = "b"
      -}
    EOT
  }

  argument "s3_configuration" {
    on      = ["aws_kinesis_firehose_delivery_stream"]
    to      = "redshift_configuration.s3_configuration"
    with    = { redshift_configuration = "*" }
    example = <<-EOT
       redshift_configuration {
      +  s3_configuration {
      +    bucket_arn = "a"
      +    role_arn   = "b"
      +  }
       }
      -s3_configuration {
      -  bucket_arn = "a"
      -  role_arn   = "b"
      -}
    EOT
  }

  argument "s3_configuration" {
    on      = ["aws_kinesis_firehose_delivery_stream"]
    to      = "splunk_configuration.s3_configuration"
    with    = { splunk_configuration = "*" }
    example = <<-EOT
       splunk_configuration {
      +  s3_configuration {
      +    bucket_arn = "a"
      +    role_arn   = "b"
      +  }
       }
      -s3_configuration {
      -  bucket_arn = "a"
      -  role_arn   = "b"
      -}
    EOT
  }

  argument "s3_configuration.buffer_size" {
    on      = ["aws_kinesis_firehose_delivery_stream"]
    to      = "s3_configuration.buffering_size"
    example = <<-EOT
       splunk_configuration {
      +  s3_configuration {
      +    bucket_arn = "a"
      +    role_arn   = "b"
      +    buffering_size = 5
      +  }
       }
      -s3_configuration {
      -  bucket_arn = "a"
      -  role_arn   = "b"
      -  buffer_size = 5
      -}
    EOT
  }

  argument "s3_configuration.buffer_interval" {
    on      = ["aws_kinesis_firehose_delivery_stream"]
    to      = "s3_configuration.buffering_interval"
    example = <<-EOT
       splunk_configuration {
      +  s3_configuration {
      +    bucket_arn = "a"
      +    role_arn   = "b"
      +    buffering_interval = 60
      +  }
       }
      -s3_configuration {
      -  bucket_arn = "a"
      -  role_arn   = "b"
      -  buffer_interval = 60
      -}
    EOT
  }

  type "aws_subnets" {
    on      = ["data.aws_subnet_ids"]
    example = <<-EOT
      -data "aws_subnet_ids" "a" {
      -  vpc_id = var.vpc
      +data "aws_subnets" "a" {
      +  filter {
      +    name   = "vpc-id"
      +    values = [var.vpc]
      +  }
       }
    EOT
  }

  argument "vpc_id" {
    on      = ["data.aws_subnets"]
    to      = "filter"
    write   = <<-EOT
      filter {
        name   = "vpc-id"
        values = [VALUE]
      }
    EOT
    example = <<-EOT
      -data "aws_subnet_ids" "a" {
      -  vpc_id = var.vpc
      +data "aws_subnets" "a" {
      +  filter {
      +    name   = "vpc-id"
      +    values = [var.vpc]
      +  }
       }
    EOT
  }

  attribute "ids" {
    on              = ["data.aws_subnet_ids"]
    value           = "toset(SELF.ids)"
    only_if_ordered = true
    example         = <<-EOT
      -data "aws_subnet_ids" "a" {
      -  vpc_id = var.vpc
      +data "aws_subnets" "a" {
      +  filter {
      +    name   = "vpc-id"
      +    values = [var.vpc]
      +  }
       }
       output "read" {
      -  value = join(",", data.aws_subnet_ids.a.ids)
      +  value = join(",", toset(data.aws_subnets.a.ids))
       }
    EOT
  }

  attribute "id" {
    on       = ["data.aws_subnet_ids"]
    argument = "vpc_id"
    example  = <<-EOT
      -data "aws_subnet_ids" "a" {
      -  vpc_id = var.vpc
      +data "aws_subnets" "a" {
      +  filter {
      +    name   = "vpc-id"
      +    values = [var.vpc]
      +  }
       }
       output "read" {
      -  value = data.aws_subnet_ids.a.id
      +  value = var.vpc
       }
    EOT
  }

  attribute "vpc_id" {
    on       = ["data.aws_subnet_ids"]
    argument = "vpc_id"
    example  = <<-EOT
      -data "aws_subnet_ids" "a" {
      -  vpc_id = var.vpc
      +data "aws_subnets" "a" {
      +  filter {
      +    name   = "vpc-id"
      +    values = [var.vpc]
      +  }
       }
       output "read" {
      -  value = data.aws_subnet_ids.a.vpc_id
      +  value = var.vpc
       }
    EOT
  }

  argument "is_enabled" {
    on       = ["aws_cloudwatch_event_rule"]
    to       = "state"
    if_true  = "\"ENABLED\""
    if_false = "\"DISABLED\""
    example  = <<-EOT
      -is_enabled = false
      +state = "DISABLED"
    EOT
  }

  attribute "hours_of_operation_arn" {
    on      = ["aws_connect_hours_of_operation", "data.aws_connect_hours_of_operation"]
    to      = "arn"
    example = <<-EOT
      -SELF.hours_of_operation_arn
      +SELF.arn
    EOT
  }

  attribute "quick_connect_ids_associated" {
    on      = ["aws_connect_queue"]
    to      = "quick_connect_ids"
    example = <<-EOT
      -SELF.quick_connect_ids_associated
      +SELF.quick_connect_ids
    EOT
  }

  attribute "queue_configs_associated" {
    on      = ["aws_connect_routing_profile"]
    to      = "queue_configs"
    example = <<-EOT
      -SELF.queue_configs_associated
      +SELF.queue_configs
    EOT
  }

  attribute "ipv6_address" {
    on      = ["aws_lightsail_instance"]
    value   = "try(SELF.ipv6_addresses[0], \"\")"
    example = <<-EOT
      -SELF.ipv6_address
      +try(SELF.ipv6_addresses[0], "")
    EOT
  }
}

release "aws" "6.0" {
  source = "https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-6-upgrade.html.markdown"

  argument "name" {
    on      = ["data.aws_region"]
    to      = "region"
    example = <<-EOT
      -name = "a"
      +region = "a"
    EOT
  }

  argument "compute_environment_name" {
    on      = ["data.aws_batch_compute_environment", "aws_batch_compute_environment"]
    to      = "name"
    example = <<-EOT
      -compute_environment_name = "a"
      +name = "a"
    EOT
  }

  argument "compute_environment_name_prefix" {
    on      = ["aws_batch_compute_environment"]
    to      = "name_prefix"
    example = <<-EOT
      -compute_environment_name_prefix = "a"
      +name_prefix = "a"
    EOT
  }

  argument "compute_environments" {
    on      = ["aws_batch_job_queue"]
    to      = "compute_environment_order"
    write   = <<-EOT
      dynamic "compute_environment_order" {
        for_each = VALUE

        content {
          order = compute_environment_order.key
          compute_environment = compute_environment_order.value
        }
      }
    EOT
    example = <<-EOT
      -compute_environments = var.arns
      +dynamic "compute_environment_order" {
      +  for_each = var.arns
      +
      +  content {
      +    order = compute_environment_order.key
      +    compute_environment = compute_environment_order.value
      +  }
      +}
    EOT
  }

  argument "stage_name" {
    on      = ["aws_api_gateway_deployment"]
    remove  = true
    with    = { stage_name = "" }
    example = <<-EOT
      -stage_name = ""
    EOT
  }

  split "aws_api_gateway_stage" {
    on          = ["aws_api_gateway_deployment"]
    link        = { rest_api_id = "rest_api_id", deployment_id = "id" }
    move        = { stage_name = "stage_name", stage_description = "description" }
    copy        = ["variables"]
    with        = { stage_name = "*" }
    never_empty = ["stage_name"]
    reads       = ["execution_arn", "invoke_url", "stage_name"]
    state = {
      id            = "ags-{rest_api_id}-{stage_name}"
      rest_api_id   = "{rest_api_id}"
      stage_name    = "{stage_name}"
      deployment_id = "{id}"
    }
    example = <<-EOT
       resource "aws_api_gateway_deployment" "a" {
      -  stage_name = "v1"
       }
      +resource "aws_api_gateway_stage" "a" {
      +  rest_api_id   = aws_api_gateway_deployment.a.rest_api_id
      +  deployment_id = aws_api_gateway_deployment.a.id
      +  stage_name    = "v1"
      +}
       output "read" {
      -  value = aws_api_gateway_deployment.a.invoke_url
      +  value = aws_api_gateway_stage.a.invoke_url
       }
    EOT
  }

  argument "region" {
    on          = ["aws_cloudformation_stack_set_instance"]
    to          = "stack_set_instance_region"
    only_before = "6.0"
    example     = <<-EOT
      -region = "a"
      +stack_set_instance_region = "a"
    EOT
  }

  argument "region" {
    on          = ["aws_config_aggregate_authorization"]
    to          = "authorized_aws_region"
    only_before = "6.0"
    example     = <<-EOT
      -region = "a"
      +authorized_aws_region = "a"
    EOT
  }

  attribute "region" {
    on      = ["data.aws_vpc_peering_connection"]
    to      = "requester_region"
    example = <<-EOT
      -SELF.region
      +SELF.requester_region
    EOT
  }

  attribute "region" {
    on      = ["aws_s3_bucket", "data.aws_s3_bucket"]
    to      = "bucket_region"
    example = <<-EOT
      -SELF.region
      +SELF.bucket_region
    EOT
  }

  argument "vpc" {
    on       = ["aws_eip"]
    to       = "domain"
    if_true  = "\"vpc\""
    if_false = "null"
    example  = <<-EOT
      -vpc = true
      +domain = "vpc"
    EOT
  }

  attribute "vpc" {
    on      = ["aws_eip"]
    value   = "(SELF.domain == \"vpc\")"
    example = <<-EOT
      -SELF.vpc
      +(SELF.domain == "vpc")
    EOT
  }

  argument "resolve_conflicts" {
    on      = ["aws_eks_addon"]
    manual  = "aws 6 has `resolve_conflicts_on_create` and `resolve_conflicts_on_update` instead. Set both, and apply the update, which changes only the state"
    example = <<-EOT
       addon_name   = "a"
       cluster_name = "b"
       resolve_conflicts = "OVERWRITE"
    EOT
  }

  argument "cpu_core_count" {
    on      = ["aws_instance", "aws_spot_instance_request"]
    to      = "cpu_options.core_count"
    example = <<-EOT
      -cpu_core_count = 2
      +cpu_options {
      +  core_count = 2
      +}
    EOT
  }

  argument "cpu_threads_per_core" {
    on      = ["aws_instance", "aws_spot_instance_request"]
    to      = "cpu_options.threads_per_core"
    example = <<-EOT
      -cpu_threads_per_core = 1
      +cpu_options {
      +  threads_per_core = 1
      +}
    EOT
  }

  argument "base_policy_region" {
    on      = ["aws_networkmanager_core_network"]
    to      = "base_policy_regions"
    value   = "[VALUE]"
    example = <<-EOT
       global_network_id = "a"
      -base_policy_region = "b"
      +base_policy_regions = ["b"]
    EOT
  }

  argument "encrypted" {
    on      = ["aws_redshift_cluster"]
    default = "false"
    silent  = true
    example = <<-EOT
      +encrypted           = false
      +publicly_accessible = true
    EOT
  }

  argument "publicly_accessible" {
    on      = ["aws_redshift_cluster"]
    default = "true"
    silent  = true
    example = <<-EOT
      +encrypted           = false
      +publicly_accessible = true
    EOT
  }

  argument "auto_enable" {
    on       = ["aws_guardduty_organization_configuration"]
    to       = "auto_enable_organization_members"
    if_true  = "\"NEW\""
    if_false = "\"NONE\""
    example  = <<-EOT
      -auto_enable = true
      +auto_enable_organization_members = "NEW"
    EOT
  }

  argument "endpoints.iotanalytics" {
    on      = ["provider.aws"]
    remove  = true
    example = <<-EOT
       endpoints {
      -  iotanalytics = "a"
       }
    EOT
  }

  argument "endpoints.iotevents" {
    on      = ["provider.aws"]
    remove  = true
    example = <<-EOT
       endpoints {
      -  iotevents = "a"
       }
    EOT
  }

  argument "endpoints.opsworks" {
    on      = ["provider.aws"]
    remove  = true
    example = <<-EOT
       endpoints {
      -  opsworks = "a"
       }
    EOT
  }

  argument "endpoints.sdb" {
    on      = ["provider.aws"]
    remove  = true
    example = <<-EOT
       endpoints {
      -  sdb = "a"
       }
    EOT
  }

  argument "endpoints.worklink" {
    on      = ["provider.aws"]
    remove  = true
    example = <<-EOT
       endpoints {
      -  worklink = "a"
       }
    EOT
  }

  argument "ebs_optimized" {
    on            = ["aws_launch_template"]
    digit_is_bool = true
    example       = <<-EOT
      -ebs_optimized = "1"
      +ebs_optimized = true
    EOT
  }

  argument "block_device_mappings.ebs.delete_on_termination" {
    on            = ["aws_launch_template"]
    digit_is_bool = true
    example       = <<-EOT
       block_device_mappings {
         ebs {
      -    delete_on_termination = "1"
      +    delete_on_termination = true
         }
       }
    EOT
  }

  argument "block_device_mappings.ebs.encrypted" {
    on            = ["aws_launch_template"]
    digit_is_bool = true
    example       = <<-EOT
       block_device_mappings {
         ebs {
      -    encrypted = "1"
      +    encrypted = true
         }
       }
    EOT
  }

  argument "network_interfaces.associate_carrier_ip_address" {
    on            = ["aws_launch_template"]
    digit_is_bool = true
    example       = <<-EOT
       network_interfaces {
      -  associate_carrier_ip_address = "1"
      +  associate_carrier_ip_address = true
       }
    EOT
  }

  argument "network_interfaces.associate_public_ip_address" {
    on            = ["aws_launch_template"]
    digit_is_bool = true
    example       = <<-EOT
       network_interfaces {
      -  associate_public_ip_address = "1"
      +  associate_public_ip_address = true
       }
    EOT
  }

  argument "network_interfaces.delete_on_termination" {
    on            = ["aws_launch_template"]
    digit_is_bool = true
    example       = <<-EOT
       network_interfaces {
      -  delete_on_termination = "1"
      +  delete_on_termination = true
       }
    EOT
  }

  argument "network_interfaces.primary_ipv6" {
    on            = ["aws_launch_template"]
    digit_is_bool = true
    example       = <<-EOT
       network_interfaces {
      -  primary_ipv6 = "1"
      +  primary_ipv6 = true
       }
    EOT
  }

  argument "preserve_client_ip" {
    on            = ["aws_lb_target_group", "aws_alb_target_group"]
    digit_is_bool = true
    example       = <<-EOT
      -preserve_client_ip = "1"
      +preserve_client_ip = true
    EOT
  }

  argument "auto_minor_version_upgrade" {
    on            = ["aws_elasticache_cluster", "aws_elasticache_replication_group"]
    digit_is_bool = true
    example       = <<-EOT
      -auto_minor_version_upgrade = "1"
      +auto_minor_version_upgrade = true
    EOT
  }

  argument "at_rest_encryption_enabled" {
    on            = ["aws_elasticache_replication_group"]
    digit_is_bool = true
    example       = <<-EOT
       description = "a"
      -at_rest_encryption_enabled = "1"
      +at_rest_encryption_enabled = true
    EOT
  }

  argument "logs.audit" {
    on            = ["aws_mq_broker"]
    digit_is_bool = true
    example       = <<-EOT
       logs {
      -  audit = "1"
      +  audit = true
       }
    EOT
  }

  argument "terminate_instances_on_delete" {
    on            = ["aws_spot_fleet_request"]
    digit_is_bool = true
    example       = <<-EOT
      -terminate_instances_on_delete = "1"
      +terminate_instances_on_delete = true
    EOT
  }

  argument "filter.exists" {
    on            = ["aws_accessanalyzer_archive_rule"]
    digit_is_bool = true
    example       = <<-EOT
       filter {
      -  exists = "1"
      +  exists = true
       }
    EOT
  }

  argument "suspend" {
    on            = ["aws_cloudtrail_event_data_store"]
    digit_is_bool = true
    example       = <<-EOT
      -suspend = "1"
      +suspend = true
    EOT
  }

  argument "block_device_mapping.ebs.delete_on_termination" {
    on            = ["aws_imagebuilder_image_recipe"]
    digit_is_bool = true
    example       = <<-EOT
       block_device_mapping {
         ebs {
      -    delete_on_termination = "1"
      +    delete_on_termination = true
         }
       }
    EOT
  }

  argument "block_device_mapping.ebs.encrypted" {
    on            = ["aws_imagebuilder_image_recipe"]
    digit_is_bool = true
    example       = <<-EOT
       block_device_mapping {
         ebs {
      -    encrypted = "1"
      +    encrypted = true
         }
       }
    EOT
  }

  argument "instance_configuration.block_device_mapping.ebs.delete_on_termination" {
    on            = ["aws_imagebuilder_container_recipe"]
    digit_is_bool = true
    example       = <<-EOT
       instance_configuration {
         block_device_mapping {
           ebs {
      -      delete_on_termination = "1"
      +      delete_on_termination = true
           }
         }
       }
    EOT
  }

  argument "instance_configuration.block_device_mapping.ebs.encrypted" {
    on            = ["aws_imagebuilder_container_recipe"]
    digit_is_bool = true
    example       = <<-EOT
       instance_configuration {
         block_device_mapping {
           ebs {
      -      encrypted = "1"
      +      encrypted = true
           }
         }
       }
    EOT
  }

  argument "allow_unsafe_filter" {
    on          = ["data.aws_ami"]
    default     = "true"
    with        = { most_recent = "true" }
    without     = ["owners"]
    only_before = "6.0"
    example     = <<-EOT
       most_recent = true
      +allow_unsafe_filter = true
    EOT
  }

  # `character_set_name` now conflicts with the other two, even if one is empty.
  argument "character_set_name" {
    on            = ["aws_db_instance"]
    empty_is_null = true
    example       = <<-EOT
      -character_set_name = ""
    EOT
  }

  argument "replicate_source_db" {
    on            = ["aws_db_instance"]
    empty_is_null = true
    example       = <<-EOT
      -replicate_source_db = ""
    EOT
  }

  argument "snapshot_identifier" {
    on            = ["aws_db_instance"]
    empty_is_null = true
    example       = <<-EOT
      -snapshot_identifier = ""
    EOT
  }

  argument "auth_token_update_strategy" {
    on          = ["aws_elasticache_replication_group"]
    default     = "\"ROTATE\""
    with        = { auth_token = "*" }
    never_empty = ["auth_token"]
    only_before = "6.0"
    example     = <<-EOT
       description = "a"
       auth_token = var.token
      +auth_token_update_strategy = "ROTATE"
    EOT
  }

  argument "rule.statement.managed_rule_group_statement.managed_rule_group_configs.aws_managed_rules_bot_control_rule_set.enable_machine_learning" {
    on      = ["aws_wafv2_web_acl"]
    default = "true"
    silent  = true
    example = <<-EOT
       rule {
         statement {
           managed_rule_group_statement {
             managed_rule_group_configs {
               aws_managed_rules_bot_control_rule_set {
                 inspection_level = "COMMON"
      +          enable_machine_learning = true
               }
             }
           }
         }
       }
    EOT
  }

  argument "reset_on_delete" {
    on      = ["aws_api_gateway_account"]
    remove  = true
    with    = { reset_on_delete = "true" }
    example = <<-EOT
      -reset_on_delete = true
    EOT
  }

  argument "etag" {
    on      = ["aws_cloudfront_response_headers_policy"]
    remove  = true
    example = <<-EOT
      -etag = "a"
    EOT
  }

  argument "endpoints.simpledb" {
    on      = ["provider.aws"]
    remove  = true
    example = <<-EOT
       endpoints {
      -  simpledb = "a"
       }
    EOT
  }

  argument "region" {
    on          = ["aws_servicequotas_template", "data.aws_servicequotas_templates"]
    to          = "aws_region"
    only_before = "6.0"
    example     = <<-EOT
      -region = "a"
      +aws_region = "a"
    EOT
  }

  argument "region" {
    on          = ["aws_ssmincidents_replication_set"]
    to          = "regions"
    only_before = "6.0"
    example     = <<-EOT
      -region {
      +regions {
       }
    EOT
  }

  attribute "region" {
    on      = ["data.aws_ssmincidents_replication_set"]
    to      = "regions"
    example = <<-EOT
      -SELF.region
      +SELF.regions
    EOT
  }

  attribute "region" {
    on      = ["data.aws_vpc_endpoint_service"]
    to      = "service_region"
    example = <<-EOT
      -SELF.region
      +SELF.service_region
    EOT
  }

  attribute "region" {
    on      = ["aws_dx_hosted_connection"]
    to      = "connection_region"
    example = <<-EOT
      -SELF.region
      +SELF.connection_region
    EOT
  }

  attribute "id" {
    on      = ["aws_cloudfront_key_value_store"]
    to      = "name"
    silent  = true
    example = <<-EOT
      -SELF.id
      +SELF.name
    EOT
  }

  attribute "id" {
    on      = ["aws_sagemaker_image_version"]
    to      = "image_name"
    silent  = true
    example = <<-EOT
      -SELF.id
      +SELF.image_name
    EOT
  }

  attribute "user_data" {
    on      = ["aws_instance"]
    silent  = true
    manual  = "`user_data` was a hash of the text, and is now the text itself. Read `sha1()` of it to keep the value"
    example = <<-EOT
      SELF.user_data
    EOT
  }
}

release "http" "2.2" {
  source = "https://github.com/hashicorp/terraform-provider-http/blob/main/CHANGELOG.md"

  attribute "body" {
    on      = ["data.http"]
    to      = "response_body"
    example = <<-EOT
      -SELF.body
      +SELF.response_body
    EOT
  }
}

release "local" "2.2" {
  source = "https://github.com/hashicorp/terraform-provider-local/blob/main/CHANGELOG.md"

  type "local_sensitive_file" {
    on      = ["local_file"]
    with    = { sensitive_content = "*" }
    example = <<-EOT
      -resource "local_file" "key" {
      +resource "local_sensitive_file" "key" {
      -  sensitive_content    = "a"
      +  content              = "a"
         filename             = "key"
      +  file_permission      = "0777"
      +  directory_permission = "0777"
       }
    EOT
  }

  argument "sensitive_content" {
    on      = ["local_sensitive_file"]
    to      = "content"
    example = <<-EOT
      -resource "local_file" "key" {
      +resource "local_sensitive_file" "key" {
      -  sensitive_content    = "a"
      +  content              = "a"
         filename             = "key"
      +  file_permission      = "0777"
      +  directory_permission = "0777"
       }
    EOT
  }

  argument "file_permission" {
    on      = ["local_sensitive_file"]
    default = "\"0777\""
    with    = { sensitive_content = "*" }
    example = <<-EOT
      -resource "local_file" "key" {
      +resource "local_sensitive_file" "key" {
      -  sensitive_content    = "a"
      +  content              = "a"
         filename             = "key"
      +  file_permission      = "0777"
      +  directory_permission = "0777"
       }
    EOT
  }

  argument "directory_permission" {
    on      = ["local_sensitive_file"]
    default = "\"0777\""
    with    = { sensitive_content = "*" }
    example = <<-EOT
      -resource "local_file" "key" {
      +resource "local_sensitive_file" "key" {
      -  sensitive_content    = "a"
      +  content              = "a"
         filename             = "key"
      +  file_permission      = "0777"
      +  directory_permission = "0777"
       }
    EOT
  }

  state "content" {
    on   = ["local_sensitive_file"]
    copy = { content = "sensitive_content" }
  }

  state "empty" {
    on          = ["local_file", "local_sensitive_file"]
    match_empty = true
  }
}

release "null" "3.2" {
  source = "https://github.com/hashicorp/terraform-provider-null/blob/main/CHANGELOG.md"

  state "empty" {
    on          = ["null_resource"]
    match_empty = true
  }
}

release "random" "3.0" {
  source = "https://github.com/hashicorp/terraform-provider-random/blob/main/CHANGELOG.md"

  attribute "b64" {
    on      = ["random_id"]
    to      = "b64_url"
    example = <<-EOT
      -SELF.b64
      +SELF.b64_url
    EOT
  }
}

release "random" "3.3" {
  source = "https://github.com/hashicorp/terraform-provider-random/blob/main/CHANGELOG.md"

  argument "number" {
    on      = ["random_string", "random_password"]
    to      = "numeric"
    example = <<-EOT
      -number = false
      +numeric = false
    EOT
  }

  state "empty" {
    on = [
      "random_id",
      "random_integer",
      "random_password",
      "random_pet",
      "random_shuffle",
      "random_string",
      "random_uuid",
    ]
    match_empty = true
  }
}

release "template" "2.2" {
  source = "https://github.com/hashicorp/terraform-provider-template/blob/main/CHANGELOG.md"

  type "cloudinit_config" {
    on      = ["data.template_cloudinit_config", "template_cloudinit_config"]
    example = <<-EOT
      -data "template_cloudinit_config" "this" {
      +data "cloudinit_config" "this" {
         part {
           content = "a"
         }
       }
    EOT
  }
}

release "tls" "4.0" {
  source = "https://github.com/hashicorp/terraform-provider-tls/blob/main/CHANGELOG.md"

  argument "key_algorithm" {
    on      = ["tls_self_signed_cert", "tls_cert_request"]
    remove  = true
    example = <<-EOT
      -key_algorithm = "RSA"
    EOT
  }

  argument "ca_key_algorithm" {
    on      = ["tls_locally_signed_cert"]
    remove  = true
    example = <<-EOT
      -ca_key_algorithm = "RSA"
    EOT
  }

  state "request" {
    on          = ["tls_cert_request"]
    hashed      = ["private_key_pem"]
    match_empty = true
  }

  state "self-signed" {
    on          = ["tls_self_signed_cert"]
    hashed      = ["private_key_pem"]
    defaults    = { is_ca_certificate = false, set_subject_key_id = false, set_authority_key_id = false }
    match_empty = true
  }

  state "locally-signed" {
    on          = ["tls_locally_signed_cert"]
    hashed      = ["cert_request_pem", "ca_private_key_pem", "ca_cert_pem"]
    defaults    = { is_ca_certificate = false, set_subject_key_id = false }
    match_empty = true
  }
}
