//! The triggers that destroy-time provisioners now read.

use super::*;

const AROUND: &str = r#"
variable "token" {
  default = "hunter2"
}
variable "zones" {
  type    = list(string)
  default = ["a", "b", 3]
}
locals {
  sizes = { small = 1, large = 10, hash = md5("x") }
  loop  = local.loop
}
resource "random_id" "_1st" {
  count = 2
}
resource "aws_lb" "main" {}
data "terraform_remote_state" "net" {}
module "child" {
  source = "./child"
  name   = upper(var.zones[0])
}
"#;

const CHILD: &str = "variable \"name\" {}\noutput \"path\" {\n  value = \"${path.module}/${var.name}\"\n}\n";

fn reading(triggers: &str, ignored: &str) -> String {
    format!(
        "resource \"null_resource\" \"hook\" {{\n  count = 2\n  triggers = {triggers}\n  provisioner \"local-exec\" {{\n    \
         when = destroy\n    command = \"leave ${{self.triggers.k}}\"\n  }}\n  lifecycle {{\n    ignore_changes = {ignored}\n  }}\n}}\n"
    )
}

fn tree(hook: &str, attributes: Value) -> Tree {
    let balancer =
        json!({"tags.%": "1", "tags.a.b": "dotted", "rule.#": "1", "rule.0.port": "80", "internal": "true"});
    let files = [("main.tf", AROUND), ("hook.tf", hook), ("child/main.tf", CHILD), ("motd.tpl", "hi ${who}")];
    Tree::with_state(
        &files,
        &[
            ("", "aws_lb.main", with(entry("provider.aws"), balancer)),
            (
                "",
                "data.terraform_remote_state.net",
                with(entry("provider.terraform"), json!({"ids.#": "1", "ids.0": "n"})),
            ),
            ("", "null_resource.hook.1", with(entry("provider.null"), attributes)),
            ("", "random_id.1st.1", with(entry("provider.random"), json!({"hex": "bb"}))),
            ("", "random_id.1st.0", with(entry("provider.random"), json!({"hex": "aa"}))),
        ],
    )
}

fn attributes(tree: &Tree) -> Value {
    tree.state()["modules"][0]["resources"]["null_resource.hook.1"]["primary"]["attributes"].clone()
}

fn with_expression(expression: &str) -> Tree {
    tree(&reading(&format!("{{\n    k = {expression}\n  }}"), "[triggers[\"k\"]]"), json!({}))
}

#[test]
fn a_trigger_gets_the_value_of_its_expression() {
    for (expression, value) in [
        ("var.token", SECRET),
        ("0.1 + 0.2", "0.3"),
        ("random_id._1st[count.index].hex", "bb"),
        ("join(\",\", random_id._1st[*].hex)", "aa,bb"),
        ("element(random_id._1st.*.hex, count.index + 1)", "aa"),
        ("\"${aws_lb.main.tags[\"a.b\"]}:${aws_lb.main.rule[0].port + 1}\"", "dotted:81"),
        ("aws_lb.main.internal == true", "true"),
        ("data.terraform_remote_state.net.outputs.ids[0]", "n"),
        ("module.child.path", "child/A"),
        ("format(\"%s-%03d\", terraform.workspace, lookup(local.sizes, \"large\"))", "default-010"),
        ("floor(local.sizes.large / 4) > 1 ? substr(\"abcd\", -3, 2) : local.sizes.hash", "bc"),
        ("jsonencode({ for at, zone in var.zones : zone => at if at > 0 })", r#"{"3":2,"b":1}"#),
        ("templatefile(\"${path.module}/motd.tpl\", { who = coalesce(\"\", \"you\") })", "hi you"),
        ("\"%{for at, it in var.zones}%{if at > 0}+%{else}=%{endif}${it}%{endfor}\"", "=a+b+3"),
        ("title(trimprefix(\"x-a-b_c ${pow(2, parseint(\"11\", 8))}\", \"x-\"))", "A-B_c 512"),
        ("<<-EOT\n      a ${var.zones[1]}\n        c\n    EOT", "a b\n  c\n"),
    ] {
        let tree = with_expression(expression);
        tree.repair(&[]).says("triggers  null_resource.hook gets k");
        let attributes = attributes(&tree);
        assert_eq!([&attributes["triggers.%"], &attributes["triggers.k"]], ["1", value], "{expression}");
    }
}

#[test]
fn other_triggers_are_counted_and_need_not_be_known() {
    let hook = reading("merge(jsondecode(\"{}\"), { k = var.zones[1] })", "all");
    let tree = tree(&hook, json!({"triggers.%": "1", "triggers.own": "x"}));
    tree.repair(&["--var", "zones=[\"y\", \"z\"]"]).says("add your -var flags");
    let expected =
        json!({"id": "1", "password": SECRET, "triggers.%": "2", "triggers.own": "x", "triggers.k": "z"});
    assert_eq!(attributes(&tree), expected);
}

#[test]
fn a_stored_trigger_stays_and_so_does_a_change_that_is_yet_to_be_applied() {
    for (ignored, stored) in [("all", json!({"triggers.%": "1", "triggers.k": ""})), ("[]", json!({}))] {
        let tree = tree(&reading("{ k = var.token }", ignored), stored);
        let before = attributes(&tree);
        tree.repair(&[]).omits("triggers");
        assert_eq!(attributes(&tree), before);
    }
}

#[test]
fn a_value_that_cannot_be_worked_out_stops_everything() {
    for (expression, cause) in [
        ("local.sizes.hash", "does not evaluate this call to `md5`"),
        ("local.loop", "depends on itself"),
        ("local.sizes[var.token]", "not there"),
        ("var.token + 1", "needs a number"),
        ("format(\"%99999999999d\", 1)", "too large"),
    ] {
        with_expression(expression)
            .leaves(&[], 1)
            .says("null_resource.hook needs the trigger `k`")
            .says(cause);
    }
}

#[test]
fn a_version_4_state_gets_its_triggers_too() {
    let instance =
        |index, triggers| json!({"index_key": index, "attributes": {"id": "1", "triggers": triggers}});
    let modern = |serial, first, second| {
        let instances = [instance(0, first), instance(1, second)];
        let hook = json!({"mode": "managed", "type": "null_resource", "name": "hook", "provider": "provider.null", "instances": instances});
        json!({"version": 4, "serial": serial, "resources": [hook]})
    };
    let stored = modern(1, Value::Null, json!({"own": "x"})).to_string();
    let tree = Tree::new(&[("main.tf", &reading("{ k = count.index }", "all")), (FILE, &stored)]);
    tree.repair(&[]).says("-/null hashicorp/null");
    assert_eq!(tree.state(), modern(2, json!({"k": "0"}), json!({"own": "x", "k": "1"})));
}
