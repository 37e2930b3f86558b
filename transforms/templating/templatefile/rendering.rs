//! Builds an expression with the same value as the data source's `rendered` attribute.

use std::collections::BTreeMap;

use super::text::{Text, ends_in_heredoc, ignores_type};
use super::{Converted, inline};
use crate::Providers;
use crate::analysis::templates::TemplateSource;
use crate::analysis::values::{Mark, NewType};
use crate::analysis::{Context, Module, Versioned};
use crate::rewrite::{Fix, pieces};
use crate::syntax::{Kind, Node};
use crate::terraform::version::Version;
use crate::text::{Piece, Precedence, spell, text_of_bytes};
use crate::transforms::templating::as_local;

const NO_TEMPLATE_INSIDE: &str = "the template provider also rendered values that were interpolated into the template, and \
    the new local does not; check that none of them contains `${` or `%{`";
const UNSEEN_FILE: &str = "tflift cannot find every template file that this renders; check that none calls `list()` \
    or `map()`, which `templatefile()` does not support";
const SECRET: &str = "a value in `vars` is sensitive, so the new local is sensitive too; the next plan may \
    mark arguments that use it as sensitive, but no value changes";

/// The first Terraform version with `templatestring()`.
const TEMPLATESTRING: Version = Version(1, 9, 0);

pub(super) struct Rendering<'c, 'a> {
    pub(super) cx: &'c Context<'a>,
    module: &'c Module<'a>,
    vars: Option<Node<'a>>,
    /// The value of each template variable, if `vars` is a literal map.
    pub(super) entries: Option<BTreeMap<&'a str, Node<'a>>>,
    /// Edits inside `vars`.
    pub(super) edits: Fix,
    pub(super) assumptions: Vec<&'static str>,
    pub(super) bound_names: Vec<String>,
}

impl<'c, 'a> Rendering<'c, 'a> {
    pub(super) fn new(cx: &'c Context<'a>, module: &'c Module<'a>, vars: Option<Node<'a>>) -> Self {
        let entries = match vars {
            None => Some(BTreeMap::new()),
            Some(vars) if vars.is_object() => {
                vars.items().map(|it| Some((it.key().literal()?, it.value))).collect()
            }
            Some(_) => None,
        };
        let is_secret = vars.is_some_and(|vars| cx.value(vars).deep_marks().contains(&Mark::Sensitive));
        let assumptions = is_secret.then_some(SECRET).into_iter().collect();
        Self { cx, module, vars, entries, edits: Fix::none(), assumptions, bound_names: Vec::new() }
    }

    pub(super) fn of(&mut self, template: Node<'a>) -> Converted<Vec<Piece>> {
        let template = template.peel();
        if let Some(&[path]) = template.call_to("file").as_deref() {
            return self.file(path, path.into());
        }
        match template.kind() {
            Kind::Conditional(condition, yes, no) => {
                let [yes, no] = [self.of(template.at(yes))?, self.of(template.at(no))?];
                if ends_in_heredoc(&yes) || ends_in_heredoc(&no) {
                    return Err("its template is a conditional with a heredoc");
                }
                let condition = template.at(condition).operand(Precedence::Or);
                Ok([pieces![condition, " ? "], yes, pieces![" : "], no].concat())
            }
            Kind::Template(..) if self.cx.options.providers == Providers::Latest => {
                inline::render(self, template).or_else(|_| self.with_templatestring(template))
            }
            Kind::Template(..) => inline::render(self, template),
            _ => self.computed(template),
        }
    }

    fn file(&mut self, path: Node<'a>, spelled: Piece) -> Converted<Vec<Piece>> {
        let contents: Vec<_> = self.cx.contents(path).collect();
        let texts = contents
            .iter()
            .map(|(_, bytes)| Text::parse(&text_of_bytes(bytes)))
            .collect::<Converted<Vec<_>>>()?;
        let paths = self.cx.paths(path);
        let sees_all = paths.complete && !texts.is_empty() && texts.len() == paths.known.len();
        self.assumptions.extend((!sees_all).then_some(UNSEEN_FILE));
        let is_given = |name: &str| self.entries.as_ref().is_none_or(|entries| entries.contains_key(name));
        if texts.iter().flat_map(Text::vars).any(|(_, name)| !is_given(name)) {
            return Err(
                "its template uses a variable that `vars` does not set, which `templatefile()` rejects \
                 even in an unused branch",
            );
        }
        if texts.iter().flat_map(Text::files_in_folders).any(|(folder, name)| self.is_missing(folder, name)) {
            return Err(
                "its template reads a file that does not exist, so `templatefile()` would not validate",
            );
        }
        let vars = self.vars.map(|vars| self.cx.value(vars));
        if vars
            .iter()
            .flat_map(|vars| vars.maps())
            .flat_map(|map| map.entries.keys())
            .any(|it| !spell::is_identifier(it))
        {
            return Err("a key in its `vars` is not a valid variable name for `templatefile()`");
        }
        let computes_with = |name: Option<&str>| {
            let mut uses = texts.iter().flat_map(Text::vars);
            !sees_all || uses.any(|(node, used)| name.is_none_or(|name| name == used) && !ignores_type(node))
        };
        let call = [pieces!["templatefile(", spelled, ", "], self.vars(computes_with), pieces![")"]].concat();
        let gives_other_type =
            |text: &Text| text.sole_expression().is_some_and(|it| it.as_reference().is_none());
        Ok(if texts.iter().any(gives_other_type) { as_string(call) } else { call })
    }

