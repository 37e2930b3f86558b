//! Renamed resources, modules and outputs, and data sources that are gone.

use super::*;

fn null() -> Value {
    entry("provider.null")
}

#[test]
fn keys_paths_providers_and_dependencies_follow_a_new_name() {
    let root = "resource \"null_resource\" \"_443\" {}\nresource \"null_resource\" \"last\" {}\n\
                data \"null_data_source\" \"_1st\" {}\nmodule \"_3tier\" {\n  source = \"./tier\"\n}\n";
    let tier = "provider \"null\" {}\nmodule \"_2nd\" {\n  source = \"../leaf\"\n}\n";
    let files = [
        ("main.tf", root),
        ("tier/main.tf", tier),
        ("leaf/main.tf", "resource \"null_resource\" \"a\" {}\n"),
    ];
    let old =
        ["data.null_data_source.1st", "local.x", "module.3tier", "null_resource.443.*", "null_resource.4430"];
    let tree = Tree::with_state(
        &files,
        &[
            ("", "data.null_data_source.1st", null()),
            ("", "null_resource.443.0", null()),
            ("", "null_resource.443.1", null()),
            ("", "null_resource.last", depending(null(), &old)),
            ("3tier.2nd", "null_resource.a", entry("module.3tier.provider.null")),
        ],
    );
    tree.repair(&[]);
    let new = [
        "data.null_data_source._1st",
        "local.x",
        "module._3tier",
        "null_resource._443.*",
        "null_resource.4430",
    ];
    tree.holds(&[
        ("", "data.null_data_source._1st", null()),
        ("", "null_resource._443.0", null()),
        ("", "null_resource._443.1", null()),
        ("", "null_resource.last", depending(null(), &new)),
        ("_3tier._2nd", "null_resource.a", entry("module._3tier.provider.null")),
    ]);
}

const TWO: (&str, &str) =
    ("main.tf", "resource \"null_resource\" \"_1st\" {}\nresource \"null_resource\" \"_1st_2\" {}\n");

#[test]
fn a_name_that_was_taken_is_passed_over() {
    let tree =
        Tree::with_state(&[TWO], &[("", "null_resource.1st", null()), ("", "null_resource._1st", null())]);
    tree.repair(&[]);
    tree.holds(&[("", "null_resource._1st_2", null()), ("", "null_resource._1st", null())]);
}

#[test]
fn two_names_that_fit_change_nothing() {
    let tree = Tree::with_state(&[TWO], &[("", "null_resource.1st", null())]);
    tree.leaves(&[], 1).says("null_resource.1st could now be null_resource._1st or null_resource._1st_2");
}

#[test]
fn a_module_that_is_gone_still_gets_a_name_that_1x_can_read() {
    let tree = Tree::with_state(&[TWO], &[("1a", "null_resource.a", null()), ("2b", "", Value::Null)]);
    tree.repair(&[]).says("will destroy module._1a.null_resource.a");
    tree.holds(&[("_1a", "null_resource.a", null()), ("_2b", "", Value::Null)]);
}

#[test]
fn a_name_in_a_module_that_is_not_downloaded_cannot_be_told() {
    let root = ("main.tf", "module \"vpc\" {\n  source = \"acme/vpc/aws\"\n}\n");
    Tree::with_state(&[root], &[("vpc", "null_resource.a", null())]).leaves(&[], 0).omits("destroy");

    let tree = Tree::with_state(&[root], &[("vpc", "null_resource.1st", null())]);
    tree.leaves(&[], 1).says("terraform get");
    let manifest =
        r#"{"Modules": [{"Source": "registry.terraform.io/acme/vpc/aws", "Dir": ".terraform/modules/vpc"}]}"#;
    tree.put(".terraform/modules/modules.json", manifest);
    tree.put(".terraform/modules/vpc/main.tf", "resource \"null_resource\" \"1st\" {}\n");
    tree.leaves(&[], 1).says("terraform get");
    tree.put(".terraform/modules/vpc/main.tf", "resource \"null_resource\" \"_1st\" {}\n");
    tree.repair(&[]);
    tree.holds(&[("vpc", "null_resource._1st", null())]);
}

#[test]
fn a_root_output_gets_its_new_name_for_the_roots_that_read_it() {
    let mut stored = state(&[]);
    stored["modules"][0]["outputs"] = json!({"db url": {"type": "string", "value": SECRET}});
    let tree = Tree::new(&[("main.tf", "output \"db_url\" {\n  value = 1\n}\n"), (FILE, &text_of(&stored))]);
    tree.repair(&[]);
    assert_eq!(tree.text(FILE), text_of(&stored).replace("db url", "db_url"));
}

#[test]
fn a_template_that_became_a_function_call_goes_and_its_provider_with_it() {
    let template = || entry("provider.template");
    let entries = [
        ("", "data.template_file.a.0", template()),
        ("", "data.template_file.a.1", template()),
        ("", "null_resource.b", depending(null(), &["data.template_file.a.*", "local.c"])),
    ];
    let code = "resource \"null_resource\" \"b\" {}\n";
    let kept = format!("{code}data \"template_file\" \"a\" {{}}\n");
    Tree::with_state(&[("main.tf", &kept)], &entries).leaves(&[], 0).says("-/template hashicorp/template");

    let tree = Tree::with_state(&[("main.tf", code)], &entries);
    tree.repair(&[]).says("drop      data.template_file.a").omits("-/template");
    tree.holds(&[("", "null_resource.b", depending(null(), &["local.c"]))]);
}
