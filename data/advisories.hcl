# Known traps. Each block is an advisory of its own, with a name for `--skip` and a page in `tflift explain`.
#
# on            What to look at: "resource TYPE", "data TYPE", "provider NAME" (the block), "uses NAME" (any resource
#               or data source of that provider), "backend TYPE" (also in a remote state), "provisioner TYPE",
#               or "variable-file KEY".
# sets          It fires at each of these arguments that is set,
#   value         if a value that can reach it matches this pattern,
#   value_reads   or it is this attribute of a resource.
# lacks         It fires only if none of these is set.
# unless        It does not fire if one of these arguments may match its pattern.
# read          It fires where this attribute is read.
# indexed       It fires where this attribute is indexed.
# release       A range of versions, what happens in it, and where that is written. The versions are Terraform's for
#               a backend or a provisioner, and otherwise the provider's; `provider` limits a range to one of several.
#               An empty range is every version. The advisory fires only if the constraints or the lock file
#               allow a version in some range.
# pinned        ... only if the author's constraint allows nothing newer.
# also_allows   ... only if they allow one of these versions too, so that the code may be written for it.
# manual        1.x cannot run the code as it is, so a person must act.
# once          It is reported once for a whole run.
# opentofu      False if OpenTofu does not have the trap.
# problem       With `{block}` for the block's address, and `{name}` for what matched.
# example       Code on which it fires, and `look_alike` code on which it does not. Both run as tests.

advisory "google-service-attachment-target" {
  summary     = "Warns of a `google_compute_service_attachment` whose `target_service` is a bare name."
  on          = ["resource google_compute_service_attachment"]
  sets        = ["target_service"]
  value       = "^[^/]+(/[^/]*){0,2}$"
  value_reads = "name"
  problem     = "the `target_service` of {block} is not a full path, which the plan does not show"
  remedy      = "Write `projects/PROJECT/regions/REGION/forwardingRules/NAME`, or refer to the rule's `id` or `self_link`"

  release ">= 6.15.0, < 6.40.0" {
    effect = "the provider crashes on apply"
    source = "https://github.com/hashicorp/terraform-provider-google/issues/22206"
  }

  release ">= 6.40.0" {
    effect = "the apply fails with `invalid value for target_service`"
    source = "https://github.com/hashicorp/terraform-provider-google/pull/23239"
  }

  example = <<-EOT
    resource "google_compute_service_attachment" "api" {
      target_service = "api-rule"
    }
  EOT

  look_alike = <<-EOT
    resource "google_compute_service_attachment" "api" {
      target_service = "projects/shop/regions/us-east1/forwardingRules/api-rule"
    }
  EOT
}

advisory "tanzu-cluster-import" {
  summary = "Warns of provider releases that crash when a Tanzu Kubernetes cluster is imported."
  on      = ["resource tanzu-mission-control_tanzu_kubernetes_cluster"]
  problem = "a `{name}` may have a cluster variable, such as `osImageRef`, whose schema lists no properties"
  remedy  = "Require `>= 1.4.6`"

  release ">= 1.4.0, <= 1.4.5" {
    effect = "importing it crashes the provider"
    source = "https://github.com/vmware/terraform-provider-tanzu-mission-control/pull/420"
  }

  example = <<-EOT
    resource "tanzu-mission-control_tanzu_kubernetes_cluster" "main" {
      name = "main"
    }
  EOT

  look_alike = <<-EOT
    resource "tanzu-mission-control_cluster" "main" {
      name = "main"
    }
  EOT
}

advisory "removed-provisioner" {
  summary = "Marks the vendors' provisioners, which Terraform no longer has."
  on      = ["provisioner chef", "provisioner habitat", "provisioner puppet", "provisioner salt-masterless"]
  manual  = true
  problem = "this uses the `{name}` provisioner"
  remedy  = "Call the tool from `remote-exec` or from boot data"

  release ">= 0.15.0" {
    effect = "that is gone"
    source = "https://github.com/hashicorp/terraform/blob/v0.15.0/CHANGELOG.md"
  }

  example = <<-EOT
    resource "null_resource" "node" {
      provisioner "chef" {
        node_name = "web"
      }
    }
  EOT

  look_alike = <<-EOT
    resource "null_resource" "chef" {
      provisioner "local-exec" {
        command = "chef-client"
      }
    }
  EOT
}

