//! Checks that `docs/transforms.md` matches the transforms' documentation.

use std::fmt::Write;
use std::path::Path;

use crate::rewrite::{Switch, TransformDoc};

const REGENERATE: &str = "UPDATE_DOCS=1 cargo test --lib reference_page";

fn page() -> String {
    let mut docs: Vec<&TransformDoc> = crate::transforms::docs().collect();
    docs.sort_by_key(|doc| doc.name);
    let switch = |doc: &TransformDoc| match doc.switch {
        Switch::Always => "always on",
        Switch::Skippable => "`--skip`",
        Switch::Optional => "`--enable`",
        Switch::Latest => "`--providers latest`",
    };
    let mut page = format!(
        "<!-- Generated from the transforms' doc comments by `{REGENERATE}`. -->\n\n# Transforms and advisories\n\n\
         `tflift explain NAME` prints each of these pages. `--skip NAME` switches off a clean-up or an advisory, and\n\
         `--enable NAME` switches on an optional transform. To add an advisory or a faulty range of versions, edit\n\
         [data/advisories.hcl](../data/advisories.hcl).\n\n| Name | Switch | What it does |\n| --- | --- | --- |\n"
    );
    for doc in &docs {
        let summary = doc.summary().replace('|', "\\|");
        writeln!(page, "| [`{0}`](#{0}) | {1} | {summary} |", doc.name, switch(doc)).unwrap();
    }
    for doc in docs {
        writeln!(page, "\n## {}\n", doc.name).unwrap();
        let mut in_code = false;
        for line in doc.text().lines() {
            in_code ^= line.starts_with("```");
            let line = if line.starts_with("```diff") { "```diff" } else { line };
            writeln!(page, "{}{line}", if !in_code && line.starts_with('#') { "#" } else { "" }).unwrap();
        }
    }
    page
}

#[test]
fn is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/transforms.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, page()).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    assert!(stored == page(), "docs/transforms.md is out of date; run `{REGENERATE}`");
}
