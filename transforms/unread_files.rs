use rustc_hash::FxHashSet;

use crate::analysis::{Context, Reference, Slice, Target};
use crate::rewrite::{Findings, Fix, Transform, manual, pieces};
use crate::syntax::{Kind, Node};
use crate::text::Precedence;

manual! {
    name: "unread-files",
    stage: Polish,

    /// Keeps 1.x from reading a missing file for a resource that has no instance.
    ///
    /// With a `count` of 0, 0.11 never looked at the arguments. 1.x checks them once before it knows the
    /// count, and fails on the file. A test of `count.index` puts that off until there is an instance.
    ///
    /// ```diff
    ///  resource "aws_key_pair" "admin" {
    ///    count      = 0
    /// -  public_key = "${file("admin.pub")}"
    /// +  public_key = count.index >= 0 ? file("admin.pub") : ""
    ///  }
    /// ```
    ///
    /// It applies only where the code shows a count of 0, and the file is not there.
    pub(super) struct UnreadFiles;
}

const READERS: [&str; 8] = [
    "file",
    "filebase64",
    "filebase64sha256",
    "filebase64sha512",
    "filemd5",
    "filesha1",
    "filesha256",
    "filesha512",
];

impl Transform for UnreadFiles {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in slice.calls(&READERS) {
            let [path] = arguments[..] else { continue };
            let was_legacy = cx.modules_of(call).all(|module| module.was_legacy());
            if was_legacy && may_go_unread(cx, call) && is_constant(cx, path) && is_missing(cx, path) {
                let guarded = pieces!["count.index >= 0 ? ", call, " : \"\""];
                findings.safe(call, Fix::expression(call, Precedence::Conditional, guarded));
            }
        }
    }
}

/// Whether only its resource's count keeps `call` from running. 1.x drops the errors of a branch that it has not picked.
fn may_go_unread<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    let Some(resource) = cx.enclosing_resource(call) else { return false };
    let is_other_guard = |outer: Node<'_>| {
        matches!(outer.kind(), Kind::Conditional(condition, ..) if !outer.at(condition).span().contains(call.span()))
            || outer.as_item().is_some_and(|item| Some(item) == resource.get("count"))
    };
    cx.count(resource).texts().any(|count| count == "0") && !call.ancestors().any(is_other_guard)
}

/// Whether 1.x knows the value while it validates, when it knows no variable and no resource.
fn is_constant<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let (mut pending, mut seen) = (vec![node], FxHashSet::default());
    while let Some(node) = pending.pop() {
        for reference in node.descendants().filter_map(Reference::of) {
            match reference.target {
                Target::Builtin("path" | "terraform", _) => {}
                Target::Local(name) => {
                    let locals = cx.modules_of(node).filter_map(|module| module.locals.get(name));
                    pending.extend(locals.map(|local| local.value).filter(|value| seen.insert(*value)));
                }
                _ => return false,
            }
        }
    }
    true
}

fn is_missing<'a>(cx: &Context<'a>, path: Node<'a>) -> bool {
    let paths = cx.paths(path);
    paths.complete && paths.known.iter().any(|path| !cx.disk.exists(path))
}
