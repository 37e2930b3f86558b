//! Evaluates the functions that return a string.

use crate::analysis::Context;
use crate::analysis::legacy::{old_type, signature, sprintf};
use crate::analysis::values::collections::concat;
use crate::analysis::values::fold::{combine, text_function};
use crate::analysis::values::{Case, List, Mark, NewType, Scalar, Value};
use crate::syntax::{Node, Part};

impl<'a> Context<'a> {
    pub(super) fn string_function(
        &self,
        call: Node<'a>,
        nodes: &[Node<'a>],
        arguments: &[Value<'a>],
    ) -> Option<Value<'a>> {
        let function = call.function()?;
        let legacy = self.is_legacy(call);
        let text = Value::some(NewType::String);
        let non_empty = Value::from(Scalar { never_empty: true, ..Scalar::unknown(NewType::String) });
        let is_path = |mark: &Mark<'_>| matches!(mark, Mark::Path(_));
        let types: Vec<_> = nodes.iter().skip(1).map(|node| old_type(*node)).collect();
        let format = |texts: &[&str]| {
            let arguments: Vec<_> = types.iter().copied().zip(texts.iter().skip(1).copied()).collect();
            sprintf::format(texts.first()?, &arguments).map(|text| Value::string(&text))
        };
        Some(match (function, arguments) {
            ("coalesce", _) => {
                let is_non_empty = |value: &Value<'_>| value.is_never_empty();
                let last = arguments.iter().position(is_non_empty).unwrap_or(arguments.len().checked_sub(1)?);
                let earlier = arguments[..last].iter().map(|argument| {
                    argument.map_cases(|case| match case {
                        Case::Scalar(scalar) if scalar.text() == Some("") => Value::of([]),
                        Case::Scalar(scalar) => Scalar { never_empty: true, ..scalar.clone() }.into(),
                        other => other.clone().into(),
                    })
                });
                Value::union(earlier.chain([arguments[last].clone()])).read_as_text().or_text(legacy)
            }
            ("tostring", [value]) => value.with_strings(),
            ("format", [pattern, ..]) => {
                let has_text =
                    pattern.is_known() && pattern.texts().all(|it| !it.is_empty() && !it.starts_with('%'));
                combine(arguments, if has_text { non_empty } else { text }, format)
            }
            ("formatlist", _) => {
                let each = |argument: &Value<'a>| {
                    if argument.lists().next().is_some() { argument.element() } else { argument.clone() }
                };
                let unordered = arguments.iter().flat_map(Value::lists).any(|list| list.unordered);
                let elements: Vec<_> = arguments.iter().map(each).collect();
                List { unordered, ..List::any_of(combine(&elements, text, format)) }.into()
            }
            ("join", [separator, lists @ ..]) => concat(lists).map_lists(|list| {
                if list.exact && !list.unordered {
                    let parts: Vec<_> = [separator].into_iter().chain(&list.items).cloned().collect();
                    return combine(&parts, text.clone(), |texts| {
                        Some(Value::string(&texts[1..].join(texts[0])))
                    });
                }
                // Joining one element gives that element. A splat over an optional resource is such a list.
                let alone = list.element().read_as_text().with_strings();
                let cases = alone.scalars().cloned().map(Case::Scalar).chain(text.cases().iter().cloned());
                Value::of(cases).derived_from(arguments)
            }),
            ("split", _) => combine(arguments, List { never_empty: true, ..List::any_of(text) }, |it| {
                text_function(function, it, legacy)
            }),
            ("basename", [_]) if nodes.first().is_some_and(|path| ends_in_own_name(*path)) => {
                text.derived_from(arguments).without(is_path)
            }
            ("file" | "templatefile" | "filebase64", _) => {
                let text = text.derived_from(arguments).without(|mark| *mark != Mark::Sensitive);
                match (function, nodes) {
                    ("file", &[path]) => text.marked(self.marks_of_contents(path)),
                    _ => text,
                }
            }
            (
                "filemd5" | "filesha1" | "filesha256" | "filesha512" | "filebase64sha256"
                | "filebase64sha512",
                _,
            ) => non_empty,
            ("base64gzip" | "base64sha256" | "base64sha512", _) => {
                non_empty.derived_from(arguments).without(Mark::is_about_characters).marked([Mark::Binary])
            }
            (
                "md5" | "sha1" | "sha256" | "sha512" | "uuid" | "timestamp" | "plantimestamp" | "bcrypt"
                | "cidrhost" | "cidrsubnet" | "cidrnetmask",
                _,
            ) => non_empty
                .derived_from(arguments)
                .without(|mark| mark.is_about_characters() || *mark == Mark::Binary),
            ("base64encode", _) => text.derived_from(arguments).without(|mark| *mark == Mark::Binary),
            ("jsonencode" | "abspath" | "dirname", _) => non_empty.derived_from(arguments),
            _ if signature(function).is_some() => {
                combine(arguments, text, |texts| text_function(function, texts, legacy))
            }
            _ => return None,
        })
    }

    /// The marks for the characters in the files that `path` names.
    fn marks_of_contents(&self, path: Node<'a>) -> Vec<Mark<'a>> {
        let mut marks = Vec::new();
        for text in self.contents(path).filter_map(|(_, bytes)| String::from_utf8(bytes).ok()) {
            marks.extend(Mark::of_text(&text));
        }
        marks
    }
}

/// Whether the path ends in a literal name after a slash, so its base name does not depend on the folder.
fn ends_in_own_name(path: Node<'_>) -> bool {
    let path = path.peel();
    let has_name = |text: &str| text.rsplit_once('/').is_some_and(|(_, name)| !matches!(name, "." | ".."));
    let ends_in_slash =
        matches!(path.parts().last(), Some(Part::Text(run)) if path.source(run.span).ends_with('/'));
    !ends_in_slash && path.texts().any(|(_, text)| has_name(text))
}