advisory "atlas-backend" {
  summary = "Marks the `atlas` backend, which Terraform no longer has."
  on      = ["backend atlas"]
  manual  = true
  problem = "this state is in the `atlas` backend"
  remedy  = "Move it to the `remote` backend with the Terraform that wrote it, then name that one here"

  release ">= 0.15.0" {
    effect = "that is gone"
    source = "https://github.com/hashicorp/terraform/blob/v0.15.0/CHANGELOG.md"
  }

  example = <<-EOT
    terraform {
      backend "atlas" {
        name = "shop/live"
      }
    }
  EOT

  look_alike = <<-EOT
    terraform {
      backend "remote" {
        organization = "atlas"
      }
    }
  EOT
}

advisory "removed-backend" {
  summary = "Marks the backends that Terraform 1.3 removed."
  on      = ["backend artifactory", "backend etcd", "backend etcdv3", "backend manta", "backend swift"]
  manual  = true
  problem = "this state is in the `{name}` backend"
  remedy  = "Move it to another backend with an older Terraform, then name that one here"

  release ">= 1.3.0" {
    effect = "that is gone"
    source = "https://github.com/hashicorp/terraform/blob/v1.3.0/CHANGELOG.md"
  }

  example = <<-EOT
    data "terraform_remote_state" "network" {
      backend = "swift"
    }
  EOT

  look_alike = <<-EOT
    terraform {
      required_version = "~> 1.2.0"

      backend "swift" {}
    }
  EOT
}

advisory "gcs-backend-path" {
  summary = "Marks a `gcs` backend that names its state with `path`."
  on      = ["backend gcs"]
  sets    = ["path"]
  manual  = true
  problem = "this `gcs` backend finds its state by `path`"
  remedy  = "Write `prefix`, once the state lies at `PREFIX/default.tfstate`: with the wrong one, the plan creates everything again"

  release ">= 0.15.0" {
    effect = "that argument is gone"
    source = "https://github.com/hashicorp/terraform/blob/v0.15.0/CHANGELOG.md"
  }

  example = <<-EOT
    terraform {
      backend "gcs" {
        bucket = "states"
        path   = "live/terraform.tfstate"
      }
    }
  EOT

  look_alike = <<-EOT
    terraform {
      backend "local" {
        path = "live/terraform.tfstate"
      }
    }
  EOT
}

advisory "s3-backend-deprecations" {
  summary = "Names the arguments of the `s3` backend that Terraform 1.6 warns of."
  on      = ["backend s3"]
  sets    = ["endpoint", "dynamodb_endpoint", "iam_endpoint", "sts_endpoint", "force_path_style", "shared_credentials_file"]
  once    = true
  problem = "the `s3` backend sets `{name}`"
  remedy  = "Require Terraform `>= 1.6`, and tflift writes `endpoints`, `use_path_style` or `shared_credentials_files` in its place"

  release ">= 1.6.0" {
    effect = "that gives a warning"
    source = "https://github.com/hashicorp/terraform/blob/v1.6.0/CHANGELOG.md"
  }

  example = <<-EOT
    terraform {
      backend "s3" {
        force_path_style = true
      }
    }
  EOT

  look_alike = <<-EOT
    terraform {
      required_version = "~> 1.5.0"

      backend "s3" {
        force_path_style = true
      }
    }
  EOT
}

