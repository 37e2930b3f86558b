//! Makes new inputs from the project's fixtures.

use std::fs;
use std::path::Path;

use fastrand::Rng;

/// Text to insert: tokens that the parsers look for, and characters that editors leave in files.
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

/// One of `samples`, with a few pieces removed, repeated or inserted.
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

/// Generates valid or nearly valid HCL 2, with unusual forms that no fixture has.
pub(super) fn near_hcl(rng: &mut Rng) -> Vec<u8> {
    let mut text = "B".to_owned();
    for round in 0..8 {
        let mut expand = |symbol: char| {
            let (_, forms) = GRAMMAR.iter().find(|(name, _)| *name == symbol)?;
            let forms: Vec<_> = forms.split('|').collect();
            Some(forms[if round > rng.usize(2..5) { 0 } else { rng.usize(..forms.len()) }])
        };
        text = text.chars().map(|it| expand(it).map_or(it.to_string(), str::to_owned)).collect();
    }
    text.replace('¦', "|").into_bytes()
}

/// Each capital letter expands to one of its `|`-separated forms. The first form ends the expansion soonest.
const GRAMMAR: [(char, &str); 9] = [
    ('B', "a = V\n|NW=WVW\nB|NW=WVW\nB|N LW{W\nB}W\nB|N L{WN=VW}\n|N {W}W|a = V|a=V,\n"),
    ('W', "| | | |\t|\n| # c\n|// c\n|/* c */|/*\n*/|\r|/*/"),
    ('L', "|\"T\"|N|\"a\"\"b\"|a \"\"|1"),
    (
        'V',
        "a|N|NS|NSS|D|\"T\"|\"TT\"|VWOWV|V O V O V|!WV|-V|VW?WVW:WV|(WVW)|(V)S|f(WVW,WV)S|N(V,W)|f(V...)|VS|\
           [WVW,WVW]|[]|[V,W]|{WNW=WVW}|{\"T\" = V,WN = V\nW}|{a = V\nb = V,}|{}|<<e\nT\ne\n|[for a in V : V]",
    ),
    ('S', ".a|.N|.D|.*|[*]|[WVW]|W.a|.Wa|[ * ]|W[0]|.0.1"),
    ('N', "a|b-c|_d|true|false|null|for|if|e1|é|a-|nulls|for-a|true-a|a::b"),
    ('D', "1|0|01|1.5|1.|1e3|1.5.2|00.50|0x1|99999999999999999999|1-1"),
    ('O', "+|-|*|/|%|==|!=|<|<=|>|>=|&&|¦¦|=|&"),
    (
        'T',
        "x||${WVW}|x${V}y|$|%|$$|$${a}|%%{|$x %y|\\n|\\|é|\t|\r|\u{1}|${~a~}|%{if a}b%{endif}|}|# x|longer than ten",
    ),
];
