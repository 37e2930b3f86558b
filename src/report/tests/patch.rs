//! `git apply` of the diff gives what a write gives.

use std::fs;

use crate::WriteOptions;
use crate::report::diff::{self, Headers};
use crate::write::tests::PlannedTree;

/// Applies the diff in `folder` of one tree that `plan` has filled, and writes another.
fn assert_same_as_write(folder: &str, headers: Headers<'_>, plan: impl Fn(&mut PlannedTree)) {
    let (mut patched, mut written) = (PlannedTree::new(), PlannedTree::new());
    plan(&mut patched);
    plan(&mut written);
    written.migration.write(&WriteOptions::default()).unwrap();

    let base = patched.path(folder);
    for change in &mut patched.migration.changes {
        for path in [Some(&mut change.path), change.renamed_from.as_mut()].into_iter().flatten() {
            *path = path.strip_prefix(&base).unwrap().to_owned();
        }
    }
    patched.git(&["init", "-q"]);
    let file = patched.path(".git/migration.diff");
    fs::write(&file, diff::patch(&patched.migration, headers).flatten().collect::<Vec<u8>>()).unwrap();
    patched.git(&["-C", folder, "apply", file.to_str().unwrap()]);
    assert_eq!(patched.contents(), written.contents());
}

fn every_kind_of_change(tree: &mut PlannedTree) {
    let texts: [(&[u8], &[u8]); 8] = [
        (b"a\nb", b"a\nc"),
        (b"a\nb", b"a\nb\n"),
        (b"a\nb", b"c\nb"),
        (b"a\r\nb\r\nc\n", b"a\r\nB\r\nc\n"),
        (b"a\rb\nc\r", b"a\rB\nc\r"),
        (b"\xef\xbb\xbf# caf\xe9\na\n", b"\xef\xbb\xbf# caf\xe9\nb\n"),
        (b"", b"a\n"),
        (b"-- a\n++ b\n", b"++ b\n@@ c\n"),
    ];
    for (number, (before, after)) in texts.into_iter().enumerate() {
        tree.plan(format!("infra/{number}.tf"), Some(before), Some(after));
    }
    tree.plan("infra/new folder/new.tf", None, Some(b"a\n"));
    tree.plan("infra/removed.tf", Some(b"a\nb"), None);
    tree.rename("infra/edited json.tf", "infra/edited json.tf.json", b"{ }\n");
    tree.rename("infra/json.tf", "infra/json.tf.json", b"{}\n");
    tree.edit("infra/my módulo 日本.tf");
    if cfg!(unix) {
        tree.edit("infra/\"quote\" back\\slash\ttab\nline\x1b.tf");
    }
    #[cfg(target_os = "linux")]
    {
        let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xe9.tf");
        tree.plan(std::path::Path::new("infra").join(name), Some(b"a\n"), Some(b"b\n"));
    }
}

#[test]
fn at_the_top_of_a_repository() {
    assert_same_as_write("", Headers::Git, every_kind_of_change);
}

#[test]
fn below_the_top_of_a_repository() {
    assert_same_as_write("infra", Headers::Plain("infra".as_ref()), every_kind_of_change);
}

#[test]
fn a_new_file_takes_the_name_that_a_rename_frees() {
    for (folder, headers) in [("", Headers::Git), ("infra", Headers::Plain("infra".as_ref()))] {
        assert_same_as_write(folder, headers, |tree| {
            tree.plan("infra/versions.tf", None, Some(b"stamp\n"));
            tree.rename("infra/versions.tf", "infra/versions.tf.json", b"{}\n");
        });
    }
}

#[test]
fn random_edits() {
    assert_same_as_write("", Headers::Git, |tree| {
        let mut random = fastrand::Rng::with_seed(7);
        let pieces: [&[u8]; 7] = [b"a\n", b"b\n", b"}\n", b"\n", b"c\r\n", b"\r", b"\xff"];
        for number in 0..200 {
            let before: Vec<&[u8]> = (0..random.usize(1..80)).map(|_| pieces[random.usize(..7)]).collect();
            let mut after = before.clone();
            for _ in 0..random.usize(1..6) {
                let start = random.usize(..=after.len());
                let end = after.len().min(start + random.usize(..3));
                after.splice(start..end, (0..random.usize(..3)).map(|_| pieces[random.usize(..7)]));
            }
            if before.concat() != after.concat() {
                tree.plan(format!("{number}.tf"), Some(&before.concat()), Some(&after.concat()));
            }
        }
    });
}
