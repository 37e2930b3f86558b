//! Where the code comes from, and what is reported without `--vendor`.

use std::io::Write;

use super::*;

fn marked(mark: &str) -> String {
    format!("# {mark}\n{LEGACY}")
}

fn registry_call(name: &str, version: &str) -> String {
    call(name, "acme/pool/aws").replace("  a ", &format!("  version = \"{version}\"\n  a "))
}

#[test]
fn the_download_with_the_key_of_the_call_wins_over_git_and_over_stale_records() {
    let source = "git::https://example.com/pool.git?ref=master";
    let estate = Estate::new(&[("main.tf", &call("pool", source))]);
    estate.host.put("pool.git/main.tf", marked("tip"));
    estate.publish("pool", "v1");
    let stale = estate.download(".", &format!("1.old;{source}"), source, "", &marked("stale"));
    let applied = estate.download(".", &format!("1.pool;{source}"), source, "", &marked("applied"));
    estate.record(".", &[stale, applied]);
    assert!(!estate.write().exits(0).stderr.contains("remote-modules"));
    assert!(estate.own.text("vendor/pool-master/main.tf").starts_with("# applied"));
}

#[test]
fn a_registry_call_gets_the_newest_installed_version_that_fits() {
    let estate = Estate::new(&[("main.tf", &registry_call("pool", "~> 1.2"))]);
    let download = |version: &str| {
        estate.download(".", &format!("1.pool;acme/pool/aws.{version}"), "acme/pool/aws", version, LEGACY)
    };
    estate.record(".", &["1.9.0", "1.10.0", "2.0.0"].map(download));
    estate.write().exits(0);
    assert_eq!(estate.copies(), ["pool-1.10.0"]);
    assert!(!estate.own.text("main.tf").contains("version ="));
}

#[test]
fn a_registry_module_that_is_missing_gets_the_command_and_is_copied_once_that_has_run() {
    let child = registry_call("pool", "1.0.0") + "variable \"a\" {}\n";
    let estate = Estate::new(&[("my root/main.tf", &call("app", "../app")), ("app/main.tf", &child)]);
    estate.write().exits(1).says("`cd 'my root' && terraform get`");

    let record =
        estate.download("my root", "app.pool", "registry.terraform.io/acme/pool/aws", "1.0.0", LEGACY);
    estate.record("my root", &[record]);
    estate.write().exits(0);
    assert_eq!(estate.copies(), ["pool-1.0.0"]);
    let text = estate.own.text("app/main.tf");
    assert!(!text.contains("TFLIFT-TODO") && !text.contains("version ="), "{text}");
}

#[test]
fn roots_that_applied_different_code_for_one_call_need_a_person() {
    let source = "git::https://example.com/pool.git";
    let root = call("app", "../app");
    let app = call("pool", source) + "variable \"a\" {}\n";
    let estate = Estate::new(&[("a/main.tf", &root), ("b/main.tf", &root), ("app/main.tf", &app)]);
    for root in ["a", "b"] {
        let record = estate.download(root, &format!("1.app;../app|pool;{source}"), source, "", &marked(root));
        estate.record(root, &[record]);
    }
    estate.write().exits(1).says("have downloaded different code");
}

#[test]
fn a_failure_of_git_is_reported_without_the_password() {
    let estate =
        Estate::new(&[("main.tf", &call("pool", "git::https://me:hunter2@example.com/pool.git?ref=v1"))]);
    assert!(
        !estate
            .write()
            .exits(1)
            .says("git failed")
            .stderr
            .lines()
            .any(|it| it.contains("hunter2") && !it.contains("source = "))
    );
    assert_eq!(estate.own.text("main.tf").matches("hunter2").count(), 1);
}

#[test]
fn local_archives_and_relative_git_sources_are_unpacked() {
    let calls = call("a", "./a.tar.gz//inner") + &call("b", "./b.zip") + &call("c", "git::./.c?ref=v1");
    let estate = Estate::new(&[("main.tf", &calls)]);

    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    let mut header = tar::Header::new_gnu();
    header.set_size(LEGACY.len() as u64);
    header.set_mode(0o644);
    tar.append_data(&mut header, "./inner/main.tf", LEGACY.as_bytes()).unwrap();
    estate.own.put("a.tar.gz", tar.into_inner().unwrap().finish().unwrap());

    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("main.tf", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(LEGACY.as_bytes()).unwrap();
    estate.own.put("b.zip", zip.finish().unwrap().into_inner());

    estate.host.put("c.git/main.tf", LEGACY);
    estate.publish("c", "v1");
    estate.own.git(&["clone", "-q", "--bare", estate.host.path("c.git").to_str().unwrap(), ".c"]);

    estate.tflift(&[]).exits(1).says("from a relative path").says("3 to do by hand");
    estate.write().exits(0);
    for module in ["a/inner", "b", "c-v1"] {
        assert!(estate.own.text("main.tf").contains(&format!("\"./vendor/{module}\"")));
        assert!(estate.own.text(&format!("vendor/{module}/main.tf")).contains("type = string"));
    }
}

#[test]
fn without_the_option_nothing_is_fetched_and_a_0_11_download_is_manual() {
    let estate = Estate::calling_pool();
    estate.publish("pool", "v1");
    let trace = estate.host.path("trace");
    run(estate.command(&[]).env("GIT_TRACE", &trace)).exits(0).says("may still be 0.11 code");
    let commands = std::fs::read_to_string(trace).unwrap_or_default();
    assert!(!commands.contains("pool"), "{commands}");

    estate.record(".", &[estate.download(".", &format!("1.pool;{POOL}"), POOL, "", LEGACY)]);
    estate.tflift(&["--write"]).exits(1).says("manual[remote-modules]").says("--vendor");
    estate.write().exits(0);
    assert!(!estate.own.text("main.tf").contains("TFLIFT-TODO"));
    assert!(estate.own.text("vendor/pool-v1/main.tf").contains("type = string"));
}

#[test]
fn a_bare_bool_or_number_for_a_module_that_cannot_be_read_is_reported() {
    let code = format!(
        "variable \"on\" {{\n  default = true\n}}\n\nmodule \"pool\" {{\n  source = \"{POOL}\"\n  name = \"a\"\n  \
         size = 3\n  on = \"${{var.on}}\"\n\n  tags {{\n    Public = true\n  }}\n}}\n"
    );
    Estate::new(&[("main.tf", &code)]).tflift(&[]).exits(0).says("`on`, `size`, `tags` of `module.pool`");
}
