//! Rewrites strings, and the calls of Terragrunt's functions in them.

use crate::analysis::legacy::convert::bare_number_text;
use crate::syntax::{Kind, Node, Part};
use crate::terraform::terragrunt::{VALUES_FILE, function, new_file_name};
use crate::text::spell;

#[derive(PartialEq)]
enum Piece {
    /// Text that is already escaped.
    Text(String),
    Call(String),
}

/// The ways to write the unit's folder at the start of a path.
const UNIT_FOLDER: [&[&str]; 2] =
    [&["get_terragrunt_dir()"], &["get_parent_terragrunt_dir()", "path_relative_to_include()"]];

/// Today's expression for a string, a number or a bool of 0.18.
pub(super) fn convert(node: Node<'_>) -> String {
    match node.kind() {
        Kind::Template(..) => join(&pieces(node)),
        Kind::Number => bare_number_text(node.text()).unwrap_or_else(|| node.text().to_owned()),
        _ => node.text().to_owned(),
    }
}

fn pieces(string: Node<'_>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for part in string.parts() {
        match part {
            Part::Text(run) => {
                pieces.push(Piece::Text(text(string, string.source(run.span), string.meaning(run))))
            }
            Part::Interpolation { expression, .. } => {
                let call = string.at(*expression);
                // This gave a path from the unit's folder, and now gives an absolute one.
                let had_folder =
                    call.function() == Some("find_in_parent_folders") && drop_unit_folder(&mut pieces);
                pieces.push(Piece::Call(convert_call(call, had_folder)));
            }
            Part::Directive(_) => {}
        }
    }
    if let Some(Piece::Text(path)) = pieces.last_mut().filter(|_| is_include_path(string)) {
        *path = with_new_name(path);
    }
    pieces
}

fn text(string: Node<'_>, written: &str, meaning: &str) -> String {
    let call = string.parent().and_then(Node::function);
    // 0.18 read no escapes in a command's arguments, and `$$` was never an escape.
    if call == Some("run_cmd") {
        spell::in_quotes(written)
    } else if written.contains("$$") && !written.contains("${") && !string.is_heredoc() {
        written.replace("%{", "%%{")
    } else if call == Some("get_env") && string.parts().len() == 1 {
        spell::in_quotes(meaning.trim())
    } else {
        spell::in_quotes(meaning)
    }
}

/// Removes the unit's folder and its slash from the end of `pieces`, and returns whether they were there.
fn drop_unit_folder(pieces: &mut Vec<Piece>) -> bool {
    for calls in UNIT_FOLDER {
        let with_slash = |call: &&str| [Piece::Call((*call).to_owned()), Piece::Text("/".to_owned())];
        let folder: Vec<Piece> = calls.iter().flat_map(with_slash).collect();
        if pieces.ends_with(&folder) {
            pieces.truncate(pieces.len() - folder.len());
            return true;
        }
    }
    false
}

fn convert_call(call: Node<'_>, had_folder: bool) -> String {
    let name = call.function().and_then(function).unwrap_or_default();
    let mut arguments: Vec<Vec<Piece>> = call.children().into_iter().map(pieces).collect();
    if name == "find_in_parent_folders" {
        if arguments.is_empty() {
            arguments.push(vec![Piece::Text(VALUES_FILE.to_owned())]);
        }
        if let [Piece::Text(file)] = &mut arguments[0][..]
            && is_include_path(call)
        {
            *file = with_new_name(file);
        }
        if let Some(fallback) = arguments.get_mut(1).filter(|_| had_folder) {
            fallback
                .splice(..0, [Piece::Call("get_terragrunt_dir()".to_owned()), Piece::Text("/".to_owned())]);
        }
    }
    let arguments: Vec<String> = arguments.iter().map(|argument| join(argument)).collect();
    format!("{name}({})", arguments.join(", "))
}

/// Whether `node` is the `path` of `include`, or a call that ends that path.
fn is_include_path(node: Node<'_>) -> bool {
    let Some(path) = node.enclosing_item() else { return false };
    let ends_path = || path.value.children().last() == Some(&node) && path.value.text().ends_with(")}\"");
    path.parent().is_some_and(|block| block.name() == "include") && (path.value == node || ends_path())
}

fn with_new_name(path: &str) -> String {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}{}", new_file_name(name, true))
}

fn join(pieces: &[Piece]) -> String {
    if let [Piece::Call(call)] = pieces {
        return call.clone();
    }
    let mut text = String::new();
    for piece in pieces {
        text = match piece {
            Piece::Text(more) => text + more,
            Piece::Call(call) => format!("{}${{{call}}}", spell::before_interpolation(&text)),
        };
    }
    format!("\"{text}\"")
}
