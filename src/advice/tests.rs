//! Runs the example and the look-alike of each advisory, and tests the version conditions.

use std::fs;

use super::catalog::{ADVISORIES, FILE};
use crate::{Dialect, Finding, Level, Migration, Options, Target};

const GOOGLE: &str = "google-service-attachment-target";
const TANZU: &str = "tanzu-cluster-import";

fn plan(files: &[(&str, &str)], options: Options) -> Migration {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), text).unwrap();
    }
    let migration = Migration::plan(
        &[folder.path()],
        &Options { from: options.from.or(Some(Dialect::Modern)), ..options },
    )
    .unwrap();
    assert!(migration.failures.is_empty(), "{:?}", migration.failures);
    migration
}

fn findings(name: &str, files: &[(&str, &str)], options: Options) -> Vec<Finding> {
    plan(files, options).findings.into_iter().filter(|finding| finding.name == name).collect()
}

fn fires(name: &str, files: &[(&str, &str)]) -> bool {
    !findings(name, files, Options::default()).is_empty()
}

fn example(name: &str) -> &'static str {
    FILE.items().find(|block| block.label(0) == name).unwrap().text_of("example").unwrap()
}

fn requiring(provider: &str, version: &str) -> String {
    format!(
        "terraform {{\n  required_providers {{\n    {provider} = {{ version = \"{version}\" }}\n  }}\n}}\n"
    )
}

#[test]
fn every_block_of_the_file_is_a_whole_advisory() {
    const FIELDS: &str = "summary on sets value value_reads lacks unless read indexed release pinned also_allows \
                          manual once migrated upgraded opentofu terraform problem help note example look_alike";
    assert!(!ADVISORIES.is_empty());
    let names: Vec<_> = ADVISORIES.iter().map(|advisory| advisory.doc.name).collect();
    assert_eq!(names, FILE.items().map(|block| block.label(0)).collect::<Vec<_>>());
    for item in FILE.items().flat_map(|block| block.items()) {
        assert!(FIELDS.split(' ').any(|field| field == item.name()), "unknown field {}", item.name());
    }
}

#[test]
fn each_fires_on_its_example_but_not_on_its_look_alike_or_when_skipped() {
    for (advisory, block) in ADVISORIES.iter().zip(FILE.items()) {
        let name = advisory.doc.name;
        let files = |field| [("empty.tf", "\n"), ("main.tf", block.text_of(field).unwrap())];
        let options = Options {
            from: advisory.migrated.then_some(Dialect::Legacy),
            target: advisory.only_for.unwrap_or_default(),
            ..Options::default()
        };
        let found = findings(name, &files("example"), options.clone());
        assert_eq!(found.len(), 1, "{name}");
        assert_eq!(found[0].level, if advisory.is_manual { Level::Manual } else { Level::Advice });
        assert!(found[0].message.contains("(https://") && !found[0].message.contains("{name}"), "{name}");
        assert!(findings(name, &files("look_alike"), options.clone()).is_empty(), "{name}");
        let skipped = Options { skip: vec![name.to_owned()], ..options };
        assert!(findings(name, &files("example"), skipped).is_empty(), "{name}");
    }
}

#[test]
fn the_constraint_must_allow_an_affected_version() {
    for (name, provider, version, affected) in [
        (TANZU, "tanzu-mission-control", "~> 1.4", true),
        (TANZU, "tanzu-mission-control", "1.4.5", true),
        (TANZU, "tanzu-mission-control", ">= 1.4.6", false),
        (TANZU, "tanzu-mission-control", "~> 1.3.0", false),
        (GOOGLE, "google", "~> 5.30", false),
        (GOOGLE, "google", "6.14.1", false),
        (GOOGLE, "google", "6.15.0", true),
        (GOOGLE, "google", "~> 7.0", true),
    ] {
        let files = [("main.tf", example(name)), ("versions.tf", &requiring(provider, version))];
        assert_eq!(fires(name, &files), affected, "{provider} {version}");
    }
}

#[test]
fn the_message_names_only_the_ranges_that_are_allowed() {
    let files = [("main.tf", example(GOOGLE)), ("versions.tf", &requiring("google", "~> 7.0"))];
    let message = &findings(GOOGLE, &files, Options::default())[0].message;
    assert!(message.contains("google `>= 6.40.0`") && !message.contains("crashes"), "{message}");
}