    /// Whether a folder that the template's variable `folder` names has no file `name`.
    fn is_missing(&self, folder: &str, name: &str) -> bool {
        let value = self.entries.as_ref().and_then(|entries| entries.get(folder));
        value.is_some_and(|value| {
            self.cx.paths(*value).known.iter().any(|it| !self.cx.disk.exists(&it.join(name)))
        })
    }

    fn computed(&mut self, template: Node<'a>) -> Converted<Vec<Piece>> {
        // The local may be in another file, and a fix can copy spans only within one, so copy the path as
        // text.
        if let Some(&[path]) =
            self.cx.local(template).and_then(|it| it.value.peel().call_to("file")).as_deref()
            && !path.text().contains("template_file")
        {
            return self.file(path, path.text().into());
        }
        if self.entries.as_ref().is_some_and(BTreeMap::is_empty) && self.is_plain_text(template) {
            let value = pieces![template.operand(Precedence::Conditional)];
            return Ok(if self.is_string(template) { value } else { as_string(value) });
        }
        let releases = self.cx.releases(self.module, Versioned::Terraform);
        let is_available = template.as_reference().is_some() && releases.are_all_from(TEMPLATESTRING);
        if !is_available && self.cx.options.providers != Providers::Latest {
            return Err("its template is computed, which needs `templatestring()` from Terraform 1.9");
        }
        self.with_templatestring(template)
    }

    fn with_templatestring(&mut self, template: Node<'a>) -> Converted<Vec<Piece>> {
        self.cx.value(template).texts().try_for_each(|text| Text::parse(text).map(drop))?;
        let vars = self.vars(|_| true);
        self.edits = std::mem::take(&mut self.edits).requiring(TEMPLATESTRING);
        if template.as_reference().is_some() {
            return Ok([pieces!["templatestring(", template, ", "], vars, pieces![")"]].concat());
        }
        // The function takes its template only by reference.
        let line_end = if template.is_heredoc() { "\n" } else { "" };
        let opening =
            pieces!["one([for source_text in [", template, line_end, "] : templatestring(source_text, "];
        Ok([opening, vars, pieces![")])"]].concat())
    }

    /// Whether the value of `node` has no template syntax, as far as the code shows.
    pub(super) fn is_plain_text(&mut self, node: Node<'a>) -> bool {
        let is_template = |text: &str| text.contains("${") || text.contains("%{");
        let mut assumes = self.cx.value(node).inputs().next().is_some();
        for source in self.cx.template_sources(node) {
            match source {
                TemplateSource::File { .. } => return false,
                TemplateSource::Inline(text) if text.texts().any(|(_, text)| is_template(text)) => {
                    return false;
                }
                TemplateSource::Inline(_) => {}
                TemplateSource::Computed(value) => {
                    let value = self.cx.value(value);
                    assumes |= !value.is_surely(NewType::Number) && !value.is_surely(NewType::Bool);
                }
            }
        }
        self.assumptions.extend(assumes.then_some(NO_TEMPLATE_INSIDE));
        true
    }

    pub(super) fn is_string(&self, node: Node<'a>) -> bool {
        self.cx.value(node).is_surely(NewType::String)
    }

    /// Copies `vars`, converting to a string each value whose type matters to the template.
    /// `computes_with(None)` asks whether that is so for any variable.
    fn vars(&mut self, computes_with: impl Fn(Option<&str>) -> bool) -> Vec<Piece> {
        let Some(vars) = self.vars else { return pieces!["{}"] };
        let Some(entries) = &self.entries else {
            let value = self.cx.value(vars);
            let are_strings =
                value.is_map() && value.members().all(|member| member.is_surely(NewType::String));
            if !are_strings && computes_with(None) {
                return pieces!["{ for name, text in ", vars, " : name => tostring(text) }"];
            }
            return pieces![vars];
        };
        let typed =
            entries.iter().filter(|(name, value)| !self.is_string(**value) && computes_with(Some(name)));
        let edits: Fix = typed.map(|(_, value)| as_local::stringified(*value)).collect();
        self.edits = std::mem::take(&mut self.edits).and(edits);
        pieces![vars]
    }
}

pub(super) fn as_string(value: Vec<Piece>) -> Vec<Piece> {
    [pieces!["tostring("], value, pieces![")"]].concat()
}
