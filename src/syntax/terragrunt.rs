//! Separates the `terragrunt` block of a variable file from the values around it. The block is in
//! Terragrunt's language, so each part is parsed with the other blanked out.

use super::tokens::{Token, skip_trivia, token};
use crate::text::Span;

#[derive(Clone, Copy)]
pub(crate) struct TerragruntBlock {
    /// From the keyword to the closing brace.
    pub(crate) whole: Span,
    /// The text between the braces.
    pub(crate) body: Span,
}

impl TerragruntBlock {
    pub(crate) fn find(text: &str) -> Option<Self> {
        memchr::memmem::find(text.as_bytes(), b"terragrunt")?;
        let mut at = 0;
        let mut depth = 0_usize;
        let mut keyword: Option<Span> = None;
        let mut opening = None;
        loop {
            let (next, span) = token(text, skip_trivia(text, at).ok()?).ok()?;
            match next {
                Token::End => return None,
                Token::Mark(b'{') if keyword.is_some() && depth == 0 => {
                    depth = 1;
                    opening = keyword.map(|keyword| keyword.through(span));
                }
                Token::Mark(b'{' | b'[') => depth += 1,
                Token::Mark(b'}' | b']') => depth = depth.checked_sub(1)?,
                _ => {}
            }
            if let Some(opening) = opening.filter(|_| depth == 0) {
                return Some(Self { whole: opening.through(span), body: opening.until(span) });
            }
            keyword = match span.of(text) {
                "terragrunt" | "\"terragrunt\"" => Some(span),
                "=" => keyword,
                _ => None,
            };
            at = span.end();
        }
    }

    /// `text` with the block's body blanked out.
    pub(super) fn values(self, text: &str) -> String {
        [&text[..self.body.start()], &" ".repeat(self.body.len()), &text[self.body.end()..]].concat()
    }

    /// `text` with all but the block's body blanked out.
    pub(super) fn settings(self, text: &str) -> String {
        let after = text.len() - self.body.end();
        [&" ".repeat(self.body.start()), self.body.of(text), &" ".repeat(after)].concat()
    }
}
