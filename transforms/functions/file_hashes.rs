use rustc_hash::FxHashSet;
use unicode_normalization::is_nfc;

use crate::analysis::{Context, Referent};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Item, Kind, Node};
use crate::text::{Piece, Precedence};

transform! {
    name: "file-hashes",
    stage: Structure,

    /// Replaces calls such as `md5(file(...))` with `filemd5(...)`, which reads the file's exact bytes.
    ///
    /// In 0.11, `file` read any bytes. In 1.x it fails on a file that is not UTF-8, and normalizes Unicode
    /// text.
    ///
    /// ```diff
    ///  locals {
    /// -  digest = "${base64sha256(file("lambda.zip"))}"
    /// +  digest = filebase64sha256("lambda.zip")
    ///  }
    /// ```
    ///
    /// The rewrite also applies if the file is read through a local value, unless the file is plain text. The
    /// local value is removed if nothing else uses it. Code for 0.12 or later is changed only if the file is
    /// binary, which 1.x rejects.
    pub(crate) struct FileHashes;
}

const HASHES: [&str; 7] = ["base64encode", "base64sha256", "base64sha512", "md5", "sha1", "sha256", "sha512"];

impl Transform for FileHashes {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut replaced = FxHashSet::default();
        let mut locals = Vec::new();
        for (call, arguments) in cx.slices().flat_map(|slice| slice.calls(&HASHES)) {
            let [argument] = arguments[..] else { continue };
            let chain = chain_of_locals(cx, argument);
            let content = chain.last().map_or(argument, |local| local.value).peel();
            let function = format!("file{}(", call.function().unwrap_or_default().trim_end_matches("encode"));
            let was_legacy = cx.modules_of(call).any(|module| module.was_legacy());
            if let Some(files) = branches(content).filter(|files| files.len() > 1 && chain.is_empty())
                && files
                    .iter()
                    .any(|(_, path)| if was_legacy { !is_plain_text(cx, *path) } else { cx.is_binary(*path) })
            {
                let paths: Fix = files.into_iter().map(|(file, path)| Fix::hoist(file, path)).collect();
                findings.safe(
                    call,
                    paths.and(Fix::expression(call, Precedence::Term, pieces![function, argument, ")"])),
                );
                continue;
            }
            let Some(&[path]) = content.call_to("file").as_deref() else { continue };
            let is_needed =
                if was_legacy { chain.is_empty() || !is_plain_text(cx, path) } else { cx.is_binary(path) };
            if is_needed {
                let path = if chain.is_empty() { path.into() } else { copy_of(path) };
                findings.safe(call, Fix::expression(call, Precedence::Term, pieces![function, path, ")"]));
                replaced.insert(argument.peel());
                locals.extend(chain);
            }
        }
        // Keep the last occurrence of each local, so that it comes after all the locals that read it.
        let mut seen = FxHashSet::default();
        let locals: Vec<_> = locals.into_iter().rev().filter(|local| seen.insert(local.node)).collect();
        // Remove the locals that are now unused. 1.x would still evaluate them, and fail on a binary file.
        for local in locals.into_iter().rev() {
            let mut readers =
                cx.modules_of(local.node).flat_map(|it| it.references_to(Referent::Local(local.name())));
            if readers.all(|reader| replaced.contains(reader)) && replaced.insert(local.value.peel()) {
                let alone = local.parent().filter(|block| block.items().count() == 1);
                findings.safe(local.node, Fix::remove(alone.unwrap_or(local).node));
            }
        }
    }
}

/// The `file` calls that `node` can evaluate to through conditionals, each with its path. `None` if any
/// branch is something else.
fn branches(node: Node<'_>) -> Option<Vec<(Node<'_>, Node<'_>)>> {
    let node = node.peel();
    match node.kind() {
        Kind::Conditional(_, yes, no) => Some([branches(node.at(yes))?, branches(node.at(no))?].concat()),
        _ => Some(vec![(node, *node.call_to("file")?.first()?)]),
    }
}

/// The local that `node` refers to, then the local that its value refers to, and so on.
fn chain_of_locals<'a>(cx: &Context<'a>, node: Node<'a>) -> Vec<Item<'a>> {
    let mut seen = FxHashSet::default();
    let chain = std::iter::successors(cx.local(node.peel()), |local| cx.local(local.value.peel()));
    chain.take_while(|local| seen.insert(local.node)).collect()
}

/// The text of an expression, without JSON escapes, so that it can be copied to another file.
fn copy_of(node: Node<'_>) -> Piece {
    let unescaped = || serde_json::from_str::<String>(&format!("\"{}\"", node.text())).ok();
    node.document().is_json.then(unescaped).flatten().unwrap_or_else(|| node.text().to_owned()).into()
}

fn is_plain_text<'a>(cx: &Context<'a>, path: Node<'a>) -> bool {
    let paths = cx.paths(path);
    let is_plain = |path: &std::path::PathBuf| {
        cx.disk.read(path).is_some_and(|(_, bytes)| str::from_utf8(&bytes).is_ok_and(is_nfc))
    };
    paths.complete && cx.value(path).inputs().next().is_none() && paths.known.iter().all(is_plain)
}