advisory "s3-backend-dynamodb" {
  summary  = "Says that locking an `s3` state with DynamoDB is deprecated."
  on       = ["backend s3"]
  sets     = ["dynamodb_table"]
  lacks    = ["use_lockfile"]
  once     = true
  opentofu = false
  problem  = "the `s3` backend locks with a DynamoDB table"
  remedy   = "After the move, set `use_lockfile = true`, and drop the table when nobody runs an older Terraform"

  release ">= 1.11.0" {
    effect = "that gives a warning"
    source = "https://github.com/hashicorp/terraform/blob/v1.11.0/CHANGELOG.md"
  }

  example = <<-EOT
    terraform {
      backend "s3" {
        dynamodb_table = "locks"
      }
    }
  EOT

  look_alike = <<-EOT
    terraform {
      backend "s3" {
        dynamodb_table = "locks"
        use_lockfile   = true
      }
    }
  EOT
}

advisory "terragrunt-in-variable-file" {
  summary = "Marks a `terragrunt` block in a variable file, and leaves its content as it is."
  on      = ["variable-file terragrunt"]
  manual  = true
  problem = "this variable file holds Terragrunt's settings"
  remedy  = "Move them to `terragrunt.hcl`, which Terragrunt reads since 0.19"

  release ">= 0.12.0" {
    effect = "a variable file can hold only constant values of variables"
    source = "https://github.com/gruntwork-io/terragrunt/blob/1bd68b384fe37da517e3a52189b0bc0f7f4ea053/_docs/migration_guides/upgrading_to_terragrunt_0.19.x.md"
  }

  example = <<-EOT
    terragrunt = {
      include {
        path = "$${find_in_parent_folders()}"
      }
    }
  EOT

  look_alike = <<-EOT
    tools = {
      terragrunt = "0.18.7"
    }
  EOT
}

advisory "template-provider" {
  summary = "Says that the template provider is archived."
  on      = ["uses template"]
  once    = true
  problem = "this needs the template provider, which is archived"
  remedy  = "Write `templatefile()` for `template_file`, as `--enable templatefile` does, and the cloudinit provider's `cloudinit_config` for `template_cloudinit_config`"

  release "" {
    effect = "there is no build for Apple silicon"
    source = "https://github.com/hashicorp/terraform-provider-template/issues/85"
  }

  example = <<-EOT
    data "template_file" "boot" {
      template = file("boot.tpl")
    }
  EOT

  look_alike = <<-EOT
    resource "aws_launch_template" "web" {
      user_data = templatefile("boot.tpl", {})
    }
  EOT
}

advisory "cloudinit-gzip" {
  summary = "Warns of a `template_cloudinit_config` that is compressed but not encoded."
  on      = ["data template_cloudinit_config", "resource template_cloudinit_config"]
  sets    = ["base64_encode"]
  value   = "^(0|false)$"
  unless  = { gzip = "^(0|false)$" }
  problem = "{block} has `gzip` on, which is the default, and `base64_encode` off"
  remedy  = "Switch `base64_encode` on, and pass the result to an argument that takes base64, such as `user_data_base64`"

  release ">= 2.0.0" {
    effect = "that is an error"
    source = "https://github.com/hashicorp/terraform-provider-template/blob/HEAD/CHANGELOG.md"
  }

  example = <<-EOT
    data "template_cloudinit_config" "boot" {
      base64_encode = false
    }
  EOT

  look_alike = <<-EOT
    data "template_cloudinit_config" "boot" {
      gzip          = false
      base64_encode = false
    }
  EOT
}

advisory "random-id-b64" {
  summary = "Warns of `random_id`'s `b64`, which random 3 removed."
  on      = ["resource random_id"]
  read    = "b64"
  problem = "this reads the `b64` of a `random_id`"
  remedy  = "Read `b64_url` and check that the plan stays empty, or require `< 3.0`"

  release ">= 3.0.0" {
    effect = "that attribute is gone"
    source = "https://github.com/hashicorp/terraform-provider-random/blob/HEAD/CHANGELOG.md"
  }

  example = <<-EOT
    resource "random_id" "key" {
      byte_length = 8
    }

    output "key" {
      value = random_id.key.b64
    }
  EOT

  look_alike = <<-EOT
    resource "random_id" "key" {
      byte_length = 8
    }

    output "key" {
      value = random_id.key.b64_std
    }
  EOT
}

