pub(super) mod ignored;
mod moves;
mod values;

use moves::Moves;

use super::bodies::{Body, is_dynamic};
use super::{Upgraded, upgraded};
use crate::analysis::Context;
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::upgrades::{ArgumentEdit, Change, Rule, ValueEdit};
use crate::syntax::Item;

transform! {
    name: "latest-arguments",
    stage: Upgrade,
    switch: Latest,

    /// Renames, moves and removes the arguments that a newer provider has changed, and keeps their old defaults.
    ///
    /// References and `ignore_changes` follow a renamed argument. The rules also reach into `dynamic` blocks.
    ///
    /// ```diff
    ///  resource "aws_eip" "outbound" {
    /// -  vpc = true
    /// +  domain = "vpc"
    ///  }
    ///
    ///  resource "aws_vpc" "main" {
    /// -  cidr_block         = "10.0.0.0/16"
    /// -  enable_classiclink = false
    /// +  cidr_block = "10.0.0.0/16"
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// A default has changed, and neither the constraints nor a lock file show which one the code relies on.
    ///
    /// ## When it is manual
    ///
    /// The change has no exact rewrite. The message says what to do.
    pub(crate) struct Arguments;
}

impl Transform for Arguments {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for block in upgraded(cx) {
            let mut editor = Editor { block: &block, moves: Moves::default(), edited: Vec::new(), findings };
            for rule in block.rules() {
                if let Change::Argument { path, edit } = &rule.change {
                    editor.apply(rule, path, edit);
                }
            }
            let moves = editor.moves.into_fix();
            findings.safe(block.declaration.block.key(), moves);
        }
    }
}

/// Applies the rules to one block.
struct Editor<'e, 'c, 'a> {
    block: &'e Upgraded<'c, 'a>,
    /// Moves into other blocks are gathered, because several may share a new block.
    moves: Moves<'a>,
    /// The first rule that fits an item is the only one to change it.
    edited: Vec<Item<'a>>,
    findings: &'e mut Findings,
}

impl<'a> Editor<'_, '_, 'a> {
    fn apply(&mut self, rule: &'static Rule, path: &'static [&'static str], edit: &'static ArgumentEdit) {
        let Some((name, outer)) = path.split_last() else { return };
        let declaration = self.block.declaration;
        for chain in declaration.blocks().flat_map(|block| Body::of(block).chains(outer)) {
            let Some(&body) = chain.last().filter(|body| self.block.meets(rule, **body)) else { continue };
            if let ArgumentEdit::Default(value) = edit {
                self.add_default(rule, body, name, value);
            }
            for item in body.named(name) {
                if !self.edited.contains(&item) {
                    self.edit(rule, path, edit, &chain, item);
                }
            }
        }
        if self.block.meets(rule, Body::of(declaration.block)) || !outer.is_empty() {
            self.follow(path, edit);
        }
    }

    fn add_default(&mut self, rule: &Rule, body: Body<'a>, name: &str, value: &str) {
        let declaration = self.block.declaration;
        let is_top = declaration.blocks().any(|block| block.value == body.node);
        let is_set = if is_top { declaration.get(name).is_some() } else { !body.named(name).is_empty() };
        if is_set || body.node.document().is_override() {
            return;
        }
        let Some(block) = body.node.enclosing_item() else { return };
        let fix = if value == "{}" {
            Fix::append(body.node, pieces![format!("\n{name} {{}}")])
        } else {
            let last_argument = body.node.items().take_while(|item| item.equals().is_some()).last();
            Fix::add_argument(block, last_argument, name, value)
        };
        self.block.report(rule, block.key(), fix, &format!("the default of `{name}`"), self.findings);
    }

    fn edit(
        &mut self,
        rule: &Rule,
        path: &'static [&'static str],
        edit: &'static ArgumentEdit,
        chain: &[Body<'a>],
        item: Item<'a>,
    ) {
        let cx = self.block.cx;
        let is_native = !item.node.document().is_json;
        let fix = match edit {
            ArgumentEdit::Move { to, value }
                if to.split_last().map(|it| it.1) == path.split_last().map(|it| it.1) =>
            {
                let new = to.last().copied().unwrap_or_default();
                let is_taken =
                    new != item.name() && chain.last().is_some_and(|body| !body.named(new).is_empty());
                if is_taken { Fix::none() } else { values::renamed(cx, item, new, value) }
            }
            ArgumentEdit::Move { to, value } if is_native && !is_dynamic(item) => {
                self.moves.add(chain, path, to, item, values::after_name(cx, item, value));
                self.edited.push(item);
                Fix::none()
            }
            ArgumentEdit::Write { text, .. } if is_native && item.equals().is_some() => {
                values::written(item, text)
            }
            ArgumentEdit::Blocks { to, arguments } if is_native => {
                values::blocks(item, &to.concat(), arguments)
            }
            ArgumentEdit::Remove => Fix::remove(item.node),
            ArgumentEdit::EmptyIsNull => values::null_for_empty(cx, item),
            ArgumentEdit::DigitIsBool if is_native => values::bool_for_digit(cx, item.value.peel()),
            ArgumentEdit::Manual(problem) => {
                return self.block.report_manual(rule, item.key(), problem, self.findings);
            }
            // What is left stays as it is, and the check of the schema reports it.
            _ => Fix::none(),
        };
        self.edited.extend((!fix.is_empty()).then_some(item));
        self.block.report(rule, item.key(), fix, &format!("`{}`", item.name()), self.findings);
    }

    /// Updates what names the argument: `ignore_changes`, and the references to it.
    fn follow(&mut self, path: &[&str], edit: &ArgumentEdit) {
        let Upgraded { cx, declaration, .. } = *self.block;
        let mut fix = match edit {
            ArgumentEdit::Move { to, .. }
            | ArgumentEdit::Write { to, .. }
            | ArgumentEdit::Blocks { to, .. } => ignored::rename(declaration, path, to),
            ArgumentEdit::Remove => ignored::remove(declaration, path),
            _ => Fix::none(),
        };
        if let ([old], ArgumentEdit::Move { to, value: ValueEdit::Keep }) = (path, edit) {
            for read in cx.attribute_reads(declaration).found.iter().filter(|read| read.name() == *old) {
                // An index after a splat would apply to the whole list.
                if to.len() == 1 || !read.is_splat {
                    fix = fix.and(Fix::text(read.node, read.step.span, to.join("[0].")));
                }
            }
        }
        self.findings.safe(declaration.block.key(), fix);
    }
}
