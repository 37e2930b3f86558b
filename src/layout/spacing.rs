//! Sets the spaces between the tokens of a line.

use super::align::Column;
use super::page::{Gaps, Line, Page};
use super::token::Kind;

/// Sets every gap that an edit covers or touches, except for indentation and aligned columns.
pub(super) fn respace(page: &mut Page<'_>) {
    let gaps = &mut page.gaps;
    for line in page.lines.iter().filter(|line| !line.edits.is_empty()) {
        let aligned = [Column::Equals, Column::Comment].map(|column| column.token(gaps, line));
        let mut edits = line.edits.iter().peekable();
        for token in line.first + 1..=line.end {
            let gap = gaps.tokens[token].gap();
            while edits.next_if(|edit| edit.end() < gap.start()).is_some() {}
            if edits.peek().is_some_and(|edit| edit.start() <= gap.end()) && !aligned.contains(&Some(token)) {
                gaps.set(token, if wants_space(gaps, line, token) { " " } else { "" });
            }
        }
    }
}

/// Whether `terraform fmt` puts a space before `token`. This copies its quirks, such as `if(x)` and `"${-
/// 1}"`, because anything else would fail `terraform fmt -check`.
fn wants_space(gaps: &Gaps<'_>, line: &Line<'_>, token: usize) -> bool {
    use Kind::*;

    let left = token - 1;
    let before_left = (left > line.first).then(|| gaps.kind(left - 1));
    match (gaps.kind(left), gaps.kind(token)) {
        (_, LineEnd | Comma | Ellipsis | Joiner) | (Joiner | Not, _) | (Name, OpenParen) => false,
        (Comma, _) => true,
        (Name, _) if before_left == Some(Name) && gaps.spelling(left) == "in" => true,
        (Name | Number | Close | CloseBrace, OpenSquare) => false,
        (Minus, _) => !before_left.is_none_or(expects_operand),
        (OpenBrace, CloseBrace) => false,
        (OpenBrace, _) | (_, CloseBrace) => true,
        (TemplateHead | TemplateMiddle, OpenBrace) | (CloseBrace, TemplateMiddle | TemplateTail) => true,
        (OpenParen | OpenSquare | TemplateHead | TemplateMiddle, _) => false,
        (_, Close | TemplateMiddle | TemplateTail) => false,
        _ => true,
    }
}

/// Whether `terraform fmt` reads a `-` after this kind of token as a sign rather than a subtraction.
fn expects_operand(kind: Kind) -> bool {
    use Kind::*;

    matches!(kind, OpenParen | OpenSquare | OpenBrace | Comma | Equals | Minus | Not | Operator)
}
