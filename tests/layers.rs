//! Keeps the source in layers: a module may import only from those before it in [`LAYERS`].

use std::fs;
use std::path::Path;

use regex_lite::Regex;

/// The top-level modules, lowest first. docs/architecture.md describes each.
const LAYERS: &[&str] = &[
    "options",
    "error",
    "text",
    "system",
    "config",
    "terraform",
    "syntax",
    "schema",
    "layout",
    "migration",
    "analysis",
    "load",
    "vendor",
    "rewrite",
    "advice",
    "tooling",
    "transforms",
    "pipeline",
    "runner",
    "state",
    "suggest",
    "write",
    "report",
    "verify",
    "cutover",
    "pr",
    "cli",
    "invariants",
];

/// The families in `transforms`, lowest first.
const FAMILIES: &[&str] = &[
    "syntax",
    "scalars",
    "collections",
    "functions",
    "templating",
    "modules",
    "lifecycle",
    "provisioners",
    "providers",
    "settings",
    "terragrunt",
    "upgrade",
    "idioms",
    "tests",
];

type Checked<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Every path that `source` takes from outside its own module, written from the crate's root.
fn imports(module: &[&str], source: &str) -> Checked<Vec<Vec<String>>> {
    let code: Vec<_> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let pattern = Regex::new(r"\b(crate::|(?:super::)+)((?:\w+::)*)(\w+|\{[^;]*\})")?;
    let mut found = Vec::new();
    for parts in pattern.captures_iter(&code.join("\n")) {
        let levels_up = if &parts[1] == "crate::" { module.len() } else { parts[1].matches("super").count() };
        let start = module[..module.len().saturating_sub(levels_up)].join("::");
        for last in parts[3].split(['{', ',', '}']).map(str::trim).filter(|it| !it.is_empty()) {
            let path = format!("{start}::{}{last}", &parts[2]);
            found.push(path.split("::").filter(|it| !it.is_empty()).map(str::to_owned).collect());
        }
    }
    Ok(found)
}

/// The top-level module that owns `name`, which is either such a module or an item that lib.rs exports.
fn owner(name: &str) -> &str {
    let exports = include_str!("../src/lib.rs").lines().filter_map(|line| line.strip_prefix("pub use "));
    let mut exports = exports.filter_map(|export| export.split_once("::"));
    let export = exports.find(|(_, items)| items.split(|c: char| !c.is_alphanumeric()).any(|it| it == name));
    export.map_or(name, |(module, _)| module)
}

/// The imports in `source` that go against the layers.
fn upward_imports(module: &[&str], source: &str) -> Checked<Vec<String>> {
    let rank = |order: &[&str], name: &str| {
        order.iter().position(|it| *it == name).ok_or(format!("tests/layers.rs does not list `{name}`"))
    };
    let layer = rank(LAYERS, module[0])?;
    let mut faults = Vec::new();
    for path in imports(module, source)? {
        let is_upward = match (module, path.as_slice()) {
            (["transforms", family, ..], [top, other, _, ..]) if top == "transforms" => {
                rank(FAMILIES, other)? > rank(FAMILIES, family)?
            }
            // `super` in a module nested inside the file can seem to name the crate's root.
            (_, [top, ..]) => rank(LAYERS, owner(top)).is_ok_and(|other| other > layer),
            (_, []) => false,
        };
        if is_upward {
            faults.push(format!("{} imports {}", module.join("::"), path.join("::")));
        }
    }
    Ok(faults)
}

#[test]
fn no_module_imports_from_a_later_layer() -> Checked {
    let top = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut faults = Vec::new();
    for entry in ignore::WalkBuilder::new(top.join("src")).add(top.join("transforms")).build() {
        let path = entry?.into_path();
        if path.extension().is_none_or(|it| it != "rs") {
            continue;
        }
        let name = path.strip_prefix(top)?.with_extension("");
        let parts = name.iter().filter_map(|it| it.to_str());
        let module: Vec<_> = parts.filter(|it| !["src", "mod", "lib", "main"].contains(it)).collect();
        if !module.is_empty() {
            faults.extend(upward_imports(&module, &fs::read_to_string(&path)?)?);
        }
    }
    assert_eq!(faults, [""; 0]);
    Ok(())
}

#[test]
fn a_planted_upward_import_is_found() -> Checked {
    for (module, source, import) in [
        (["load", "listing"], "use crate::write::journal;", "write::journal"),
        (["load", "listing"], "use crate::{\n    Options,\n    WriteError,\n};", "WriteError"),
        (["load", "listing"], "fn f() { crate::pipeline::plan() }", "pipeline::plan"),
        (["load", "listing"], "use super::super::report;", "report"),
        (["transforms", "syntax"], "use super::settings::allows;", "transforms::settings::allows"),
    ] {
        assert_eq!(upward_imports(&module, source)?, [format!("{} imports {import}", module.join("::"))]);
    }
    assert_eq!(upward_imports(&["load", "listing"], "use crate::{Options, text::Span};")?, [""; 0]);
    assert!(upward_imports(&["unlisted"], "").is_err());
    Ok(())
}
