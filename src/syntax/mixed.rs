//! Parses a file that is partly 0.11 and partly 1.x. The HCL 1 parser reads the structure, and hands each
//! value that it cannot read to the HCL 2 parser. The tree records which spans are HCL 2.

use super::hcl1::Parser;
use super::mask::Enclosure;
use super::tokens::skip_trivia;
use super::tree::NodeId;
use super::{Document, Kind, Parsed, hcl2};
use crate::text::Span;

/// Which language to use for the parts of a mixed file that are valid in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mixing {
    PrefersLegacy,
    PrefersModern,
}

/// Block types that are valid HCL 1 syntax, but were introduced after 0.11.
const MODERN_BLOCKS: [&str; 16] = [
    "action",
    "action_trigger",
    "check",
    "cloud",
    "dynamic",
    "encryption",
    "ephemeral",
    "import",
    "moved",
    "postcondition",
    "precondition",
    "provider_meta",
    "removed",
    "required_providers",
    "state_store",
    "validation",
];

impl Document {
    /// Whether `span` lies in a modern part of a mixed file.
    pub(crate) fn is_modern_at(&self, span: Span) -> bool {
        let parts = &self.tree.modern_parts;
        let after = parts.partition_point(|part| part.start() <= span.start());
        after.checked_sub(1).is_some_and(|last| span.end() <= parts[last].end())
    }
}

impl Parser<'_> {
    /// Parses the next value in whichever language accepts all of it.
    pub(super) fn mixed_value(&mut self, verbatim: bool, enclosure: Enclosure) -> Parsed<NodeId> {
        let start = skip_trivia(self.text, self.at)?;
        let nodes = self.tree.len();
        let parts = self.tree.modern_parts.len();
        let keys = self.keys.len();
        let depth = self.depth;
        self.open_values += 1;
        let legacy = self.legacy_value(verbatim);
        self.open_values -= 1;
        let legacy = match legacy {
            Ok(_) if self.expression_goes_on(enclosure) => None,
            Ok(value) => {
                let span = self.tree.span(value);
                let is_string = matches!(self.tree.kind(value), Kind::Template(..));
                let wants_modern = self.mixing == Some(Mixing::PrefersModern)
                    || is_string && ["%{", "${~"].iter().any(|mark| span.of(self.text).contains(mark));
                if !wants_modern || !hcl2::is_expression(span.of(self.text)) {
                    return Ok(value);
                }
                None
            }
            Err(error) => Some(error),
        };
        self.tree.truncate(nodes);
        self.tree.modern_parts.truncate(parts);
        self.keys.truncate(keys);
        self.depth = depth;
        let value = hcl2::value(self.text, start, enclosure, &mut self.tree).map_err(|modern| {
            legacy.filter(|legacy| legacy.span.start() > modern.span.start()).unwrap_or(modern)
        })?;
        self.at = self.tree.span(value).end();
        self.tree.modern_parts.push(self.tree.span(value));
        Ok(value)
    }

    /// Whether an operator, an index or an attribute follows the value, which only HCL 2 allows.
    fn expression_goes_on(&self, enclosure: Enclosure) -> bool {
        let Ok(next) = skip_trivia(self.text, self.at) else { return false };
        (enclosure == Enclosure::Element || !self.text[self.at..next].contains('\n'))
            && self.text[next..].starts_with(|mark| "?+-*/%<>=!&|.[".contains(mark))
    }

    /// Records the item at `span` as HCL 2, if it should be read that way and is valid HCL 2.
    pub(super) fn mark_if_modern(&mut self, span: Span, name: &str, is_block: bool) {
        let wanted = self.mixing == Some(Mixing::PrefersModern) || is_block && MODERN_BLOCKS.contains(&name);
        if wanted && self.open_values == 0 && hcl2::parse(span.of(self.text)).is_ok() {
            let parts = &mut self.tree.modern_parts;
            parts.truncate(parts.partition_point(|part| part.start() < span.start()));
            parts.push(span);
        }
    }
}
