# Facts about resource and data source types that their provider's schema does not give. Each type has one block,
# in alphabetical order, and every field is optional.
#
# json_argument    An argument that the provider compares as JSON, so that `heredocs` need not keep its whitespace.
# never_empty      An attribute that the provider always sets, so that `empty-coalesce` adds no `try` around it.
# file_argument    An argument that names a file to read or write. `stored-code` checks if the migration changes it.
# folder_argument  An argument that names a folder whose files are all read. `stored-code` checks each of them.
# output_argument  An argument that names a file which the data source writes. `plan-timestamps` keeps that name unique.
# file_content     The attribute of the data source that holds the text of `file_argument`. `templates` follows it.
# number_in_id     A number attribute that `id` holds as a string, in a type that exists only in the state. The
#                  provider rounds the large numbers of such a type, so `large-integers` reads `id` instead.
# host             The address that the provider gave to provisioners in 0.11. `connection-hosts` writes it as `host`.
# likely_host      Used in place of `host` if the provider chose among several addresses, or also supplied a user or
#                  a password. The rewrite is then reported for review.

type "alicloud_instance" { likely_host = "self.public_ip" }

type "archive_file" {
  folder_argument = "source_dir"
  file_argument   = "source_file"
  output_argument = "output_path"
}

type "aws_availability_zones" { never_empty = "names" }
type "aws_caller_identity" { never_empty = "account_id" }
type "aws_elb" { never_empty = "dns_name" }
type "aws_iam_policy" { json_argument = "policy" }
type "aws_iam_role" { json_argument = "assume_role_policy" }
type "aws_iam_role_policy" { json_argument = "policy" }
type "aws_iam_user_policy" { json_argument = "policy" }
type "aws_instance" { host = "coalesce(self.public_ip, self.private_ip)" }
type "aws_kms_key" { json_argument = "policy" }
type "aws_lb" { never_empty = "dns_name" }
type "aws_region" { never_empty = "name" }
type "aws_s3_bucket" { json_argument = "policy" }
type "aws_s3_bucket_policy" { json_argument = "policy" }
type "aws_sns_topic_policy" { json_argument = "policy" }
type "aws_spot_instance_request" { host = "coalesce(self.public_ip, self.private_ip)" }
type "aws_sqs_queue" { json_argument = "policy" }
type "aws_sqs_queue_policy" { json_argument = "policy" }
type "azure_instance" { likely_host = "self.vip_address" }
type "brightbox_server" { likely_host = "coalesce(self.public_hostname, self.ipv6_hostname, self.fqdn)" }
type "cloudscale_server" { likely_host = "self.public_ipv4_address" }
type "cloudstack_instance" { likely_host = "self.ip_address" }
type "digitalocean_droplet" { host = "self.ipv4_address" }
type "exoscale_compute" { likely_host = "self.ip_address" }
type "flexibleengine_compute_bms_server_v2" { likely_host = "coalesce(self.access_ip_v4, self.access_ip_v6)" }
type "flexibleengine_compute_instance_v2" { likely_host = "coalesce(self.access_ip_v4, self.access_ip_v6)" }
type "google_storage_bucket_object" { file_argument = "source" }
type "hcloud_server" { host = "self.ipv4_address" }
type "huaweicloud_compute_instance_v2" { likely_host = "coalesce(self.access_ip_v4, self.access_ip_v6)" }
type "ibm_compute_vm_instance" { likely_host = "coalesce(self.ipv4_address, self.ipv4_address_private)" }
type "libvirt_domain" { likely_host = "self.network_interface[0].addresses[0]" }
type "linode_instance" { likely_host = "self.ip_address" }

type "local_file" {
  file_argument = "filename"
  file_content  = "content"
}

type "oneandone_baremetal_server" { likely_host = "self.ips[0].ip" }
type "oneandone_server" { likely_host = "self.ips[0].ip" }
type "openstack_compute_instance_v2" { host = "coalesce(self.access_ip_v4, self.access_ip_v6)" }
type "opentelekomcloud_compute_bms_server_v2" { likely_host = "coalesce(self.access_ip_v4, self.access_ip_v6)" }
type "opentelekomcloud_compute_instance_v2" { likely_host = "coalesce(self.access_ip_v4, self.access_ip_v6)" }
type "packet_device" { host = "self.access_public_ipv4" }
type "profitbricks_server" { likely_host = "self.primary_ip" }
type "random_integer" { number_in_id = "result" }
type "scaleway_instance_server" { likely_host = "self.public_ip" }
type "scaleway_server" { likely_host = "self.public_ip" }
type "softlayer_virtual_guest" { likely_host = "coalesce(self.ipv4_address, self.ipv4_address_private)" }
type "telefonicaopencloud_compute_bms_server_v2" { likely_host = "coalesce(self.access_ip_v4, self.access_ip_v6)" }
type "telefonicaopencloud_compute_instance_v2" { likely_host = "coalesce(self.access_ip_v4, self.access_ip_v6)" }
type "template_cloudinit_config" { never_empty = "rendered" }
type "template_dir" { folder_argument = "source_dir" }
type "triton_machine" { likely_host = "self.primaryip" }
type "vsphere_virtual_machine" { likely_host = "self.default_ip_address" }
type "yandex_compute_instance" { likely_host = "coalesce(self.network_interface[0].nat_ip_address, self.network_interface[0].ip_address)" }
