//! Finds settings that Terragrunt 0.18 rejected, or whose meaning there is in doubt.

use crate::syntax::{Document, Item, Node, Part};
use crate::terraform::terragrunt::{Form, form, function};

/// The first mistake in settings that are in the language of 0.18.
pub(crate) fn first_mistake(document: &Document) -> Option<(Node<'_>, String)> {
    in_body("", document.root()).or_else(|| document.nodes().find_map(in_string))
}

fn in_body<'a>(outer: &str, body: Node<'a>) -> Option<(Node<'a>, String)> {
    let mut seen = Vec::new();
    for item in body.items() {
        let name = item.name();
        let lower_case = name.to_lowercase();
        let Some(expected) = form(outer, &lower_case) else { continue };
        if lower_case != name {
            return Some((item.key(), format!("write `{lower_case}` in lower case")));
        }
        if let Some(example) = misfit(item, expected) {
            return Some((item.key(), format!("Terragrunt expects `{name} {example}` here")));
        }
        if seen.contains(&name) && !matches!(expected, Form::NamedBlock | Form::Scalar) {
            return Some((item.key(), format!("`{name}` is set twice; merge the two into one")));
        }
        seen.push(name);
        if matches!(expected, Form::Block | Form::NamedBlock)
            && let Some(mistake) = in_body(name, item.value)
        {
            return Some(mistake);
        }
    }
    None
}

/// An example of the right form, if `item` has another.
fn misfit(item: Item<'_>, expected: Form) -> Option<&'static str> {
    let is_object = item.value.is_object();
    let labels = item.labels().len();
    match expected {
        Form::Block if !is_object || labels > 0 => Some("{ ... }"),
        Form::NamedBlock if !is_object || labels != 1 => Some("\"NAME\" { ... }"),
        Form::Map if !is_object || labels > 0 => Some("= { ... }"),
        Form::List if is_object || item.value.literal().is_some() => Some("= [...]"),
        Form::Scalar if is_object || item.value.as_list().is_some() => Some("= VALUE"),
        _ => None,
    }
}

fn in_string(string: Node<'_>) -> Option<(Node<'_>, String)> {
    let mut expressions = string.parts().iter().filter_map(|part| match part {
        Part::Interpolation { expression, .. } => Some(string.at(*expression)),
        _ => None,
    });
    let is_valid = |call: &Node<'_>| {
        let is_string = |argument: &Node<'_>| argument.text().starts_with('"');
        call.function().and_then(function).is_some() && call.children().iter().all(is_string)
    };
    let message = "Terragrunt 0.18 accepts only a call of one of its own functions inside `${ }`, with strings \
                   as arguments";
    expressions.find(|it| !is_valid(it)).map(|expression| (expression, message.to_owned()))
}
