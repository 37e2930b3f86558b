//! Finds the outputs that remote states read, and the modules that declare them. These are text scans, so
//! that code which has nothing to do with remote states is not parsed twice. A false match is harmless.

use memchr::memmem;

use super::listing::Listing;

/// What one reference takes from a `terraform_remote_state`.
#[derive(Debug, PartialEq)]
pub(super) enum Read<'t> {
    /// An output, in the syntax of 0.11.
    Legacy(&'t str),
    /// An output, through `.outputs`.
    Modern(&'t str),
    /// Any of its outputs.
    All,
}

impl Listing {
    pub(super) fn remote_reads(&self) -> impl Iterator<Item = Read<'_>> {
        const TYPE: &str = "terraform_remote_state.";
        let files = self.configuration.iter().flat_map(|file| &file.bytes);
        files
            .flat_map(|bytes| memmem::find_iter(bytes, TYPE).filter_map(|at| read(&bytes[at + TYPE.len()..])))
    }

    /// Whether the module may declare an output whose name is `wanted`.
    pub(super) fn may_have_output(&self, wanted: impl Fn(&str) -> bool) -> bool {
        self.configuration.iter().any(|file| {
            let bytes = file.bytes.as_deref().unwrap_or_default();
            memmem::find_iter(bytes, "output").any(|at| {
                let label = bytes[at + "output".len()..].trim_ascii_start();
                file.name.ends_with(".json") || wanted(name(label.strip_prefix(b"\"").unwrap_or(label)).0)
            })
        })
    }
}

/// What is read by the reference whose text goes on with `rest` after the data source's type.
fn read(rest: &[u8]) -> Option<Read<'_>> {
    let rest = after_instance(name(rest).1)?;
    let Some(attribute) = rest.strip_prefix(b".") else {
        // A quoted address is an entry of `depends_on`.
        return (!rest.starts_with(b"\"")).then_some(Read::All);
    };
    Some(match name(attribute) {
        ("outputs", [b'.', rest @ ..] | [b'[', b'"', rest @ ..]) => match name(rest) {
            (_, [b'$', ..]) => Read::All,
            (output, _) => Read::Modern(output),
        },
        ("outputs", _) => Read::All,
        (output, _) => Read::Legacy(output),
    })
}

/// Skips a splat or an index.
fn after_instance(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'.', b'*', rest @ ..] => Some(rest),
        [b'.', step @ ..] => {
            let (index, rest) = name(step);
            Some(if index.parse::<usize>().is_ok() { rest } else { text })
        }
        [b'[', ..] => {
            let mut depth = 0;
            let end = text.iter().take_while(|byte| **byte != b'\n').position(|byte| {
                depth += i32::from(*byte == b'[') - i32::from(*byte == b']');
                depth == 0
            })?;
            Some(&text[end + 1..])
        }
        _ => Some(text),
    }
}

/// The name that `text` starts with, and what follows it.
fn name(text: &[u8]) -> (&str, &[u8]) {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | 0x80..);
    let (name, rest) = text.split_at(text.iter().take_while(is_part).count());
    (std::str::from_utf8(name).unwrap_or_default(), rest)
}

#[cfg(test)]
mod tests {
    use super::{Read, read};

    #[test]
    fn each_spelling_of_a_reference_gives_its_output() {
        for (text, expected) in [
            ("net.tags[\"a\"]}", Some(Read::Legacy("tags"))),
            ("net.*.vpc-id}", Some(Read::Legacy("vpc-id"))),
            ("net.0.id}", Some(Read::Legacy("id"))),
            ("net[var.a[0]].outputs.id", Some(Read::Modern("id"))),
            ("net.outputs[\"id\"]", Some(Read::Modern("id"))),
            ("net.outputs[\"id_${var.a}\"]", Some(Read::All)),
            ("net.outputs\n", Some(Read::All)),
            ("net\"]", None),
        ] {
            assert_eq!(read(text.as_bytes()), expected, "{text}");
        }
    }
}
