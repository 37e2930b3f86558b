mod argument;
mod translation;
mod verb;

use argument::Argument;
use translation::{STAR, Translation};
use verb::{Caveat, Operand};

use crate::analysis::spellings::HOLE;
use crate::analysis::{Context, Reference, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Kind, Node, Part};
use crate::text::{Piece, Precedence, spell};

transform! {
    name: "format-verbs",
    stage: Meaning,

    /// Keeps the text that `format` and `formatlist` gave.
    ///
    /// In 0.11 they are Go's `Sprintf`. In 1.x, `%v` gives a large number an exponent, `%q` escapes `<`, `>`
    /// and `&`, some flags pad differently, and `%c`, `*` and unused arguments are errors.
    ///
    /// ```diff
    ///  locals {
    /// -  bytes = "${format("%v", 2048 * 1024)}"
    /// -  team  = "${format("%q", "R&D")}"
    /// -  node  = "${format("%0*d", 4, 7)}"
    /// +  bytes = format("%d", 2048 * 1024)
    /// +  team  = format("\"%s\"", "R&D")
    /// +  node  = format("%04d", 7)
    ///  }
    /// ```
    ///
    /// A format string that comes from a variable keeps its spelling, and is adapted at the call.
    ///
    /// ## When to review
    ///
    /// Where a verb did not fit its argument, or an argument was extra or missing, Go wrote a complaint into
    /// the text, and that text is in the state. The rewrite keeps it. Take it out when a change is welcome.
    ///
    /// ```diff
    ///  locals {
    /// -  build = "${format("build-%d", "7")}"
    /// +  build = format("build-%%!d(string=%s)", "7")
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// A list or a map as an argument of `format`, and verbs that 1.x cannot imitate, such as `%x` of text
    /// that the code does not show.
    pub(crate) struct FormatVerbs;
}

impl Transform for FormatVerbs {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (node, operands) in slice.legacy_calls(cx, &["format", "formatlist"]) {
            let Some((&pattern, rest)) = operands.split_first() else { continue };
            let walks_lists = node.function() == Some("formatlist");
            let arguments = rest.iter().map(|argument| Argument::new(cx, *argument, walks_lists)).collect();
            match (Call { cx, node, pattern, arguments }).translate() {
                Ok((fix, None)) => findings.safe(node, fix),
                Ok((fix, Some(assumption))) => drop(findings.review(node, fix, assumption)),
                Err(cause) => findings.manual(node, cause),
            }
        }
    }
}

struct Call<'c, 'a> {
    cx: &'c Context<'a>,
    node: Node<'a>,
    pattern: Node<'a>,
    arguments: Vec<Argument<'a>>,
}

