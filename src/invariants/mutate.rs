//! Makes new inputs from the project's fixtures.

use std::fs;
use std::path::Path;

use fastrand::Rng;

/// What people and tools leave in files, and what the parsers look for.
const FRAGMENTS: [&str; 30] = [
    "\"",
    "${",
    "}",
    "{",
    "[",
    "]",
    "(",
    ")",
    ",",
    "=",
    "\n",
    "\r\n",
    "\t",
    " ",
    "# note\n",
    "/* note */",
    "$$",
    "%{",
    "\\",
    "<<EOT\n",
    "\nEOT\n",
    "true",
    "010",
    "-1",
    ".*.",
    ".0",
    " / 2",
    " == 1",
    "é",
    "\u{feff}",
];

/// The text of every fixture whose name ends in `extension`.
pub(super) fn samples(extension: &str) -> Vec<Vec<u8>> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let mut walk = ignore::WalkBuilder::new(tests.join("cases"));
    let entries = walk.add(tests.join("fixtures")).sort_by_file_name(Ord::cmp).build().flatten();
    let files = entries.filter(|entry| entry.file_name().to_string_lossy().ends_with(extension));
    files.filter_map(|entry| fs::read(entry.path()).ok()).collect()
}

/// One of `samples`, with a few pieces cut out, repeated, or put in from elsewhere.
pub(super) fn mutant(rng: &mut Rng, samples: &[Vec<u8>]) -> Vec<u8> {
    let pick = |rng: &mut Rng| {
        let sample = &samples[rng.usize(..samples.len())];
        let by_line = rng.bool();
        let ends = move |byte: &u8| if by_line { *byte == b'\n' } else { !byte.is_ascii_alphanumeric() };
        sample.split_inclusive(ends).collect::<Vec<_>>()
    };
    let mut pieces = pick(rng);
    for _ in 0..rng.usize(1..=3) {
        let at = rng.usize(..=pieces.len());
        match rng.usize(..5) {
            0 if at < pieces.len() => drop(pieces.remove(at)),
            1 if at < pieces.len() => pieces.insert(at, pieces[at]),
            2 => pieces.insert(at, FRAGMENTS[rng.usize(..FRAGMENTS.len())].as_bytes()),
            _ => {
                let other = pick(rng);
                pieces.splice(at..at, rng.choice(other));
            }
        }
    }
    pieces.concat()
}
