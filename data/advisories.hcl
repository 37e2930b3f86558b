# Known problems in versions of Terraform and its providers. Each block is one advisory, with a name for `--skip` and a
# page in `tflift explain`.
#
# Where it is reported:
# on            The blocks to check: "resource TYPE", "data TYPE", "provider NAME" (the provider block), "uses NAME" (any
#               resource or data source of that provider), "backend TYPE" (also in `terraform_remote_state`),
#               "provisioner TYPE", or "connection TYPE".
# sets          Report each of these arguments that is set.
# value         With `sets`: report the argument only if one of its possible values matches this pattern.
# value_reads   With `value`: also report the argument if its value is this attribute of a resource.
# lacks         Report only if none of these arguments or blocks is set.
# unless        Do not report if one of these arguments may match its pattern.
# read          Report each place that reads this attribute.
# indexed       Report each place that indexes this attribute.
#
# When it is reported:
# release       A range of versions, with its `effect` and a `source` that documents it. The versions are Terraform's for
#               a backend, a provisioner, a connection or a variable file, and otherwise the provider's. `provider` limits
#               a range to one of several providers. An empty range means every version. The advisory is reported only
#               if the constraints or the lock file allow a version in one of its ranges.
# pinned        Report only if the module's own constraint allows nothing newer than the range.
# also_allows   Report only if one of these versions is allowed too, so that the code may have been written for it.
# manual        1.x cannot run the code as it is, so a person must change it.
# once          Report it once for the whole run, not once for each folder.
# migrated      Report only in a module that is being migrated from 0.11.
# upgraded      False if `--providers latest` reports the problem itself.
# opentofu      False if OpenTofu does not have the problem.
# terraform     False if only OpenTofu has the problem. The versions are then OpenTofu's.
#
# What it says:
# summary       The first line of its page.
# problem       What is wrong, in one line. `{block}` stands for the block's address, and `{name}` for what matched.
# help          What to do.
# note          Optional background. Each allowed `release` adds a note and a link too.
# example       Code that is reported. `look_alike` is similar code that is not. Both run as tests.