advisory "tls-key-algorithm" {
  summary = "Warns of `key_algorithm` on a certificate or a request, which tls 4 works out by itself."
  on      = ["resource tls_cert_request", "resource tls_locally_signed_cert", "resource tls_self_signed_cert"]
  sets    = ["key_algorithm", "ca_key_algorithm"]
  problem = "a certificate or a request sets the algorithm of its key"
  remedy  = "Require `< 4.0`, or require `>= 4.0` and delete `key_algorithm` and `ca_key_algorithm`"

  release ">= 4.0.0" {
    effect = "that is read-only"
    source = "https://github.com/hashicorp/terraform-provider-tls/blob/HEAD/CHANGELOG.md"
  }

  example = <<-EOT
    resource "tls_cert_request" "web" {
      key_algorithm = "RSA"
    }
  EOT

  look_alike = <<-EOT
    resource "tls_private_key" "web" {
      algorithm = "RSA"
    }
  EOT
}

advisory "acm-validation-options" {
  summary = "Warns of an index into a certificate's `domain_validation_options`, which aws 3 made a set."
  on      = ["resource aws_acm_certificate"]
  indexed = "domain_validation_options"
  problem = "this takes `domain_validation_options` for a list"
  remedy  = "Require `< 3.0` for the move, then make the records with `for_each`"

  release ">= 3.0.0" {
    effect = "it is a set, so an index fails"
    source = "https://github.com/hashicorp/terraform/issues/26366"
  }

  example = <<-EOT
    resource "aws_acm_certificate" "site" {}

    output "record" {
      value = aws_acm_certificate.site.domain_validation_options[0].resource_record_name
    }
  EOT

  look_alike = <<-EOT
    resource "aws_acm_certificate" "site" {}

    output "records" {
      value = aws_acm_certificate.site.domain_validation_options[*].resource_record_name
    }
  EOT
}

advisory "aws-subnet-ids" {
  summary = "Warns of the `aws_subnet_ids` data source, which aws 5 removed."
  on      = ["data aws_subnet_ids"]
  problem = "this uses the `aws_subnet_ids` data source"
  remedy  = "Write `aws_subnets` with a `vpc-id` filter, or require `< 5.0`"

  release ">= 5.0.0" {
    effect = "that is gone"
    source = "https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown"
  }

  example = <<-EOT
    data "aws_subnet_ids" "all" {
      vpc_id = "vpc-1"
    }
  EOT

  look_alike = <<-EOT
    data "aws_subnets" "all" {}
  EOT
}

advisory "azurerm-features" {
  summary = "Warns of an `azurerm` provider block without `features`."
  on      = ["provider azurerm"]
  lacks   = ["features"]
  problem = "this `azurerm` provider has no `features` block"
  remedy  = "Add `features {}`, or require `~> 1.44` for the move"

  release ">= 2.0.0" {
    effect = "that is an error"
    source = "https://github.com/hashicorp/terraform-provider-azurerm/issues/5867"
  }

  example = <<-EOT
    provider "azurerm" {
      environment = "public"
    }
  EOT

  look_alike = <<-EOT
    provider "azurerm" {
      features {}
    }
  EOT
}

advisory "google-project-services" {
  summary = "Warns of `google_project_services`, which google 3 removed."
  on      = ["resource google_project_services"]
  problem = "this uses `google_project_services`"
  remedy  = "Require `< 3.0` for the move, then write one `google_project_service` for each service"

  release ">= 3.0.0" {
    effect = "that is gone"
    source = "https://github.com/hashicorp/terraform-provider-google/blob/v3.0.0/website/docs/guides/version_3_upgrade.html.markdown"
  }

  example = <<-EOT
    resource "google_project_services" "all" {
      services = ["iam.googleapis.com"]
    }
  EOT

  look_alike = <<-EOT
    resource "google_project_service" "iam" {
      service = "iam.googleapis.com"
    }
  EOT
}

