use super::arguments::ignored;
use super::bodies::{Body, is_dynamic, name_of};
use super::{TEMPLATE, Upgraded, upgraded, uses};
use crate::analysis::{Age, AttributeRead, Context};
use crate::migration::{Detail, Message};
use crate::rewrite::{Findings, Transform, transform};
use crate::schema::upgrades::{self, Subject};
use crate::schema::{Block, Era, Field, Schemas, Type};
use crate::syntax::{Item, Node};
use crate::terraform::names::META_ARGUMENTS;
use crate::terraform::version::Version;

transform! {
    name: "latest-schema",
    stage: Upgrade,
    switch: Latest,

    /// Marks the code that today's providers reject, and that no rule could rewrite.
    ///
    /// It runs after the rules, and compares the code with the [built-in schemas](schemas.md).
    ///
    /// ```diff
    /// +# TFLIFT-TODO(latest-schema): aws 6 has no `aws_simpledb_domain`. See the provider's upgrade guides for what replaces it
    ///  resource "aws_simpledb_domain" "users" {
    ///    name = "users"
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// - A type, an argument or an attribute is gone, or an argument has become read-only or required.
    /// - A list has become a set, and the code depends on its order. For `domain_validation_options` with several
    ///   domains, create the records with `for_each` and move them in the state.
    ///
    /// A schema does not show which values are valid, or which arguments conflict. `tflift cutover` finds those.
    pub(crate) struct SchemaCheck;
}

impl Transform for SchemaCheck {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for block in upgraded(cx) {
            Checker { block: &block, findings }.check();
        }
    }
}

/// The schemas of one body, today and in 2019.
#[derive(Clone, Copy)]
struct Pair {
    new: &'static Block,
    old: Option<&'static Block>,
}

struct Checker<'k, 'c, 'a> {
    block: &'k Upgraded<'c, 'a>,
    findings: &'k mut Findings,
}

impl<'a> Checker<'_, '_, 'a> {
    fn check(&mut self) {
        let Upgraded { cx, subject, declaration, .. } = *self.block;
        let top = declaration.block;
        let Some(new) = Schemas::built_in(subject, Era::Current) else {
            match subject {
                Subject::Provider(_) => {}
                Subject::Type(..) if subject.provider() == TEMPLATE => {
                    let message =
                        Message::from(format!("`{}` needs the archived template provider", top.label(0)))
                            .with(
                                Detail::Help,
                                "render the text with `templatefile()` or `templatestring()`",
                            );
                    self.findings.manual(top.key(), message);
                }
                Subject::Type(_, type_name) => self.report(top.key(), &format!("has no `{type_name}`")),
            }
            return;
        };
        let schemas = Pair { new, old: Schemas::built_in(subject, Era::Legacy) };
        for item in
            declaration.blocks().flat_map(Item::items).filter(|item| !META_ARGUMENTS.contains(&item.name()))
        {
            self.check_item(item, schemas);
        }
        let is_set = |name: &str| declaration.blocks().any(|block| !Body::of(block).named(name).is_empty());
        self.check_required(top.key(), schemas, is_set);
        for (entry, names) in ignored::entries(declaration) {
            let name = names.first().map_or("all", |name| entry.source(*name));
            if name != "all" && new.field(name).is_none() {
                self.report(entry, &format!("has no `{name}` in `{}`", top.label(0)));
            }
        }
        for read in cx.attribute_reads(declaration).found {
            self.check_read(&read, schemas);
        }
    }

    fn check_item(&mut self, item: Item<'a>, schemas: Pair) {
        let name = name_of(item);
        let owner = self.block.declaration.block.label(0);
        let is_json = item.node.document().is_json;
        let Some(field) = schemas.new.field(name) else {
            if !is_json || !matches!(name, "//" | "dynamic") {
                self.report(item.key(), &format!("has no `{name}` in `{owner}`"));
            }
            return;
        };
        let is_block = item.equals().is_none() || is_dynamic(item);
        if !field.settable {
            self.report(item.key(), &format!("does not let you set `{name}` in `{owner}`"));
        } else if !is_json && (field.is_block && !is_block || is_block && field.body().is_none()) {
            let form = if is_block { "an argument" } else { "a block" };
            self.report(item.key(), &format!("takes `{name}` in `{owner}` as {form}"));
        } else if let Some(new) = field.body() {
            let inner = Pair { new, old: schemas.old.and_then(|old| old.field(name)).and_then(Field::body) };
            for body in Body::all_of(item) {
                body.node.items().for_each(|item| self.check_item(item, inner));
                self.check_required(item.key(), inner, |name| !body.named(name).is_empty());
            }
        }
    }

    /// What was required in 2019 too is either set, or was an error before.
    fn check_required(&mut self, at: Node<'a>, schemas: Pair, is_set: impl Fn(&str) -> bool) {
        let was_required =
            |name: &str| schemas.old.and_then(|old| old.field(name)).is_some_and(|it| it.required);
        let is_missing =
            |field: &&Field| field.required && !was_required(&field.name) && !is_set(&field.name);
        for field in schemas.new.fields.iter().filter(is_missing) {
            let problem = format!("{} requires `{}` here", self.provider(), field.name);
            self.findings
                .manual(at, Message::from(problem).with(Detail::Help, "set it to the value in the state"));
        }
    }

    fn check_read(&mut self, read: &AttributeRead<'a>, schemas: Pair) {
        let name = read.name();
        let owner = self.block.declaration.block.label(0);
        let Some(field) = schemas.new.field(name) else {
            if !read.node.error_is_caught() || schemas.old.is_some_and(|old| old.field(name).is_some()) {
                self.report(read.node, &format!("has no attribute `{name}` in `{owner}`"));
            }
            return;
        };
        let was_list =
            schemas.old.and_then(|old| old.field(name)).is_some_and(|it| matches!(it.ty, Type::List(_)));
        if was_list && matches!(field.ty, Type::Set(_)) && self.relies_on_list(read) {
            let problem =
                format!("{} makes `{name}` a set, which has no index and another order", self.provider());
            let help = "pick the element by one of its values with a `for` expression";
            self.findings.manual(read.node, Message::from(problem).with(Detail::Help, help));
        }
    }

    fn relies_on_list(&self, read: &AttributeRead<'a>) -> bool {
        let Upgraded { cx, module, subject, .. } = *self.block;
        let is_indexed = !read.is_splat && (!read.is_whole() || read.node.member_read().is_some());
        // A rule has put `tolist` around a set that has only one element.
        let is_converted = read.node.parent().and_then(Node::function) == Some("tolist");
        let old =
            cx.schemas.version(subject.provider(), Era::Legacy).and_then(Version::parse).unwrap_or_default();
        let saw_list = cx.age(module, subject.provider(), Version(old.0 + 1, 0, 0)) == Age::Older;
        saw_list && !is_converted && (is_indexed || uses::depends_on_order(cx, read.node))
            || !read.is_splat && read.is_whole() && read.node.member_read().is_some()
    }

    /// The provider with its major version, as in `aws 6`.
    fn provider(&self) -> String {
        let name = self.block.subject.provider();
        format!("{name} {}", upgrades::latest(name).unwrap_or_default().0)
    }

    fn report(&mut self, at: Node<'a>, problem: &str) {
        let message = Message::from(format!("{} {problem}", self.provider()));
        self.findings
            .manual(at, message.with(Detail::Help, "see the provider's upgrade guides for what replaces it"));
    }
}
