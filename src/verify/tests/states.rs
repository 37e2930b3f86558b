//! Which state is planned against.

use super::Tree;
use crate::verify::configuration::Configuration;
use crate::verify::{Error, state_file};

/// The workspace and the content of the state.
fn find(
    files: &[(&str, &str)],
    given: Option<&str>,
    env: &[(&str, &str)],
) -> Result<(String, String), Error> {
    let tree = Tree::new(files);
    let configuration = Configuration::read(&tree.top, &[]);
    let given = given.map(|name| tree.path(name));
    let stored = state_file::find(&configuration.root(), given.as_deref(), &env.iter().copied().collect())?;
    Ok((stored.workspace, String::from_utf8(stored.state.unwrap_or_default().1).unwrap()))
}

#[test]
fn the_workspace_is_the_one_that_terraform_would_use() {
    let files = [
        ("terraform.tfstate", "default"),
        ("terraform.tfstate.d/blue/terraform.tfstate", "blue"),
        ("terraform.tfstate.d/red/terraform.tfstate", "red"),
        (".terraform/environment", "blue"),
    ];
    let both = |name: &str| (name.to_owned(), name.to_owned());
    assert_eq!(find(&files[..3], None, &[]).unwrap(), both("default"));
    assert_eq!(find(&files, None, &[]).unwrap(), both("blue"));
    assert_eq!(find(&files, None, &[("TF_WORKSPACE", "red")]).unwrap(), both("red"));
    assert_eq!(find(&files, None, &[("TF_DATA_DIR", "elsewhere")]).unwrap(), both("default"));
    assert_eq!(find(&files, Some(files[2].0), &[]).unwrap(), both("red"));
    assert_eq!(find(&files, Some(files[2].0), &[("TF_WORKSPACE", "blue")]).unwrap(), both("red"));
    assert_eq!(find(&files, Some(files[0].0), &[]).unwrap(), both("default"));
    assert!(find(&files, None, &[("TF_WORKSPACE", "../up")]).is_err());
}

#[test]
fn a_local_backend_names_its_own_file() {
    let files = [
        ("main.tf", r#"terraform { backend "local" { path = "written" } }"#),
        ("written", "from the block"),
        ("passed", "from init"),
        (".terraform/terraform.tfstate", r#"{"backend": {"type": "local", "config": {"path": "passed"}}}"#),
    ];
    assert_eq!(find(&files[..3], None, &[]).unwrap().1, "from the block");
    assert_eq!(find(&files, None, &[]).unwrap().1, "from init");
}

#[test]
fn what_holds_no_state_is_not_taken_for_one() {
    let stub = r#"{"version": 3, "backend": {"type": "s3"}, "modules": [{"resources": {}}]}"#;
    let files = [("terraform.tfstate", ""), ("stub", stub)];
    assert_eq!(find(&files, None, &[]).unwrap().1, "");
    let error = |name| find(&files, Some(name), &[]).unwrap_err().to_string();
    assert!(error("terraform.tfstate").contains("is empty"));
    assert!(error("stub").contains("settings of a backend"));
    assert!(error("missing").contains("cannot read"));
}
