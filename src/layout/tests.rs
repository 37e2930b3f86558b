//! In each input, `«` and `»` enclose an edited range.

use super::tidy;
use crate::text::Span;

fn apply(text: &str, touched: &[Span]) -> String {
    let mut result = String::new();
    let mut done = 0;
    for (span, gap) in tidy(text, touched) {
        assert!(span.of(text).chars().chain(gap.chars()).all(|c| c == ' ' || c == '\t'));
        assert_ne!(span.of(text), gap);
        result += &text[done..span.start()];
        result += &gap;
        done = span.end();
    }
    result + &text[done..]
}

#[track_caller]
fn check(marked: &str, expected: &str) {
    let mut text = String::new();
    let mut touched = Vec::new();
    let mut start = 0;
    for c in marked.chars() {
        match c {
            '«' => start = text.len(),
            '»' => touched.push(Span::new(start, text.len())),
            _ => text.push(c),
        }
    }
    assert_eq!(apply(&text, &touched), expected);
}

#[track_caller]
fn check_unchanged(marked: &str) {
    check(marked, &marked.replace(['«', '»'], ""));
}

/// `formatted.txt` is what `terraform fmt` 1.15.5 makes of `unformatted.txt`.
#[test]
fn a_wholly_touched_file_comes_out_as_from_terraform_fmt() {
    let formatted = include_str!("samples/formatted.txt");
    for text in [include_str!("samples/unformatted.txt"), formatted] {
        assert_eq!(apply(text, &[Span::new(0, text.len())]), formatted);
    }
}

#[test]
fn spacing_changes_in_a_range_and_at_its_ends_only() {
    check("a = f( x,  «join(\",\",y)»  ,z )\n", "a = f( x, join(\",\", y),z )\n");
    check("a = «floor(»b/2«)»\n", "a = floor(b/2)\n");
    check("a = «» b+1 «»\n", "a = b+1\n");
    check("a = \"${ b }-${«c*2»} \"\n", "a = \"${ b }-${c * 2} \"\n");
}

#[test]
fn comments_literal_text_and_heredocs_stay() {
    check_unchanged("«a = \"x  =  \\\"1,2\\\" $${a+b} %%{ if }\" # a=1,2  \n/*  a\n      b */\n»");
    check_unchanged("«x {\n  a = <<-E\n b=1,2 ${c+1}\n E2\n${\nE\n}  \n      E  \n}\n»");
    check_unchanged("a=\"x «,y»\" # «a,b»c\n");
}

#[test]
fn new_lines_take_the_files_own_step() {
    let input = |step: &str| format!("a {{\n{step}b = 1\n«c {{\nd = [\n1,\n]\n}}\n»}}\n");
    for s in ["  ", "    ", "\t", "   "] {
        let expected = format!("a {{\n{s}b = 1\n{s}c {{\n{s}{s}d = [\n{s}{s}{s}1,\n{s}{s}]\n{s}}}\n}}\n");
        check(&input(s), &expected);
    }
}

#[test]
fn new_lines_follow_their_neighbours() {
    check("a {\n  b = 1\n}\nc {\n«d {}\n»     e {}\n}\n", "a {\n  b = 1\n}\nc {\n     d {}\n     e {}\n}\n");
    check("  a {«\nb = 1\n»}\n", "  a {\n    b = 1\n  }\n");
    check("a {\n# off\n  b {}«\nc {}»\n}\n", "a {\n# off\n  b {}\n  c {}\n}\n");
}

#[test]
fn a_line_keeps_its_indentation_when_its_start_is_rewritten() {
    check_unchanged("a {\n  b {}\n«c» {}\n       «d» {}\n«»   e {}\n}\n");
}

#[test]
fn moved_lines_lose_their_old_indentation() {
    check("«    a {\n      b = 1\n      \n    }\n»", "a {\n  b = 1\n\n}\n");
}

#[test]
fn a_split_line_is_indented() {
    check("a {«\n» b = 1«\n» cc = 2 «\n»}\n", "a {\n  b  = 1\n  cc = 2\n}\n");
}

#[test]
fn lines_sink_into_new_brackets() {
    check(
        "r {\n  «dynamic \"b\" {\nfor_each = x\ncontent» {\n    c {\n      d=1\n    }\n  }«\n}»\n}\n",
        "r {\n  dynamic \"b\" {\n    for_each = x\n    content {\n      c {\n        d=1\n      }\n    }\n  }\n}\n",
    );
}

#[test]
fn an_inserted_comment_stands_over_the_line_below() {
    check("a {\n  b {}\n«# x\n# y\n»     c {}\n}\n", "a {\n  b {}\n     # x\n     # y\n     c {}\n}\n");
    check("a {\n  «# x\n»b = 1\n  ccc = 2\n}\n", "a {\n  # x\n  b = 1\n  ccc = 2\n}\n");
    check("a {\n  b {}\n\t«# x\n»c {}\n}\n", "a {\n  b {}\n\t# x\n\tc {}\n}\n");
    check("a {\n  b {\n  «c = 1\n»}\n}\n", "a {\n  b {\n    c = 1\n  }\n}\n");
    check("a {\n  b {}\n«# x\n»}\n", "a {\n  b {}\n  # x\n}\n");
}

