//! Source text and edits to it. Nothing here depends on a syntax tree.

mod byte_set;
mod edit;
mod fingerprint;
mod form;
mod history;
mod json;
mod likeness;
mod lines;
mod listing;
mod render;
mod span;
pub(crate) mod spare_commas;
pub(crate) mod spell;

pub(crate) use byte_set::ByteSet;
pub(crate) use edit::{Edit, Embedding, Piece, Precedence, Shape};
pub(crate) use fingerprint::fingerprint;
pub(crate) use form::{Form, is_raw_byte, text_of_bytes};
pub(crate) use history::History;
pub(crate) use likeness::did_you_mean;
pub(crate) use lines::{LineIndex, line_end, line_start};
pub(crate) use listing::listing;
pub(crate) use render::{crossing_edit, distinct, render};
pub(crate) use span::Span;