#[test]
fn the_lock_file_of_a_root_decides_for_its_modules() {
    for (version, affected) in [("1.4.3", true), ("1.4.6", false)] {
        let lock = format!(
            "provider \"example.com/vmware/tanzu-mission-control\" {{\n  version = \"{version}\"\n}}\n"
        );
        let call = "module \"cluster\" {\n  source = \"./cluster\"\n}\n";
        let files = [("main.tf", call), (".terraform.lock.hcl", &lock), ("cluster/main.tf", example(TANZU))];
        assert_eq!(fires(TANZU, &files), affected, "{version}");
    }
}

#[test]
fn the_constraint_or_the_lock_file_picks_the_schema() {
    // `retry_policy` is a block that aws 2 does not have.
    let target = "resource \"aws_cloudwatch_event_target\" \"job\" {\n  retry_policy = {\n    maximum_retry_attempts = 3\n  }\n}\n";
    let call = "module \"job\" {\n  source = \"./job\"\n}\n";
    let lock =
        |version| format!("provider \"example.com/hashicorp/aws\" {{\n  version = \"{version}\"\n}}\n");
    for (path, text, is_current) in [
        ("versions.tf", requiring("aws", "~> 2.70"), false),
        ("versions.tf", requiring("aws", ">= 5.0"), true),
        ("versions.tf", requiring("aws", ">= 2.0"), true),
        (".terraform.lock.hcl", lock("2.70.0"), false),
        (".terraform.lock.hcl", lock("5.1.0"), true),
    ] {
        let marker = "terraform {\n  required_version = \">= 1.0\"\n}\n";
        let files = [("main.tf", call), (path, &text), ("job/main.tf", target), ("job/versions.tf", marker)];
        assert_eq!(!plan(&files, Options::default()).changes.is_empty(), is_current, "{text}");
    }
}

#[test]
fn an_import_without_a_resource_block_counts() {
    let import =
        "import {\n  to = tanzu-mission-control_tanzu_kubernetes_cluster.main\n  id = \"a/b/c\"\n}\n";
    assert!(fires(TANZU, &[("main.tf", import)]));
}

#[test]
fn a_bare_target_is_followed_to_its_source() {
    let around = "resource \"google_compute_forwarding_rule\" \"api\" {\n  count = 1\n}\n\
                  variable \"short\" {\n  default = \"api\"\n}\nvariable \"unknown\" {}\n\
                  locals {\n  short = \"${var.short}-rule\"\n  name = google_compute_forwarding_rule.api[0].name\n}\n";
    for (target, is_bare) in [
        ("var.short", true),
        ("local.short", true),
        ("local.name", true),
        ("google_compute_forwarding_rule.api[0].name", true),
        ("google_compute_forwarding_rule.api[0].id", false),
        ("var.unknown", false),
        ("\"projects/p/regions/r/forwardingRules/${local.name}\"", false),
    ] {
        let attachment = example(GOOGLE).replace("\"api-rule\"", target);
        assert_eq!(fires(GOOGLE, &[("main.tf", &attachment), ("around.tf", around)]), is_bare, "{target}");
    }
}

#[test]
fn a_resource_goes_by_the_provider_that_it_names() {
    let beta = example(GOOGLE).replace("  target", "  provider = google-beta\n  target");
    assert!(!fires(GOOGLE, &[("main.tf", &beta), ("versions.tf", &requiring("google-beta", "~> 5.0"))]));
    assert!(fires(GOOGLE, &[("main.tf", &beta), ("versions.tf", &requiring("google", "~> 5.0"))]));
}

#[test]
fn some_are_said_once_for_a_run_and_only_for_terraform() {
    let name = "s3-backend-dynamodb";
    let files = [("a/main.tf", example(name)), ("b/main.tf", example(name))];
    assert_eq!(findings(name, &files, Options::default()).len(), 1);
    assert!(findings(name, &files, Options { target: Target::OpenTofu, ..Options::default() }).is_empty());
}

#[test]
fn winrm_is_only_reported_for_opentofu() {
    assert!(!fires("winrm-connection", &[("main.tf", example("winrm-connection"))]));
}

#[test]
fn each_provider_without_a_build_for_apple_silicon_is_reported() {
    for (provider, old, new) in [
        ("archive", "~> 1.2", "~> 2.1"),
        ("azuread", "~> 0.3", "~> 1.4"),
        ("digitalocean", "~> 1.3", "~> 2.6"),
        ("dns", "~> 2.1", "~> 3.1"),
        ("external", "~> 1.1", "~> 2.1"),
        ("http", "~> 1.1", "~> 2.1"),
    ] {
        let user = format!("data \"{provider}_any\" \"main\" {{}}\n");
        let is_reported = |pin| {
            fires("apple-silicon-pin", &[("main.tf", &user), ("versions.tf", &requiring(provider, pin))])
        };
        assert!(is_reported(old) && !is_reported(new), "{provider}");
    }
}
