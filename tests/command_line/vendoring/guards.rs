//! Downloads and folders that must be refused.

use super::*;

#[test]
fn a_folder_that_no_commit_would_hold_is_refused() {
    let estate = Estate::calling_pool();
    estate.publish("pool", "v1");
    estate.own.put(".gitignore", "vendor/\n/other/pool-*\n");
    std::os::unix::fs::symlink(&estate.host.top, estate.own.path("linked")).unwrap();
    let before = estate.snapshot();
    for (folder, reason) in [
        ("vendor", "git ignores this folder"),
        ("a/vendor/b", "git ignores this folder"),
        ("other", "git ignores this folder"),
        ("linked/copies", "not part of the git repository"),
        (estate.host.top.to_str().unwrap(), "not part of the git repository"),
        (".terraform/copies", "manages this folder"),
        ("main.tf/copies", "needs a folder"),
    ] {
        estate.tflift(&["--write", "--vendor", folder]).exits(2).says(reason);
        assert_eq!(estate.snapshot(), before, "{folder}");
    }
}

#[test]
fn copied_files_that_git_would_not_commit_are_named() {
    for tree in ["own", "host"] {
        let estate = Estate::calling_pool();
        estate.host.put("pool.git/code.zip", "code");
        if tree == "own" {
            estate.own.put(".gitignore", "*.zip\n");
        } else {
            estate.host.put("pool.git/.gitignore", "*.zip\n");
        }
        estate.publish("pool", "v1");
        estate.write().exits(0).says("such as code.zip").says("git add --force vendor/pool-v1");
    }
}

#[test]
fn links_that_lead_outside_are_left_out() {
    let estate = Estate::calling_pool();
    estate.link("pool.git/absolute", estate.own.path("main.tf").to_str().unwrap());
    estate.link("pool.git/up", "../..");
    estate.link("pool.git/loop", "loop");
    estate.link("pool.git/here", ".");
    estate.link("pool.git/through", "here/..");
    estate.publish("pool", "v1");
    estate.write().exits(0).says("lacks the link `absolute` and 3 more");
    let links: Vec<_> =
        estate.snapshot().into_iter().filter(|(_, file)| file.1.is_some()).map(|it| it.0).collect();
    assert_eq!(links, [PathBuf::from("vendor/pool-v1/here")]);
}

#[test]
fn a_module_whose_code_lies_outside_its_download_is_not_copied() {
    let calls = call("pool", POOL) + &call("up", "git::https://example.com/pool.git//../..?ref=v1");
    let estate = Estate::new(&[("main.tf", &calls)]);
    estate.host.put("pool.git/main.tf", LEGACY);
    estate.link("pool.git/more.tf", "../../main.tf");
    estate.publish("pool", "v1");
    estate.write().exits(1).says("`more.tf` is a link that leads outside").says("`../..` leads outside");
    assert!(estate.copies().is_empty());
}

#[test]
fn a_download_cannot_reach_the_files_of_the_user() {
    let estate = Estate::calling_pool();
    let template = "provider \"template\" {\n  version = \"~> 1.0\"\n}\n\ndata \"template_file\" \"a\" {\n  template = \"${file(\"${path.module}/../../own.tpl\")}\"\n}\n";
    let local_git = format!("git::file://{}", estate.own.top.display());
    estate.host.put("pool.git/more.tf", call("up", "../..") + &call("git", &local_git) + template);
    estate.host.put("pool.git/.tflift-journal-0000000000000000", "{}");
    estate.own.put("own.tpl", "${7 / 2}\n");
    estate.publish("pool", "v1");
    estate.write().exits(1).says("leads outside the download").says("may not fetch code from this computer");
    assert_eq!(estate.own.text("own.tpl"), "${7 / 2}\n");
    assert_eq!(estate.copies(), ["pool-v1"]);
    assert!(!estate.own.path("vendor/pool-v1/.tflift-journal-0000000000000000").exists());
}

#[test]
fn an_archive_cannot_write_outside_its_folder() {
    let tar_of = |entries: &[(&str, Option<&str>)]| {
        let mut tar = tar::Builder::new(Vec::new());
        for (name, target) in entries {
            let mut header = tar::Header::new_old();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_mode(0o644);
            header.set_size(0);
            if let Some(target) = target {
                header.set_entry_type(tar::EntryType::Symlink);
                header.set_link_name(target).unwrap();
            }
            header.set_cksum();
            tar.append(&header, &[][..]).unwrap();
        }
        tar.into_inner().unwrap()
    };
    let elsewhere = Tree::new(&[]);
    let absolute = elsewhere.path("planted");
    for entries in [
        &[("main.tf", None), ("../../planted", None)][..],
        &[("main.tf", None), (absolute.to_str().unwrap(), None)],
        &[("main.tf", None), ("up", Some("../..")), ("up/planted", None)],
    ] {
        let estate = Estate::new(&[("main.tf", &call("a", "./a.tar"))]);
        estate.own.put("a.tar", tar_of(entries));
        estate.write().exits(1).says("leads outside the download");
        assert!(estate.copies().is_empty() && !absolute.exists());
    }
}

#[test]
fn a_record_cannot_name_a_folder_outside_the_downloads() {
    let estate = Estate::new(&[("main.tf", &call("pool", "acme/pool/aws"))]);
    estate.host.put("main.tf", LEGACY);
    let mut record = estate.download(".", "1.pool;acme/pool/aws.1.0.0", "acme/pool/aws", "1.0.0", LEGACY);
    record["Dir"] = estate.host.top.to_str().into();
    estate.record(".", &[record]);
    estate.write().exits(1);
    assert!(estate.copies().is_empty());
}

#[test]
fn a_download_over_the_size_limit_is_refused() {
    let estate = Estate::calling_pool();
    let record = estate.download(".", &format!("1.pool;{POOL}"), POOL, "", LEGACY);
    let large = fs::File::create(estate.own.path(record["Dir"].as_str().unwrap()).join("large")).unwrap();
    large.set_len(100 << 20).unwrap();
    estate.record(".", &[record]);
    estate.write().exits(1).says("limit of 100 MiB");
    assert!(estate.copies().is_empty());
}
