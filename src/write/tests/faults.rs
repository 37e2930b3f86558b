//! A full disk, a kill and a concurrent edit, at every step of a write.

use std::cell::Cell;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::PlannedTree;
use crate::system::journal_name::is_journal;
use crate::write::disk::Disk;
use crate::write::recovery::recover_on;
use crate::write::{Fault, Written, recover};
use crate::{WriteError, WriteOptions};

type Contents = std::collections::BTreeMap<std::path::PathBuf, Option<Vec<u8>>>;

/// One group with every kind of change, over two folders and a third that is new.
fn estate() -> PlannedTree {
    let mut tree = PlannedTree::new();
    tree.edit("child/main.tf");
    tree.plan("child/provider.tf", Some(b"gone\n"), None);
    tree.edit("root/main.tf");
    tree.plan("root/modules/region/main.tf", None, Some(b"moved\n"));
    tree.rename("root/versions.tf", "root/versions.tf.json", b"{}\n");
    tree.plan("root/versions.tf", None, Some(b"stamp\n"));
    tree
}

/// Runs `action` on a disk that calls `hook` with the number of each step. Also gives their count.
fn stepping<T>(hook: impl Fn(usize) -> io::Result<()>, action: impl FnOnce(&Disk<'_>) -> T) -> (T, usize) {
    let count = Cell::new(0);
    (action(&Disk { before_step: &|| hook(count.replace(count.get() + 1)) }), count.get())
}

fn write(tree: &PlannedTree, hook: impl Fn(usize) -> io::Result<()>) -> (Result<Written, WriteError>, usize) {
    stepping(hook, |disk| tree.migration.write_on(disk, &WriteOptions::default()))
}

/// After a kill no later step happens, not even those that would undo the earlier ones.
fn kill_at(fatal: usize) -> impl Fn(usize) -> io::Result<()> {
    move |step| if step < fatal { Ok(()) } else { Err(io::Error::other("killed")) }
}

/// The estate before and after a write that goes well, and the number of its steps.
fn outcomes() -> (Contents, Contents, usize) {
    let tree = estate();
    let before = tree.contents();
    let (result, steps) = write(&tree, |_| Ok(()));
    assert_eq!(result.unwrap().files().len(), 6);
    (before, tree.contents(), steps)
}

/// The estate, killed right after its first file was replaced.
fn half_written() -> PlannedTree {
    let killed = (0..).map(|step| {
        let tree = estate();
        write(&tree, kill_at(step)).0.unwrap_err();
        tree
    });
    killed.into_iter().find(|tree| tree.text("child/main.tf") == "new\n").unwrap()
}

fn is_marked(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().any(|entry| is_journal(&entry.unwrap().file_name()))
}

#[test]
fn a_write_leaves_the_new_files_and_nothing_else() {
    let files: Vec<_> = outcomes().1.into_iter().filter_map(|(path, text)| Some((path, text?))).collect();
    let expected = [
        ("child/main.tf", "new\n"),
        ("root/main.tf", "new\n"),
        ("root/modules/region/main.tf", "moved\n"),
        ("root/versions.tf", "stamp\n"),
        ("root/versions.tf.json", "{}\n"),
    ];
    assert_eq!(files, expected.map(|(path, text)| (path.into(), text.into())));
}

#[test]
fn a_full_disk_at_any_step_leaves_all_or_nothing() {
    let (before, after, steps) = outcomes();
    for full in 0..steps {
        let tree = estate();
        let (result, _) =
            write(&tree, |step| if step == full { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) });
        let Err(WriteError::Incomplete { written, failures }) = result else {
            panic!("step {full}: {result:?}")
        };
        assert!(failures[0].message.contains("no storage space"), "{failures:?}");
        if written.files().is_empty() {
            assert_eq!(tree.contents(), before, "step {full}");
        } else {
            recover(&[tree.path("")]).unwrap();
            assert_eq!(tree.contents(), after, "step {full}");
        }
    }
}

#[test]
fn after_a_kill_at_any_step_files_are_whole_and_a_mix_is_marked() {
    let (before, after, steps) = outcomes();
    for step in 0..steps {
        let tree = estate();
        write(&tree, kill_at(step)).0.unwrap_err();
        let mut now = tree.contents();
        now.retain(|path, text| text.is_some() && !path.to_string_lossy().contains(".tflift-"));
        for (path, text) in &now {
            assert!(before.get(path) == Some(text) || after.get(path) == Some(text), "step {step}: {path:?}");
        }
        let equals = |whole: &Contents| whole.iter().filter(|(_, text)| text.is_some()).eq(&now);
        if !equals(&before) && !equals(&after) {
            assert!(
                ["child", "root", "root/modules/region"].iter().all(|folder| is_marked(&tree.path(folder)))
            );
        }
    }
}

#[test]
fn recovery_ends_in_all_or_nothing_even_if_it_is_killed_too() {
    let (before, after, steps) = outcomes();
    for first in 0..steps {
        let tree = estate();
        let is_committed = match write(&tree, kill_at(first)).0 {
            Err(WriteError::Incomplete { written, .. }) => !written.files().is_empty(),
            other => panic!("step {first}: {other:?}"),
        };
        // Each recovery gets one step further than the last.
        let mut attempts =
            (0..steps).map(|_| stepping(kill_at(1), |disk| recover_on(&[tree.path("")], disk)).0);
        assert!(attempts.any(|result| result.is_ok()), "step {first}");
        assert_eq!(&tree.contents(), if is_committed { &after } else { &before }, "step {first}");
    }
}

