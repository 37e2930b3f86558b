mod argument;
mod translation;
mod verb;

use argument::Argument;
use translation::{STAR, Translation};
use verb::{Caveat, Operand};

use crate::analysis::spellings::HOLE;
use crate::analysis::{Context, Reference, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Kind, Node, Nodes, Part};
use crate::text::{Piece, Precedence, spell};

transform! {
    name: "format-verbs",
    stage: Meaning,

    /// Keeps the strings that `format` and `formatlist` returned in 0.11.
    ///
    /// In 0.11 these functions use Go's `Sprintf`. In 1.x, `%v` writes a large number with an exponent, `%q`
    /// escapes `<`, `>` and `&`, some flags pad differently, and `%c`, `*` and unused arguments are errors.
    ///
    /// ```diff
    ///  locals {
    /// -  bytes = "${format("%v", 2048 * 1024)}"
    /// -  team  = "${format("%q", "R&D")}"
    /// -  node  = "${format("%0*d", 4, 7)}"
    /// +  bytes = format("%d", 2048 * 1024)
    /// +  team  = "\"R&D\""
    /// +  node  = format("%04d", 7)
    ///  }
    /// ```
    ///
    /// A format string that comes from a variable is left unchanged, and is adapted where `format` is called.
    ///
    /// ## When to review
    ///
    /// If a verb did not match the type of its argument, or an argument was extra or missing, 0.11 wrote an
    /// error marker such as `%!d(string=7)` into the result, and that string is in the state. The rewrite
    /// keeps the marker. Remove it when you are ready for the value to change.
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
    /// A list or map is passed to `format`, or a verb has no equivalent in 1.x, such as `%x` for a string
    /// whose value is not in the code. Rewrite the call to give the value in your state.
    pub(crate) struct FormatVerbs;
}

impl Transform for FormatVerbs {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (node, operands) in slice.legacy_calls(cx, &["format", "formatlist"]) {
            let Some((&pattern, rest)) = operands.split_first() else { continue };
            let is_formatlist = node.function() == Some("formatlist");
            let arguments = rest.iter().map(|argument| Argument::new(cx, *argument, is_formatlist)).collect();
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
    /// Returns the fix and an optional `review` message, or else the message for a `manual` finding.
    fn translate(&self) -> Result<(Fix, Option<String>), String> {
        if self.arguments.iter().any(|argument| argument.value.is_list() || argument.value.is_map()) {
            return Err(
                "0.11 printed this list or map in Go's internal format, which 1.x cannot reproduce. Use \
                 `join` or `jsonencode` and accept the change, or use the value from the state"
                    .to_owned(),
            );
        }
        let written = self.written_string();
        let texts =
            written.map_or_else(|| self.cx.spellings(self.pattern), |string| vec![text_with_holes(string)]);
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
        let caveat = caveats.iter().find(|it| ***it == Caveat::GoError).or(caveats.first());
        Ok((fix, caveat.map(|caveat| self.explain(**caveat))))
    }

    /// The format string, if it can be edited in place: it contains all the verbs, and only this call uses
    /// it.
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
        let splits_verb = || translation::close_verbs(&text_with_holes(string)) != text_with_holes(string);
        let is_string = matches!(string.kind(), Kind::Template(..));
        (is_string && !string.children().into_iter().any(has_verb) && !splits_verb()).then_some(string)
    }

    fn in_place(&self, string: Node<'a>, new: &Translation, old: &str) -> Fix {
        let new_string = || self.string(new, string.children());
        let respelled = if new.text == old {
            Fix::none()
        } else {
            Fix::expression(string, Precedence::Key, new_string())
        };
        if new.keeps_arguments(self.arguments.len()) {
            return respelled;
        }
        if string == self.pattern.peel() {
            return Fix::expression(self.node, Precedence::Term, self.call(new_string(), new));
        }
        respelled.and(Fix::expression(self.node, Precedence::Term, self.call(pieces![self.pattern], new)))
    }

    /// Wraps the format string in `replace` calls, if that translates every value that it can have.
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

    /// Writes a conditional with a separate call for each value of the format string that needs a change.
    fn by_cases(&self, changed: &[&(Translation, String)]) -> Result<Fix, String> {
        if changed.iter().any(|(_, old)| old.contains(HOLE)) {
            return Err(
                "1.x reads this computed format string differently, and tflift knows only part of it. \
                 Rewrite its verbs for 1.x by hand"
                    .into(),
            );
        }
        let call = |new| self.call(self.string(new, Nodes::new()), new);
        if let ([(new, _)], Some(_)) = (changed, self.cx.value(self.pattern).constant()) {
            return Ok(Fix::expression(self.node, Precedence::Term, call(new)));
        }
        let case = |(new, old): &&'_ (Translation, String)| {
            let test = format!(" == {} ? ", spell::quoted(old));
            let call = self.call(self.string(new, Nodes::new()), new);
            [pieces![self.pattern.operand(Precedence::Comparison), test], call, pieces![" : "]].concat()
        };
        let cases = changed.iter().flat_map(case).chain([self.node.into()]);
        Ok(Fix::expression(self.node, Precedence::Conditional, cases.collect()))
    }

    /// The new format string. `holes` are the interpolations of the old one.
    fn string(&self, new: &Translation, holes: Nodes<'a>) -> Vec<Piece> {
        let mut holes = holes.into_iter();
        let mut stars = new.stars.iter().map(|at| self.arguments[*at].node);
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
            list if list.is_iterated && !before.is_empty() => {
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
            Caveat::GoError => format!(
                "the verbs in `{}` do not match the arguments, so 0.11 wrote an error marker starting \
                 with `%!` into the result. The rewrite keeps the marker, because removing it would \
                 change the plan",
                self.pattern.text()
            ),
            Caveat::Quoting => {
                "`%q` escapes `<`, `>` and `&` in 1.x, but did not in 0.11. This assumes that the quoted \
                 values contain none of these characters"
                    .to_owned()
            }
            Caveat::KnownValuesOnly(index) => format!(
                "the rewritten format string gives the 0.11 result for the values of `{}` in the code. \
                 Check any other values that it can have",
                self.arguments[index].node.text()
            ),
        }
    }
}

/// The text of a string, with [`HOLE`] in place of each interpolation.
fn text_with_holes(string: Node<'_>) -> String {
    let text = |part: &Part| match part {
        Part::Text(run) => string.meaning(run).to_owned(),
        _ => HOLE.into(),
    };
    string.parts().iter().map(text).collect()
}