impl<'a> Call<'_, 'a> {
    /// The fix, and what a reviewer must know; or why there is none.
    fn translate(&self) -> Result<(Fix, Option<String>), String> {
        if self.arguments.iter().any(|argument| argument.value.is_list() || argument.value.is_map()) {
            return Err("0.11 printed Go's internal form of this list or map, which 1.x cannot".to_owned());
        }
        let written = self.written_string();
        let texts = written.map_or_else(|| self.cx.spellings(self.pattern), |string| vec![skeleton(string)]);
        let translate = |old: String| Ok((Translation::of(&old, &self.arguments)?, old));
        let all = texts.into_iter().map(translate).collect::<Result<Vec<_>, String>>()?;
        let count = self.arguments.len();
        let changed: Vec<_> =
            all.iter().filter(|(new, old)| new.text != *old || !new.keeps_arguments(count)).collect();
        let fix = match (written, changed.as_slice()) {
            (_, []) => Fix::none(),
            (Some(string), [(new, old)]) => self.in_place(string, new, old),
            _ => self.by_replacing(&all).map_or_else(|| self.by_cases(&changed), Ok)?,
        };
        let caveats: Vec<_> = all.iter().flat_map(|(new, _)| &new.caveats).collect();
        let caveat = caveats.iter().find(|it| ***it == Caveat::Complaint).or(caveats.first());
        Ok((fix, caveat.map(|caveat| self.explain(**caveat))))
    }

    /// The string that holds all the verbs, if only this call reads it.
    fn written_string(&self) -> Option<Node<'a>> {
        let pattern = self.pattern.peel();
        let is_sole_reader = |reference: Reference<'a>| {
            self.cx.modules_of(pattern).all(|module| module.references_to(reference.target).len() == 1)
        };
        let local = self.cx.local(pattern).filter(|_| Reference::of(pattern).is_some_and(is_sole_reader));
        let has_star = |string: &Node<'_>| string.texts().any(|(_, text)| text.contains('*'));
        let local = local.map(|local| local.value.peel()).filter(|it| !it.is_heredoc() && !has_star(it));
        let string = local.unwrap_or(pattern);
        let has_verb = |part: Node<'a>| self.cx.spellings(part).iter().any(|text| text.contains('%'));
        let splits_verb = || translation::close_verbs(&skeleton(string)) != skeleton(string);
        let is_string = matches!(string.kind(), Kind::Template(..));
        (is_string && !string.children().into_iter().any(has_verb) && !splits_verb()).then_some(string)
    }

    fn in_place(&self, string: Node<'a>, new: &Translation, old: &str) -> Fix {
        let respelled = match new.text == old {
            true => Fix::none(),
            false => Fix::expression(string, Precedence::Key, self.string(new, string.children())),
        };
        if new.keeps_arguments(self.arguments.len()) {
            return respelled;
        }
        let call = match string == self.pattern.peel() {
            true => {
                return Fix::expression(
                    self.node,
                    Precedence::Term,
                    self.call(self.string(new, string.children()), new),
                );
            }
            false => self.call(pieces![self.pattern], new),
        };
        respelled.and(Fix::expression(self.node, Precedence::Term, call))
    }

    /// Swaps verbs at the call, where that gives the new text for every old one.
    fn by_replacing(&self, all: &[(Translation, String)]) -> Option<Fix> {
        let mut swaps: Vec<_> = all.iter().flat_map(|(new, _)| &new.changes).collect();
        swaps.sort_unstable();
        swaps.dedup();
        let (first, _) = all.first()?;
        let swapped =
            |old: &String| swaps.iter().fold(old.clone(), |text, (from, to)| text.replace(from, to));
        let fits = |(new, old): &(Translation, String)| {
            new.stars.is_empty() && new.operands == first.operands && swapped(old) == new.text
        };
        let pattern = swaps.iter().fold(pieces![self.pattern], |inner, (from, to)| {
            let rest = format!(", {}, {})", spell::quoted(from), spell::quoted(to));
            [pieces!["replace("], inner, pieces![rest]].concat()
        });
        all.iter().all(fits).then(|| Fix::expression(self.node, Precedence::Term, self.call(pattern, first)))
    }

    /// Gives each format string that needs a change a call of its own.
    fn by_cases(&self, changed: &[&(Translation, String)]) -> Result<Fix, String> {
        if changed.iter().any(|(_, old)| old.contains(HOLE)) {
            return Err(
                "1.x reads this computed format string differently, and only a part of it is known".into()
            );
        }
        let call = |new| self.call(self.string(new, Vec::new()), new);
        if let ([(new, _)], Some(_)) = (changed, self.cx.value(self.pattern).constant()) {
            return Ok(Fix::expression(self.node, Precedence::Term, call(new)));
        }
        let case = |(new, old): &&'_ (Translation, String)| {
            let test = format!(" == {} ? ", spell::quoted(old));
            let call = self.call(self.string(new, Vec::new()), new);
            [pieces![self.pattern.operand(Precedence::Comparison), test], call, pieces![" : "]].concat()
        };
        let cases = changed.iter().flat_map(case).chain([self.node.into()]);
        Ok(Fix::expression(self.node, Precedence::Conditional, cases.collect()))
    }

    /// The new format string. `holes` are the interpolations of the old one.
    fn string(&self, new: &Translation, holes: Vec<Node<'a>>) -> Vec<Piece> {
        let (mut holes, mut stars) = (holes.into_iter(), new.stars.iter().map(|at| self.arguments[*at].node));
        let mut pieces = pieces!["\""];
        for part in new.text.split_inclusive([HOLE, STAR]) {
            let text = spell::in_quotes(part.trim_end_matches([HOLE, STAR]));
            pieces.extend(
                match part.chars().next_back().and_then(|last| match last {
                    HOLE => holes.next(),
                    STAR => stars.next(),
                    _ => None,
                }) {
                    Some(inner) => pieces![spell::before_interpolation(&text), "${", inner, "}"],
                    None => pieces![text],
                },
            );
        }
        pieces.push("\"".into());
        pieces
    }

    fn call(&self, pattern: Vec<Piece>, new: &Translation) -> Vec<Piece> {
        let operand = |Operand { index, wrap: (before, after) }: &Operand| match &self.arguments[*index] {
            list if list.is_walked && !before.is_empty() => {
                pieces![
                    ", [for item in ",
                    list.node.operand(Precedence::Or),
                    format!(" : {before}item{after}]")
                ]
            }
            argument => pieces![format!(", {before}"), argument.node, after.as_str()],
        };
        let opening = format!("{}(", self.node.function().unwrap_or_default());
        [pieces![opening], pattern, new.operands.iter().flat_map(operand).collect(), pieces![")"]].concat()
    }

    fn explain(&self, caveat: Caveat) -> String {
        match caveat {
            Caveat::Complaint => format!(
                "the verbs of `{}` do not fit its arguments, so 0.11 wrote a complaint that starts with `%!` into \
                 the text; the rewrite keeps that text, and mending it will change the plan",
                self.pattern.text()
            ),
            Caveat::Quoting => "1.x's `%q` escapes `<`, `>` and `&`, which 0.11's did not; \
                                this assumes that no quoted value holds one"
                .to_owned(),
            Caveat::Visible(index) => format!(
                "the new verb prints what 0.11 did for the values of `{}` that the code shows, and may not for others",
                self.arguments[index].node.text()
            ),
        }
    }
}

/// The text of a string, with a hole for each interpolation.
fn skeleton(string: Node<'_>) -> String {
    let text = |part: &Part| match part {
        Part::Text(run) => string.meaning(run).to_owned(),
        _ => HOLE.into(),
    };
    string.parts().iter().map(text).collect()
}