advisory "google-service-attachment-target" {
  summary     = "Warns of a `google_compute_service_attachment` whose `target_service` is a bare name."
  on          = ["resource google_compute_service_attachment"]
  sets        = ["target_service"]
  value       = "^[^/]+(/[^/]*){0,2}$"
  value_reads = "name"
  problem     = "the `target_service` of {block} is not a full path"
  help        = "write `projects/PROJECT/regions/REGION/forwardingRules/NAME`, or refer to the forwarding rule's `id` or `self_link`"
  note        = "the plan does not show this problem"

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
  summary = "Warns of provider versions that crash when a Tanzu Kubernetes cluster is imported."
  on      = ["resource tanzu-mission-control_tanzu_kubernetes_cluster"]
  problem = "importing a `{name}` can crash the provider"
  help    = "require provider version `>= 1.4.6`"

  release ">= 1.4.0, <= 1.4.5" {
    effect = "the import crashes if the cluster has a variable, such as `osImageRef`, whose schema lists no properties"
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
  summary = "Marks the Chef, Habitat, Puppet and Salt provisioners, which Terraform has removed."
  on      = ["provisioner chef", "provisioner habitat", "provisioner puppet", "provisioner salt-masterless"]
  manual  = true
  problem = "Terraform has removed the `{name}` provisioner"
  help    = "run the tool from a `remote-exec` provisioner or from the machine's user data"

  release ">= 0.15.0" {
    effect = "this provisioner does not exist"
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

advisory "winrm-connection" {
  summary   = "Marks a WinRM connection, which OpenTofu 1.13 removed."
  on        = ["connection winrm"]
  manual    = true
  terraform = false
  problem   = "this provisioner connects with WinRM, which OpenTofu has removed"
  help      = "connect to the machine with SSH, or add `< 1.13` to `required_version`"

  release ">= 1.13.0" {
    effect = "a `winrm` connection is an error"
    source = "https://github.com/opentofu/opentofu/pull/4012"
  }

  example = <<-EOT
    resource "null_resource" "node" {
      connection {
        type = "winrm"
        host = "10.0.0.1"
      }
    }
  EOT

  look_alike = <<-EOT
    resource "null_resource" "node" {
      connection {
        type            = "ssh"
        host            = "10.0.0.1"
        target_platform = "windows"
      }
    }
  EOT
}

advisory "atlas-backend" {
  summary = "Marks the `atlas` backend, which Terraform has removed."
  on      = ["backend atlas"]
  manual  = true
  problem = "this state is in the `atlas` backend, which Terraform has removed"
  help    = "move the state to the `remote` backend with the Terraform version that wrote it, then use `remote` here"

  release ">= 0.15.0" {
    effect = "this backend does not exist"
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
  problem = "this state is in the `{name}` backend, which Terraform has removed"
  help    = "move the state to another backend with an older Terraform version, then use the new backend here"

  release ">= 1.3.0" {
    effect = "this backend does not exist"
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
  problem = "this `gcs` backend sets `path`, which Terraform has removed"
  help    = "make sure that the state is stored at `PREFIX/default.tfstate`, then replace `path` with `prefix`"
  note    = "with the wrong `prefix`, Terraform finds no state and plans to create everything again"

  release ">= 0.15.0" {
    effect = "the backend has no `path` argument"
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
  summary = "Warns of the arguments of the `s3` backend that Terraform 1.6 deprecated."
  on      = ["backend s3"]
  sets    = ["endpoint", "dynamodb_endpoint", "iam_endpoint", "sts_endpoint", "force_path_style", "shared_credentials_file"]
  once    = true
  problem = "the `s3` backend sets `{name}`, which is deprecated"
  help    = "require Terraform `>= 1.6` and run tflift again, which replaces the argument with `endpoints`, `use_path_style` or `shared_credentials_files`"

  release ">= 1.6.0" {
    effect = "this argument causes a warning"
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
  problem  = "the `s3` backend locks the state with a DynamoDB table, which is deprecated"
  help     = "after the migration, set `use_lockfile = true`, and remove the table once nobody runs an older Terraform version"

  release ">= 1.11.0" {
    effect = "`dynamodb_table` causes a warning"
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

advisory "template-provider" {
  summary = "Says that the template provider is archived."
  on      = ["uses template"]
  once    = true
  problem = "this module needs the template provider, which is archived"
  help    = "pass `--providers latest`, which moves to `templatefile()` and the cloudinit provider. `--enable templatefile` does only the first, and keeps your other providers"

  upgraded = false

  release "" {
    effect = "the provider has no build for Apple silicon"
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
  problem = "{block} has `gzip` on, which is the default, but `base64_encode` off"
  help    = "set `base64_encode = true`, and pass the result to an argument that takes base64, such as `user_data_base64`"

  release ">= 2.0.0" {
    effect = "`gzip` without `base64_encode` is an error"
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

advisory "ct-ignition-version" {
  summary  = "Marks a `ct_config`, whose result changes in every version of the provider that 1.x can install."
  on       = ["data ct_config"]
  manual   = true
  migrated = true
  problem  = "{block} renders a different text with ct 0.6, the first version in the registry"
  help     = "upgrade ct to 0.6 under 0.11 and apply, or ignore changes to the arguments that store the text"

  release ">= 0.6.0" {
    effect = "the result is Ignition 2.3, which can replace the machines that have it as user data"
    source = "https://github.com/poseidon/terraform-provider-ct/pull/60"
  }

  example = <<-EOT
    data "ct_config" "node" {
      content = "$${file("node.yaml")}"
    }
  EOT

  look_alike = <<-EOT
    terraform {
      required_version = ">= 1.0"
    }

    data "ct_config" "node" {
      content = file("node.yaml")
    }
  EOT
}

advisory "random-id-b64" {
  summary = "Warns of the `b64` attribute of `random_id`, which version 3 of the random provider removed."
  on      = ["resource random_id"]
  read    = "b64"
  problem = "the `b64` attribute of `random_id` is removed in newer provider versions"
  help    = "pass `--providers latest`, which writes `b64_url` and repairs the state, or require provider version `< 3.0`"

  release ">= 3.0.0" {
    effect = "`b64` does not exist"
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
  summary = "Warns of `key_algorithm` on a certificate or a certificate request, which version 4 of the tls provider made read-only."
  on      = ["resource tls_cert_request", "resource tls_locally_signed_cert", "resource tls_self_signed_cert"]
  sets    = ["key_algorithm", "ca_key_algorithm"]
  problem = "this resource sets its key's algorithm, which newer provider versions detect themselves"
  help    = "pass `--providers latest`, which removes the argument and repairs the state so that no certificate is replaced, or require provider version `< 4.0`"

  release ">= 4.0.0" {
    effect = "the argument is read-only"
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
  summary = "Warns of an index into a certificate's `domain_validation_options`, which version 3 of the aws provider made a set."
  on      = ["resource aws_acm_certificate"]
  indexed = "domain_validation_options"
  problem = "`domain_validation_options` is indexed like a list, but newer provider versions make it a set"
  help    = "pass `--providers latest`, which rewrites this for a certificate with one domain, or require provider version `< 3.0`"

  release ">= 3.0.0" {
    effect = "the index is an error"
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

advisory "aws-ami-owners" {
  summary  = "Reports a search for images that names no owner, which only version 1 of the aws provider allowed."
  on       = ["data aws_ami", "data aws_ami_ids"]
  lacks    = ["owners"]
  manual   = true
  migrated = true
  problem  = "this data source has no `owners`"
  help     = "add `owners` with the account or alias that publishes the image, such as `[\"amazon\"]` or `[\"self\"]`"

  release ">= 2.0.0, < 3.0.0" {
    effect = "`owners` is required"
    source = "https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-2-upgrade.html.markdown"
  }

  example = <<-EOT
    data "aws_ami" "base" {
      name_regex = "^base"
    }
  EOT

  look_alike = <<-EOT
    data "aws_ami" "base" {
      owners = ["self"]
    }
  EOT
}

advisory "aws-subnet-ids" {
  summary = "Warns of the `aws_subnet_ids` data source, which version 5 of the aws provider removed."
  on      = ["data aws_subnet_ids"]
  problem = "the `aws_subnet_ids` data source is removed in newer provider versions"
  help    = "pass `--providers latest`, which writes `aws_subnets` with a `vpc-id` filter, or require provider version `< 5.0`"

  release ">= 5.0.0" {
    effect = "this data source does not exist"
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
  help    = "add `features {}`, or require provider version `~> 1.44` during the migration"

  release ">= 2.0.0" {
    effect = "a missing `features` block is an error"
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
  summary = "Warns of `google_project_services`, which version 3 of the google provider removed."
  on      = ["resource google_project_services"]
  problem = "`google_project_services` is removed in newer provider versions"
  help    = "require provider version `< 3.0` during the migration, then write one `google_project_service` for each service"

  release ">= 3.0.0" {
    effect = "this resource type does not exist"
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
  problem = "this `kubernetes` provider sets `load_config_file`, which newer versions have removed"
  help    = "require provider version `< 2.0`, or require `>= 2.0` and delete the argument; to load a file, set `config_path` or `KUBE_CONFIG_PATH`"

  release ">= 2.0.0" {
    effect = "this argument does not exist"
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
  summary     = "Warns of a kubernetes provider that relies on the default location of its configuration file."
  on          = ["provider kubernetes"]
  lacks       = ["config_path", "config_paths", "host", "load_config_file"]
  also_allows = "< 2.0.0"
  problem     = "this `kubernetes` provider sets neither a host nor a configuration file"
  help        = "set `config_path` or `KUBE_CONFIG_PATH`, or require provider version `< 2.0`"

  release ">= 2.0.0" {
    effect = "the provider reads neither `KUBECONFIG` nor `~/.kube/config`"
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
  summary = "Warns of a provider that is pinned to versions with no build for Apple silicon."
  on = [
    "uses archive", "uses azuread", "uses digitalocean", "uses dns", "uses external", "uses http",
    "uses local", "uses null", "uses random", "uses time", "uses tls",
  ]
  pinned  = true
  once    = true
  problem = "the `{name}` provider is pinned to a version that does not run on Apple silicon"
  help    = "run Terraform on an amd64 machine, or allow a newer provider version. `--providers latest` does that for aws and the utility providers"

  release "< 2.1.0" {
    provider = "archive"
    effect   = "there is no `darwin_arm64` build"
    source   = "https://github.com/hashicorp/terraform-provider-archive/blob/HEAD/CHANGELOG.md"
  }

  release "< 1.4.0" {
    provider = "azuread"
    effect   = "there is no `darwin_arm64` build"
    source   = "https://github.com/hashicorp/terraform-provider-azuread/blob/HEAD/CHANGELOG.md"
  }

  release "< 2.6.0" {
    provider = "digitalocean"
    effect   = "there is no `darwin_arm64` build"
    source   = "https://github.com/digitalocean/terraform-provider-digitalocean/blob/HEAD/CHANGELOG.md"
  }

  release "< 3.1.0" {
    provider = "dns"
    effect   = "there is no `darwin_arm64` build"
    source   = "https://github.com/hashicorp/terraform-provider-dns/blob/HEAD/CHANGELOG.md"
  }

  release "< 2.1.0" {
    provider = "external"
    effect   = "there is no `darwin_arm64` build"
    source   = "https://github.com/hashicorp/terraform-provider-external/blob/HEAD/CHANGELOG.md"
  }

  release "< 2.1.0" {
    provider = "http"
    effect   = "there is no `darwin_arm64` build"
    source   = "https://github.com/hashicorp/terraform-provider-http/blob/HEAD/CHANGELOG.md"
  }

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