#[test]
fn one_folder_of_a_moved_tree_is_enough_to_undo_the_whole_group() {
    let (killed, moved) = (half_written(), PlannedTree::new());
    for folder in ["child", "root"] {
        fs::rename(killed.path(folder), moved.path(folder)).unwrap();
    }
    let notes = recover(&[moved.path("root/main.tf")]).unwrap();
    assert!(notes[0].message.starts_with("undid an earlier write"), "{notes:?}");
    assert_eq!(moved.contents(), outcomes().0);
}

#[test]
fn an_edit_at_any_step_is_never_lost() {
    let mut refusals = 0;
    for edited in 0..outcomes().2 {
        let tree = estate();
        let append =
            || fs::File::options().append(true).open(tree.path("root/main.tf"))?.write_all(b"mine\n");
        match write(&tree, |step| if step == edited { append() } else { Ok(()) }).0 {
            Ok(_) => assert_eq!(tree.text("root/main.tf"), "new\nmine\n"),
            Err(error) => {
                assert!(error.to_string().contains("main.tf has changed since tflift read it"), "{error}");
                assert_eq!([tree.text("root/main.tf"), tree.text("child/main.tf")], ["old\nmine\n", "old\n"]);
                assert!(!is_marked(&tree.path("root")));
                refusals += 1;
            }
        }
    }
    assert!(refusals > 0);
}

#[test]
fn a_file_in_the_way_stops_only_its_own_group() {
    let mut tree = estate();
    tree.edit("other/main.tf").group = 1;
    tree.put("root/versions.tf.json", "mine\n");
    let Err(WriteError::Incomplete { written, failures }) = write(&tree, |_| Ok(())).0 else { panic!() };
    assert_eq!(written.files(), [tree.path("other/main.tf")]);
    assert_eq!(failures[0].path, tree.path("root/versions.tf.json"));
    assert_eq!([tree.text("root/versions.tf.json"), tree.text("child/main.tf")], ["mine\n", "old\n"]);
}

#[test]
fn recovery_keeps_an_edit_made_after_the_kill_and_says_how_to_go_on() {
    let tree = half_written();
    tree.put("child/main.tf", "mine\n");
    let Err(Fault::Edited { file, old }) = recover(&[tree.path("")]) else { panic!() };
    assert_eq!(tree.text("child/main.tf"), "mine\n");
    fs::rename(old, file).unwrap();
    recover(&[tree.path("")]).unwrap();
    assert_eq!(tree.contents(), outcomes().0);
}

#[test]
fn recovery_leaves_a_running_write_alone() {
    let tree = estate();
    let recover_meanwhile = |step| {
        if step > 0 {
            assert!(matches!(recover(&[tree.path("")]), Err(Fault::Busy(_))), "step {step}");
        }
        Ok(())
    };
    write(&tree, recover_meanwhile).0.unwrap();
    assert_eq!(tree.contents(), outcomes().1);
}

#[test]
fn a_journal_that_lost_a_marker_is_left_for_a_person() {
    for folder in ["child", "root"] {
        let tree = half_written();
        let mut files = fs::read_dir(tree.path(folder)).unwrap().map(Result::unwrap);
        fs::remove_file(files.find(|file| is_journal(&file.file_name())).unwrap().path()).unwrap();
        let left = tree.contents();
        assert!(matches!(recover(&[tree.path("")]), Err(Fault::Damaged(_))));
        assert_eq!(tree.contents(), left);
    }
}

#[cfg(unix)]
#[test]
fn modes_and_links_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let tree = estate();
    let modes =
        [("root/main.tf", "root/main.tf", 0o444), ("root/versions.tf", "root/versions.tf.json", 0o750)];
    for (before, _, mode) in modes {
        fs::set_permissions(tree.path(before), fs::Permissions::from_mode(mode)).unwrap();
    }
    symlink("../root/main.tf", tree.path("child/linked.tf")).unwrap();
    write(&tree, |_| Ok(())).0.unwrap();
    for (_, after, mode) in modes {
        assert_eq!(fs::metadata(tree.path(after)).unwrap().permissions().mode() & 0o777, mode);
    }
    assert!(tree.path("child/linked.tf").is_symlink());
    assert_eq!(tree.text("child/linked.tf"), "new\n");
}

#[cfg(unix)]
#[test]
fn a_kill_at_any_step_leaves_a_copied_link_and_script_whole_or_absent() {
    use crate::system::files::FileMode;

    for step in 0.. {
        let mut tree = PlannedTree::new();
        tree.edit("main.tf");
        tree.plan("copy/link", None, Some(b"script")).copied = Some(FileMode::Link);
        tree.plan("copy/script", None, Some(b"exit\n")).copied = Some(FileMode::Executable);
        let before = tree.contents();
        let (result, _) = write(&tree, kill_at(step));
        recover(&[tree.path("")]).unwrap();
        if tree.text("main.tf") == "old\n" {
            assert_eq!(tree.contents(), before, "step {step}");
        } else {
            assert_eq!(fs::read_link(tree.path("copy/link")).unwrap(), Path::new("script"));
            assert_eq!(FileMode::of(&fs::metadata(tree.path("copy/script")).unwrap()), FileMode::Executable);
        }
        if result.is_ok() {
            return;
        }
    }
}

#[test]
fn a_journal_of_the_first_release_is_recovered() {
    let tree = half_written();
    let mut markers = 0;
    for path in tree.files().into_keys().filter(|path| is_journal(path.file_name().unwrap())) {
        let text = fs::read_to_string(tree.path(&path)).unwrap();
        markers += usize::from(text.contains("is_link"));
        fs::write(tree.path(path), text.replace(",\"is_link\":false", "")).unwrap();
    }
    assert_eq!(markers, 3);
    recover(&[tree.path("")]).unwrap();
    assert_eq!(tree.contents(), outcomes().0);
}