#[test]
fn a_rewritten_value_disturbs_no_group() {
    check_unchanged("a = «»x«»\nbbb = «y»\n");
    check_unchanged("a      = «»x«»\nbbb    = «y»\n");
    check_unchanged("a   = 1\nbbb = 2\n\nc = «x»\nddd = «y»\nee = «z»\n");
    check_unchanged("a     = 1\nbbb   = 2\ntags «= »{\n  c = 1\n}\n");
}

#[test]
fn a_touched_key_realigns_its_group_only() {
    check("«»a«» = 1\nbb  = 2\n\nc = 1\nddd = 2\n", "a  = 1\nbb = 2\n\nc = 1\nddd = 2\n");
    check("a = 1\ntags «= »{}\n", "a    = 1\ntags = {}\n");
}

#[test]
fn an_added_or_removed_line_realigns_its_group() {
    check("x {\n  a = 1\n«long = 2\n»}\n", "x {\n  a    = 1\n  long = 2\n}\n");
    check("x {\n  a    = 1\n  bb   = 2\n«»}\n", "x {\n  a  = 1\n  bb = 2\n}\n");
    check("x {\n«»  a    = 1\n  bb   = 2\n}\n", "x {\n  a  = 1\n  bb = 2\n}\n");
}

#[test]
fn a_line_that_cuts_a_group_realigns_both_parts() {
    check("a    = 1\n«# x\n»long = 2\nb    = 3\n", "a = 1\n# x\nlong = 2\nb    = 3\n");
    check("x {\n  long = 1\n  «# x\n»a    = 2\n}\n", "x {\n  long = 1\n  # x\n  a = 2\n}\n");
    check_unchanged("a = 1\nbbb = 2\n«# x\n»cc = 3\n");
    check_unchanged("a     = 1\nbb    = 2\n«\nc {}\n»");
}

#[test]
fn a_value_spread_over_lines_leaves_its_group() {
    check("a    = 1\nlong = «{\nk=1\n}»\nbb   = 2\n", "a = 1\nlong = {\n  k = 1\n}\nbb = 2\n");
    check("long = 1 # x\na    = «[\n1,\n]» # y\n", "long = 1 # x\na = [\n  1,\n] # y\n");
    check_unchanged("a = 1\nbb = 2\nlong = «[\n  1,\n]»\n");
}

#[test]
fn a_value_shrunk_to_one_line_joins_its_neighbours() {
    check("a  = 1\nbb = 2\nlong = «»x«»\nc = 3\n", "a    = 1\nbb   = 2\nlong = x\nc    = 3\n");
}

#[test]
fn trailing_comments_realign_beside_a_touched_line() {
    check("a = «x» # 1\nb = 100     # 2\n\nc = 1   # 3\n", "a = x   # 1\nb = 100 # 2\n\nc = 1   # 3\n");
    check("«aaa» = 1\nb = 2 # 1\nc = 30 # 2\n", "aaa = 1\nb   = 2  # 1\nc   = 30 # 2\n");
    check_unchanged("a = «x»\nb = 2     # 1\n");
}

#[test]
fn a_byte_order_mark_takes_no_column() {
    check("\u{feff}«a=1\nbb=2\n»", "\u{feff}a  = 1\nbb = 2\n");
}

#[test]
fn deep_nesting_needs_no_stack() {
    for piece in ["[\n", "\"${", "<<E\n${", "}\n"] {
        let text = piece.repeat(20_000);
        assert_eq!(apply(&text, &[Span::new(0, text.len())]).replace(' ', ""), text);
    }
}

#[test]
fn any_text_changes_only_in_its_blanks() {
    let pieces = [
        "a", "é", "1", " ", "\t", "\n", "\n", "=", "{", "}", "[", ")", "\"", "${", "~}", "\\", "#", "/*",
        "*/", "<<a", "-", ".", ",", "\r",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let text: String = (0..random.usize(..30)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let mut ends: Vec<usize> = (0..6).map(|_| random.usize(..=text.len() + 1)).collect();
        ends.sort_unstable();
        let touched: Vec<Span> = ends.chunks(2).map(|pair| Span::new(pair[0], pair[1])).collect();
        assert_eq!(apply(&text, &touched).replace([' ', '\t'], ""), text.replace([' ', '\t'], ""));
    }
}

#[test]
fn a_file_of_many_pages_comes_out_as_its_parts_do() {
    let (before, after) =
        ("a {\nb=[\n1,\n\n2]\ncc=1\n}\n\n", "a {\n  b = [\n    1,\n\n  2]\n  cc = 1\n}\n\n");
    let text = before.repeat(3000);
    assert!(super::token::pages(&text).count() > 2);
    assert!(apply(&text, &[Span::new(0, text.len())]) == after.repeat(3000));
}

#[test]
fn a_page_with_no_example_indents_as_the_pages_before_it() {
    let kept = "a {\n\tb = 1\n}\n\n".repeat(10) + &"c = 1\n\n".repeat(10_000);
    let text = kept.clone() + "d {\ne = 1\n}\n";
    assert!(apply(&text, &[Span::new(kept.len(), text.len())]).ends_with("d {\n\te = 1\n}\n"));
}