advisory "kubernetes-load-config-file" {
  summary = "Warns of the kubernetes provider's `load_config_file`, which version 2 removed."
  on      = ["provider kubernetes"]
  sets    = ["load_config_file"]
  problem = "this `kubernetes` provider sets `load_config_file`"
  remedy  = "Require `< 2.0`, or require `>= 2.0` and delete it; to read a file, set `config_path` or `KUBE_CONFIG_PATH`"

  release ">= 2.0.0" {
    effect = "that argument is gone"
    source = "https://github.com/hashicorp/terraform-provider-kubernetes/blob/HEAD/CHANGELOG.md"
  }

  example = <<-EOT
    provider "kubernetes" {
      load_config_file = false
    }
  EOT

  look_alike = <<-EOT
    provider "kubernetes" {
      config_path = "~/.kube/config"
    }
  EOT
}

advisory "kubernetes-default-config" {
  summary     = "Warns of a kubernetes provider that counts on finding its configuration file by itself."
  on          = ["provider kubernetes"]
  lacks       = ["config_path", "config_paths", "host", "load_config_file"]
  also_allows = "< 2.0.0"
  problem     = "this `kubernetes` provider names neither a host nor a configuration file"
  remedy      = "Set `config_path` or `KUBE_CONFIG_PATH`, or require `< 2.0`"

  release ">= 2.0.0" {
    effect = "it reads neither `KUBECONFIG` nor `~/.kube/config`"
    source = "https://github.com/hashicorp/terraform-provider-kubernetes/blob/HEAD/CHANGELOG.md"
  }

  example = <<-EOT
    provider "kubernetes" {
      config_context = "live"
    }
  EOT

  look_alike = <<-EOT
    terraform {
      required_providers {
        kubernetes = { version = ">= 2.0" }
      }
    }

    provider "kubernetes" {
      config_context = "live"
    }
  EOT
}

advisory "apple-silicon-pin" {
  summary = "Warns of a pin to releases that have no build for Apple silicon."
  on      = ["uses local", "uses null", "uses random", "uses time", "uses tls"]
  pinned  = true
  once    = true
  problem = "the `{name}` provider is pinned to an old release"
  remedy  = "Run the move on amd64, or raise the pin"

  release "< 2.1.0" {
    provider = "local"
    effect   = "there is no `darwin_arm64` build"
    source   = "https://github.com/hashicorp/terraform-provider-local/blob/HEAD/CHANGELOG.md"
  }

  release "< 3.1.0" {
    provider = "null"
    effect   = "there is no `darwin_arm64` build"
    source   = "https://github.com/hashicorp/terraform-provider-null/blob/HEAD/CHANGELOG.md"
  }

  release "< 3.1.0" {
    provider = "random"
    effect   = "there is no `darwin_arm64` build"
    source   = "https://github.com/hashicorp/terraform-provider-random/blob/HEAD/CHANGELOG.md"
  }

  release "< 0.7.1" {
    provider = "time"
    effect   = "there is no `darwin_arm64` build"
    source   = "https://github.com/hashicorp/terraform-provider-time/blob/HEAD/CHANGELOG.md"
  }

  release "< 3.1.0" {
    provider = "tls"
    effect   = "there is no `darwin_arm64` build"
    source   = "https://github.com/hashicorp/terraform-provider-tls/blob/HEAD/CHANGELOG.md"
  }

  example = <<-EOT
    terraform {
      required_providers {
        random = { version = "~> 2.2" }
      }
    }

    resource "random_pet" "name" {}
  EOT

  look_alike = <<-EOT
    terraform {
      required_providers {
        random = { version = ">= 2.2" }
      }
    }

    resource "random_pet" "name" {}
  EOT
}
