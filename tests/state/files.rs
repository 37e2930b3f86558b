//! What is read, what is refused, and what a write keeps.

use super::*;

const CODE: (&str, &str) = ("main.tf", "resource \"random_id\" \"_1st\" {}\n");

fn tree() -> Tree {
    Tree::with_state(&[CODE], &[("", "random_id.1st", entry("provider.random"))])
}

#[test]
fn a_dry_run_lists_the_changes_and_writes_nothing() {
    let tree = tree();
    let before = tree.files();
    tree.run(&["state", FILE, "--config", "."], &[], 0)
        .says("random_id.1st -> random_id._1st")
        .says("--write");
    assert!(tree.files() == before);
}

#[test]
fn every_byte_that_needs_no_change_stays() {
    let text = "{\"later\": [1.50, 1e400, \"\\u003c\"],\r\n\"modules\":[{\"resources\":{\"random_id.1st\":{\"z\":1,\
                \"provider\":\"provider.random\",\"primary\":null}}, \"path\":[\"root\"]}],\"serial\":9,\"version\":3}";
    let tree = Tree::new(&[CODE, (FILE, text)]);
    tree.repair(&[]);
    assert_eq!(tree.text(FILE), text.replace("1st", "_1st"));
}

#[test]
fn a_backup_never_replaces_an_earlier_one() {
    let tree = tree();
    let first = tree.text(FILE);
    tree.put("terraform.tfstate.backup", "Terraform's own");
    tree.repair(&[]).says("terraform.tfstate.tflift.backup");
    let second = first.replace("\"serial\": 7", "\"serial\": 8");
    tree.put(FILE, &second);
    tree.repair(&[]).says("terraform.tfstate.tflift-2.backup");
    let backups =
        ["backup", "tflift.backup", "tflift-2.backup"].map(|end| tree.text(&format!("{FILE}.{end}")));
    assert_eq!(backups, ["Terraform's own".to_owned(), first, second]);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let tree = tree();
    fs::rename(tree.path(FILE), tree.path("real")).unwrap();
    fs::set_permissions(tree.path("real"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", tree.path(FILE)).unwrap();
    tree.repair(&[]);
    assert!(tree.path(FILE).is_symlink() && tree.text("real").contains("_1st"));
    for name in ["real", "real.tflift.backup"] {
        assert_eq!(fs::metadata(tree.path(name)).unwrap().permissions().mode() & 0o777, 0o640);
    }
}

#[test]
fn a_locked_state_is_refused() {
    let tree = tree();
    tree.put(".terraform.tfstate.lock.info", r#"{"Who": "ci@runner", "Created": "2019-05-01T10:00:00Z"}"#);
    tree.leaves(&[], 2).says("locked this state for ci@runner since 2019-05-01");
}

#[test]
fn what_is_no_usable_state_is_refused_with_its_cause() {
    let tree = tree();
    let good = tree.text(FILE);
    let in_module = |module: &str| format!(r#"{{"version": 3, "modules": [{module}]}}"#);
    let in_resources =
        |resources: &str| in_module(&format!(r#"{{"path": ["root"], "resources": {resources}}}"#));
    for (text, cause) in [
        (String::new(), "is empty"),
        (good[..good.len() / 2].to_owned(), "truncated"),
        (format!("{good}{SECRET}"), "not valid JSON"),
        (format!("\u{feff}{good}"), "byte order mark"),
        (format!("[\"{SECRET}\"]"), "not a Terraform state"),
        (r#"{"name": "app", "version": "1.0.0"}"#.to_owned(), "not a Terraform state"),
        (r#"{"version": 3}"#.to_owned(), "not a Terraform state"),
        (good.replace("\"version\": 3", "\"version\": 1"), "terraform refresh"),
        (good.replace("\"version\": 3", "\"version\": 2"), "terraform refresh"),
        (good.replace("\"version\": 3", "\"version\": 5"), "version 5, which is unknown"),
        (in_module(r#"{"path": []}"#), "must start with \"root\""),
        (in_module(r#"{"path": ["root"]}, {"path": ["root"]}"#), "listed twice"),
        (in_resources(&format!("\"{SECRET}\"")), "line 1: `resources` must be an object"),
        (in_resources(&format!("{{\"{SECRET}\": {{}}}}")), "must be TYPE.NAME"),
        (
            in_resources(&format!(r#"{{"a.b": {{"primary": {{"attributes": "{SECRET}"}}}}}}"#)),
            "`attributes` must be",
        ),
    ] {
        tree.put(FILE, text);
        tree.leaves(&[], 2).says(FILE).says(cause);
    }
    tree.put(FILE, b"\xff\xfe{\0}\0");
    tree.leaves(&[], 2).says("UTF-16");
}

#[test]
fn a_state_that_1_x_wrote_and_0_11_pulled_is_refused() {
    let tree = tree();
    let empty = text_of(&state(&[]));
    tree.put(FILE, empty.replace("0.11.14", "1.15.5"));
    tree.leaves(&[], 2).says("version 1.15.5 has already written this state").omits("state push");
    tree.put(FILE, empty);
    tree.leaves(&[], 0).says("nothing to do");
}

#[test]
fn the_copy_that_a_killed_run_left_is_removed() {
    let tree = tree();
    tree.repair(&[]);
    let names = [".tflift.tfstate.aB3dE9", ".tflift.tfstate.inUse1", ".tflift.tfstate.my-notes"];
    names.iter().for_each(|name| tree.put(name, SECRET));
    let in_use = fs::File::open(tree.path(names[1])).unwrap();
    in_use.lock().unwrap();
    tree.run(&["state", FILE, "--config", "."], &[], 0).says("aB3dE9. --write removes it");
    tree.write(&[], 0).says("aB3dE9. It is now removed");
    assert_eq!(names.map(|name| tree.path(name).exists()), [false, true, true]);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_in_place_of_any_file_is_not_opened() {
    let legacy = "terraform {\n  backend \"local\" {}\n}\nmodule \"a\" {\n  source = \"a/b/c\"\n}\n";
    let tree = Tree::new(&[("main.tf", legacy), ("pulled", &text_of(&state(&[])))]);
    fs::create_dir_all(tree.path(".terraform/modules")).unwrap();
    let make_pipes = |names: &[&str]| {
        assert!(Command::new("mkfifo").current_dir(&tree.top).args(names).status().unwrap().success());
    };
    make_pipes(&[FILE, ".terraform.lock.hcl", ".terraform-version", ".tool-versions", "schema.json"]);
    make_pipes(&[".terraform/terraform.tfstate", ".terraform/modules/modules.json"]);
    tree.run(&["--write", "--exit-zero"], &[], 0);
    tree.run(&["state", "pulled", "--config", "."], &[], 0);
    tree.write(&[], 2).says("not a regular file");
    tree.run(&["--schema", "schema.json"], &[], 2).says("not a regular file");
    make_pipes(&[".pulled.lock.info"]);
    tree.run(&["state", "pulled", "--config", "."], &[], 2).says("locked");
    make_pipes(&["tflift.toml"]);
    tree.run(&[], &[], 2).says("not a regular file");
}

#[test]
fn the_record_of_a_backend_is_not_taken_for_a_state() {
    let record = r#"{"version": 3, "backend": {"type": "s3"}, "modules": [{"path": ["root"]}]}"#;
    let tree = Tree::new(&[CODE, (".terraform/terraform.tfstate", record)]);
    tree.run(&["state", ".terraform/terraform.tfstate", "--config", "."], &[], 2).says("state pull");
}

#[test]
fn code_that_is_not_migrated_is_refused() {
    let tree = tree();
    for (code, cause) in [
        ("resource \"random_id\" \"1st\" {}\n", "not migrated yet"),
        ("resource \"null_resource\" \"a\" {\n  triggers {}\n}\n", "not migrated yet"),
        ("provider \"aws\" {\n  alias = \"a-$${var.region}\"\n}\n", "not migrated yet"),
        ("terraform {\n  required_version = \"~> 0.11.0\"\n}\n", "not migrated yet"),
        ("locals {\n  a = \"b\n}\n", "main.tf:2:"),
    ] {
        tree.put("main.tf", code);
        tree.leaves(&[], 2).says(cause);
    }
    fs::remove_file(tree.path("main.tf")).unwrap();
    tree.leaves(&[], 2).says("holds no Terraform configuration");
}

#[test]
fn a_misspelt_variable_is_refused() {
    let tree = Tree::with_state(&[CODE, ("variables.tf", "variable \"region\" {}\n")], &[]);
    tree.leaves(&["--var", "regoin=x"], 2).says("no variable named `regoin`. Did you mean `region`?");
}

#[test]
fn tainted_and_deposed_objects_and_orphans_are_reported_and_left() {
    let mut troubled = entry("provider.random");
    troubled["deposed"] = json!([troubled["primary"]]);
    troubled["primary"]["tainted"] = json!(true);
    let orphan = ("", "random_id.old", entry("provider.random"));
    let tree = Tree::with_state(&[CODE], &[("", "random_id.1st.2", troubled.clone()), orphan.clone()]);
    (tree.repair(&[]))
        .says("the plan will replace these tainted objects: random_id._1st[2]")
        .says("the plan will destroy the deposed objects of: random_id._1st[2]")
        .says("these resources are not in the configuration, so the plan will destroy random_id.old")
        .omits("expect no changes");
    tree.holds(&[("", "random_id._1st.2", troubled), orphan]);
}

#[test]
fn a_version_4_state_is_checked_but_nothing_in_it_is_renamed() {
    let modern = |name: &str| {
        let provider = "provider[\"registry.terraform.io/hashicorp/random\"]";
        let resource = json!({"mode": "managed", "type": "random_id", "name": name, "provider": provider});
        json!({"version": 4, "serial": 1, "resources": [resource]}).to_string()
    };
    Tree::new(&[CODE, (FILE, &modern("_1st"))])
        .leaves(&[], 0)
        .says("nothing to do")
        .omits("replace-provider");
    Tree::new(&[CODE, (FILE, &modern("1st"))])
        .leaves(&[], 1)
        .says("random_id.1st must become random_id._1st");
}
