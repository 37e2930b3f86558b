use base64::Engine;
use unicode_normalization::is_nfc;

use crate::analysis::flow::Hop;
use crate::analysis::values::Mark;
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Transform, transform};
use crate::syntax::Node;

transform! {
    name: "raw-bytes",
    stage: Structure,

    /// Reports strings whose exact bytes 1.x cannot preserve.
    ///
    /// A 0.11 string could contain any bytes. A 1.x string is Unicode text in normal form C (NFC). As a
    /// result, `file` and `base64decode` fail on binary data, and text with decomposed accents gets a
    /// different hash.
    ///
    /// ```diff
    ///  locals {
    /// -  digest = "${md5(base64decode("/w=="))}"
    /// +  # TFLIFT-TODO(raw-bytes): `base64decode` fails in 1.x because the result is not UTF-8 text. Keep the data in Base64, or process it outside Terraform
    /// +  digest = md5(base64decode("/w=="))
    ///  }
    /// ```
    ///
    /// Most providers have an argument that takes Base64 or a path, such as `content_base64` or `source`.
    pub(crate) struct RawBytes;
}

/// Functions whose result depends on the exact bytes of their argument, if only through its order.
const BYTE_READERS: [&str; 14] = [
    "replace",
    "sort",
    "split",
    "substr",
    "transpose",
    "base64encode",
    "base64gzip",
    "base64sha256",
    "base64sha512",
    "md5",
    "sha1",
    "sha256",
    "sha512",
    "urlencode",
];

impl Transform for RawBytes {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        let was_legacy = |node: &Node<'_>| cx.modules_of(*node).any(|module| module.was_legacy());
        for (call, arguments) in slice.calls(&["file", "base64decode"]).filter(|(call, _)| was_legacy(call)) {
            let [argument] = arguments[..] else { continue };
            let (is_binary, contents, message): (_, Vec<_>, _) = match call.function() {
                Some("file") => {
                    let contents: Vec<_> = cx.contents(argument).map(|(_, bytes)| bytes).collect();
                    (
                        contents.is_empty() && cx.is_binary(argument),
                        contents,
                        "`file` fails in 1.x because this file is not UTF-8 text. Pass the file's path \
                         instead, or use `filebase64`",
                    )
                }
                _ => {
                    let value = cx.value(argument);
                    let decode =
                        |text: &str| base64::prelude::BASE64_STANDARD.decode(text.replace(['\r', '\n'], ""));
                    (
                        value.marks().contains(&Mark::Binary),
                        value.texts().flat_map(decode).collect(),
                        "`base64decode` fails in 1.x because the result is not UTF-8 text. Keep the data in \
                         Base64, or process it outside Terraform",
                    )
                }
            };
            match contents.iter().map(|bytes| str::from_utf8(bytes)).collect::<Result<Vec<_>, _>>() {
                Ok(texts) if !is_binary && texts.iter().all(|text| is_nfc(text)) => {}
                Ok(_) if !is_binary => mark_byte_readers(cx, call, findings),
                _ => findings.manual(call, message),
            }
        }
        let is_decomposed =
            |string: &Node<'_>| string.texts().any(|(_, text)| !text.is_ascii() && !is_nfc(text));
        let written = slice.strings().filter(is_decomposed);
        for text in written.chain(cx.decomposed_outputs(slice)).filter(was_legacy) {
            mark_byte_readers(cx, text, findings);
        }
    }
}

/// Reports each place that depends on the bytes of `text`. Merely storing the text changes nothing, because
/// 1.x normalizes the state too.
fn mark_byte_readers<'a>(cx: &Context<'a>, text: Node<'a>, findings: &mut Findings) {
    let mut pending = vec![text];
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some(text) = pending.pop() {
        cx.trace(text, |_, hop| {
            let reader = match hop {
                Hop::Into(call) if call.function().is_some_and(|name| BYTE_READERS.contains(&name)) => call,
                // Providers store a hash of `user_data` in the state.
                Hop::Argument(item) if item.name() == "user_data" => item.node,
                Hop::Argument(item) => {
                    let renderer = item.parent().filter(|it| it.label(0).starts_with("template_") && seen.insert(it.node));
                    pending.extend(renderer.into_iter().flat_map(|it| cx.resource_readers(it)).map(|it| it.node));
                    return false;
                }
                _ => return true,
            };
            let message = "this result changes in 1.x, which first converts the text to Unicode normal form C \
                (NFC). Use the value from the state, or accept the change";
            findings.manual(if reader.document().writable { reader } else { text }, message);
            false
        });
    }
}
