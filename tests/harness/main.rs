//! One harness for every fixture: its diff and findings match a snapshot, its output parses, every
//! comment is kept, `git apply` of the diff gives what `--write` gives, and a second run changes nothing.
//!
//! A fixture is a folder in `tests/cases`, `tests/modern` or `tests/fixtures/TRANSFORM`. An `ARGS` file in
//! it holds extra arguments. `FIXTURE=part-of-a-name` runs only some; `INSTA_UPDATE=always` takes new snapshots.

mod comments;
mod tree;

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use rayon::prelude::*;

use tree::Tree;

type Checked<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn folders(parent: &Path) -> Checked<Vec<PathBuf>> {
    let paths = std::fs::read_dir(parent)?.map(|entry| Ok(entry?.path())).collect::<Checked<Vec<_>>>()?;
    Ok(paths.into_iter().filter(|path| path.is_dir()).collect())
}

/// The name and the folder of each fixture.
fn fixtures() -> Checked<Vec<(String, PathBuf)>> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let groups =
        [tests.join("cases"), tests.join("modern")].into_iter().chain(folders(&tests.join("fixtures"))?);
    let mut fixtures = Vec::new();
    for folder in groups.map(|group| folders(&group)).collect::<Checked<Vec<_>>>()?.into_iter().flatten() {
        let name: Vec<_> = folder.iter().rev().take(2).map(|part| part.to_string_lossy()).collect();
        let input = if folder.join("before").is_dir() { folder.join("before") } else { folder.clone() };
        fixtures.push((format!("{}__{}", name[1], name[0]), input));
    }
    let wanted = std::env::var("FIXTURE").unwrap_or_default();
    fixtures.retain(|(name, _)| name.contains(&wanted));
    fixtures.sort();
    Ok(fixtures)
}

fn tflift(tree: &Tree, flags: &[&str]) -> Checked<Output> {
    let extra = std::fs::read_to_string(tree.path().join("ARGS")).unwrap_or_default();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tflift"));
    Ok(command.current_dir(tree.path()).args(flags).args(extra.split_whitespace()).output()?)
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(fault().into()) }
}

/// Checks one fixture, and gives the text for its snapshot.
fn check(fixture: &Path) -> Checked<String> {
    let (written, patched) = (Tree::copy_of(fixture)?, Tree::copy_of(fixture)?);
    let before = written.files()?;
    let diff = tflift(&written, &[])?;
    require(written.files()? == before, || "the dry run wrote something".into())?;

    let report = tflift(&written, &["--write", "--format", "json"])?;
    require(report.status == diff.status, || "--write and the dry run end differently".into())?;
    let after = written.files()?;
    let is_hcl = |path: &Path| path.extension().is_some_and(|it| it == "tf" || it == "tfvars");
    for (path, bytes) in after.iter().filter(|(path, bytes)| is_hcl(path) && before.get(*path) != Some(bytes))
    {
        let text = String::from_utf8_lossy(bytes);
        let parsed = hcl_edit::parser::parse_body(text.trim_start_matches('\u{feff}'));
        // Terraform takes a repeated key, which hcl-edit does not.
        let fault = parsed.err().filter(|error| !error.message().contains("redefined object key"));
        require(fault.is_none(), || format!("{} does not parse: {fault:?}", path.display()))?;
    }
    let [had, has] = [&before, &after]
        .map(|files| comments::of(files.iter().filter(|(path, _)| is_hcl(path)).map(|file| file.1)));
    let lost = had.iter().find(|(comment, count)| has.get(*comment).unwrap_or(&0) < count);
    require(lost.is_none(), || format!("a comment is lost: {lost:?}"))?;

    if !diff.stdout.is_empty() {
        let patch = tempfile::NamedTempFile::new()?;
        std::fs::write(&patch, &diff.stdout)?;
        let mut git = Command::new("git");
        git.current_dir(patched.path()).args(["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"]);
        git.arg(patch.path()).stdout(Stdio::null()).status()?;
    }
    require(patched.files()? == after, || "`git apply` of the diff differs from --write".into())?;

    let again = tflift(&written, &[])?;
    require(again.stdout.is_empty(), || {
        format!("a second run changes:\n{}", String::from_utf8_lossy(&again.stdout))
    })?;
    require(again.status == diff.status, || format!("a second run ends with {}", again.status))?;
    snapshot(&diff, &serde_json::from_slice(&report.stdout)?)
}

fn snapshot(diff: &Output, report: &serde_json::Value) -> Checked<String> {
    let mut text = format!("exit code {}\n", diff.status.code().ok_or("tflift was killed")?);
    for finding in ["errors", "findings"].into_iter().filter_map(|list| report[list].as_array()).flatten() {
        let field = |name: &str| finding[name].as_str().unwrap_or("error");
        let place = format!("{}:{}:{}", field("path"), finding["line"], finding["column"]);
        text += &format!("{place} {} {}: {}\n", field("level"), field("name"), field("message"));
    }
    Ok(format!("{text}\n{}", String::from_utf8_lossy(&diff.stdout).replace('\r', "␍")))
}

#[test]
fn every_fixture() -> Checked {
    let results: Vec<_> = fixtures()?.into_par_iter().map(|(name, folder)| (name, check(&folder))).collect();
    assert!(!results.is_empty(), "no fixture has that name");
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../../snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let mut faults = Vec::new();
    for (name, result) in results {
        match result {
            Ok(text) => {
                let compare = || settings.bind(|| insta::assert_snapshot!(name.as_str(), text));
                let differs = std::panic::catch_unwind(std::panic::AssertUnwindSafe(compare)).is_err();
                faults.extend(differs.then(|| format!("{name}: the snapshot differs")));
            }
            Err(fault) => faults.push(format!("{name}: {fault}")),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
