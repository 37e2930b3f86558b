//! The source and the version constraint that a migrated root gets for each provider.

use super::{Run, Tree};

/// Migrates a 0.11 root that uses `provider`, and returns the run and the new `versions.tf`.
fn migrate(provider: &str, pin: &str, installed: &str, flags: &[&str]) -> (Run, String) {
    let version = if pin.is_empty() { String::new() } else { format!("  version = \"{pin}\"\n") };
    let code = format!("provider \"{provider}\" {{\n  token = \"a\"\n{version}}}\n");
    let tree = Tree::new(&[("main.tf", &code)]);
    if !installed.is_empty() {
        tree.put(format!(".terraform/plugins/linux_amd64/terraform-provider-{provider}_v{installed}_x4"), "");
    }
    let run = tree.tflift(&[&["--write", "--allow-dirty", "--from", "0.11"], flags].concat());
    (run, tree.text("versions.tf"))
}

#[track_caller]
fn pins(provider: &str, pin: &str, installed: &str, flags: &[&str], expected: &str) -> Run {
    let (run, versions) = migrate(provider, pin, installed, flags);
    assert!(versions.contains(&format!(" version = \"{expected}\"")), "{versions}");
    run.exits(0)
}

#[test]
fn opentofu_gets_versions_that_its_registry_has() {
    let opentofu = ["--target", "opentofu"];
    pins("github", "", "", &[], "~> 2.0");
    pins("github", "", "", &opentofu, "~> 4.2").says("OpenTofu's registry has only version 4.2.0 or later");
    pins("gitlab", "~> 2.0", "", &opentofu, "~> 3.0").says("OpenTofu's registry");
    pins("cloudflare", "2.3.0", "", &opentofu, "~> 2.9").says("OpenTofu's registry");
    pins("digitalocean", "", "1.4.0", &opentofu, "~> 1.21").says("the installed version, 1.4.0");
}

#[test]
fn an_installed_version_that_1_x_cannot_load_is_raised() {
    pins("heroku", "", "1.9.0", &[], "~> 2.0").says("1.x needs version 2.0.0 or later");
    pins("consul", "", "1.1.0", &[], "~> 2.5").says("1.x needs version 2.5.0 or later");
    pins("linode", "", "1.2.0", &[], "~> 1.2").says("does not know the first version");
    pins("time", "0.2.0", "", &[], "0.2.0");
}

#[test]
fn a_provider_at_0_x_is_held_to_its_minor_versions() {
    pins("tfe", "", "0.11.0", &[], ">= 0.9, < 0.12");
    pins("tfe", "", "", &[], ">= 0.9, < 0.24").says("cannot tell which version");
    pins("fastly", "~> 0.10", "", &[], "~> 0.10, < 0.27");
    pins("matchbox", "0.2.3", "", &[], "~> 0.4, < 0.5");
}

#[test]
fn a_provider_needs_a_known_source() {
    let (run, versions) = migrate("sops", "", "", &[]);
    run.exits(0);
    assert!(versions.contains("source = \"carlpett/sops\""), "{versions}");
    migrate("inhouse", "~> 1.0", "", &[]).0.exits(1).says("where to install the provider `inhouse`");
    migrate("mysql", "", "", &[]).0.exits(0);
    migrate("mysql", "", "", &["--target", "opentofu"]).0.exits(1);
}
