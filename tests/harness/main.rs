//! One harness for every fixture: its diff and findings match a snapshot, its output parses, every
//! comment is kept, `git apply` of the diff gives what `--write` gives, and a second run changes nothing.
//!
//! A fixture is a folder in `tests/cases`, `tests/modern` or `tests/fixtures/GROUP/TRANSFORM`, and each is a
//! test of its own. An `ARGS` file in it holds extra arguments. `INSTA_UPDATE=always` takes new snapshots.

mod comments;
#[path = "../support/mod.rs"]
mod support;
mod tree;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output, Stdio};

use libtest_mimic::{Arguments, Trial};

use support::Tree;

type Checked<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The folders that are exactly `depth` levels below `top`.
fn folders(top: &Path, depth: usize) -> Checked<Vec<PathBuf>> {
    let mut found = vec![top.to_owned()];
    for _ in 0..depth {
        for parent in std::mem::take(&mut found) {
            for entry in std::fs::read_dir(parent)? {
                found.extend(Some(entry?.path()).filter(|path| path.is_dir()));
            }
        }
    }
    found.sort();
    Ok(found)
}

/// A test for each fixture. Its name, such as `cases/alias-regions`, is also its path in `snapshots`.
fn trials() -> Checked<Vec<Trial>> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let mut trials = Vec::new();
    for (top, depth, base) in [("cases", 1, ""), ("modern", 1, ""), ("fixtures", 3, "fixtures")] {
        for folder in folders(&tests.join(top), depth)? {
            let name = folder.strip_prefix(tests.join(base))?.to_owned();
            let input = if folder.join("before").is_dir() { folder.join("before") } else { folder };
            trials.push(Trial::test(name.to_string_lossy().replace('\\', "/"), move || {
                compare_with_snapshot(&name, &check(&input)?);
                Ok(())
            }));
        }
    }
    Ok(trials)
}

fn tflift(tree: &Tree, flags: &[&str]) -> Checked<Output> {
    let extra = std::fs::read_to_string(tree.path("ARGS")).unwrap_or_default();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tflift"));
    Ok(command.current_dir(&tree.top).args(flags).args(extra.split_whitespace()).output()?)
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(fault().into()) }
}

/// Checks one fixture, and gives the text for its snapshot.
fn check(fixture: &Path) -> Checked<String> {
    let (written, patched) = (Tree::copy_of(fixture)?, Tree::copy_of(fixture)?);
    let before = written.files_and_links()?;
    let diff = tflift(&written, &[])?;
    require(written.files_and_links()? == before, || "the dry run wrote something".into())?;

    let report = tflift(&written, &["--write", "--format", "json"])?;
    require(report.status == diff.status, || "--write and the dry run end differently".into())?;
    let after = written.files_and_links()?;
    let is_hcl = |path: &Path| path.extension().is_some_and(|it| it == "tf" || it == "tfvars" || it == "hcl");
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
    // tflift removes its own comment once it has done the work that the comment asked for.
    let mut users = had.iter().filter(|(comment, _)| !comment.starts_with("# TFLIFT-TODO("));
    let lost = users.find(|(comment, count)| has.get(*comment).unwrap_or(&0) < count);
    require(lost.is_none(), || format!("a comment is lost: {lost:?}"))?;

    if !diff.stdout.is_empty() {
        let patch = tempfile::NamedTempFile::new()?;
        std::fs::write(&patch, &diff.stdout)?;
        let mut git = Command::new("git");
        git.current_dir(&patched.top).args(["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"]);
        git.arg(patch.path()).stdout(Stdio::null()).status()?;
    }
    require(patched.files_and_links()? == after, || "`git apply` of the diff differs from --write".into())?;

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

fn compare_with_snapshot(name: &Path, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(Path::new("../../snapshots").join(name.with_file_name("")));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let case = name.file_name().unwrap_or_default().to_string_lossy();
    settings.bind(|| insta::assert_snapshot!(&*case, text));
}

fn main() -> Checked<ExitCode> {
    Ok(libtest_mimic::run(&Arguments::from_args(), trials()?).exit_code())
}
