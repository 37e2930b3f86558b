//! Finds the text that each `template_file` renders, and the language that its provider used for that text.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::spellings::Paths;
use super::{Context, Declaration, Module, ModuleId, Reference};
use crate::schema::TypeFacts;
use crate::syntax::{Document, Kind, Language, Node, Nodes};
use crate::terraform::version::{Constraint, Version};

/// The first version of the template provider that uses the 1.x template language.
const FIRST_MODERN: Version = Version(2, 0, 0);

/// Functions whose result contains the text of their arguments.
const TEXT_PRESERVING_FUNCTIONS: [&str; 10] =
    ["chomp", "compact", "concat", "format", "join", "list", "map", "merge", "tostring", "trimspace"];

/// The version of the template provider that a module ran on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TemplateProvider {
    /// Below 2.0, which renders in the 0.11 language.
    Legacy,
    Modern,
    /// There is no evidence, but every `terraform init` since 2019 has installed 2.x.
    AssumedModern,
    /// One root that uses the module ran on a version below 2.0, and another did not.
    Mixed,
}

/// Where a template's text, or a part of it, comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TemplateSource<'a> {
    /// A call to `file`, or a reference to a data source that reads a file. Pass `path` to [`Context::paths`] to find the files.
    File { call: Node<'a>, path: Node<'a> },
    /// A quoted string or a heredoc. Its interpolations are sources of their own.
    Inline(Node<'a>),
    /// Any other expression, such as a resource attribute or a variable with no known value.
    Computed(Node<'a>),
}

impl<'a> Context<'a> {
    /// The data sources and resources of `type_name` in all modules, including read-only modules.
    pub(crate) fn renderers(
        &self,
        type_name: &'static str,
    ) -> impl Iterator<Item = (&Module<'a>, &Declaration<'a>)> {
        self.all_modules().iter().flat_map(move |module| {
            module.of_either_mode(type_name).map(move |(_, renderer)| (module, renderer))
        })
    }

    /// Everything that can flow into a `template` argument through locals, variables and outputs.
    pub(crate) fn template_sources(&self, template: Node<'a>) -> Vec<TemplateSource<'a>> {
        let mut sources = Vec::new();
        let mut pending = vec![template];
        let mut seen = FxHashSet::default();
        while let Some(node) = pending.pop() {
            for origin in self.origins(node, text_parts).into_iter().filter(|origin| seen.insert(*origin)) {
                sources.push(match (origin.kind(), origin.call_to("file").as_deref()) {
                    (Kind::Template(..), _) => {
                        pending.extend(origin.children());
                        TemplateSource::Inline(origin)
                    }
                    (_, Some(&[path])) => TemplateSource::File { call: origin, path },
                    _ if let Some(path) = self.path_of_content(origin) => {
                        TemplateSource::File { call: origin, path }
                    }
                    _ => TemplateSource::Computed(origin),
                });
            }
        }
        sources
    }

    /// The path of the file, if `node` reads a file's text from a data source such as `local_file`.
    fn path_of_content(&self, node: Node<'a>) -> Option<Node<'a>> {
        let reference = node.descendants().find_map(Reference::of)?;
        let data = self.resource(&reference).filter(|it| it.block.name() == "data")?;
        let facts = TypeFacts::of(data.block.label(0));
        let path = data.get(facts.file_argument?)?;
        (reference.attribute_read()? == (node, facts.file_content?)).then_some(path.value)
    }

    /// The texts of the files and strings that go into `template`. `None` if any of them is unknown.
    pub(crate) fn template_texts(&self, template: Node<'a>) -> Option<Vec<String>> {
        let texts = |source| match source {
            TemplateSource::File { path, .. } => {
                let Paths { known, complete } = self.paths(path);
                let read =
                    |path: &PathBuf| String::from_utf8(self.disk.read(path).filter(|_| complete)?.1).ok();
                known.iter().map(read).collect::<Option<Vec<_>>>().filter(|texts| !texts.is_empty())
            }
            TemplateSource::Inline(string) => Some(string.texts().map(|(_, text)| text.to_owned()).collect()),
            TemplateSource::Computed(_) => None,
        };
        Some(self.template_sources(template).into_iter().map(texts).collect::<Option<Vec<_>>>()?.concat())
    }

    /// The template provider of each module. A root and all modules below it share one version.
    pub(crate) fn template_providers(&self) -> FxHashMap<ModuleId, TemplateProvider> {
        use TemplateProvider::{AssumedModern, Legacy, Mixed, Modern};
        let mut providers = FxHashMap::default();
        for root in self.all_modules().iter().filter(|module| module.callers.is_empty()) {
            let tree = self.modules_below(root);
            let constraints = tree.iter().map(|module| module.provider_constraint("template"));
            let constraint = constraints.fold(Constraint::default(), Constraint::and);
            let provider = match root.installed_provider("template") {
                _ if constraint.lowest >= FIRST_MODERN => Modern,
                _ if !constraint.allows_from(FIRST_MODERN) => Legacy,
                Some(installed) if installed < FIRST_MODERN => Legacy,
                Some(_) => Modern,
                None => AssumedModern,
            };
            for module in tree {
                let known = providers.entry(module.id).or_insert(provider);
                *known = match (*known, provider) {
                    (known, provider) if known == provider => known,
                    (Legacy | Mixed, _) | (_, Legacy) => Mixed,
                    _ => AssumedModern,
                };
            }
        }
        providers
    }
}

/// Parses the text of a template. `None` if it is not valid in `language`.
pub(crate) fn parse_template(text: &str, language: Language) -> Option<Document> {
    let mut document = Document::template(text);
    document.parse(language).ok().map(|()| document)
}

/// The operands of `node` whose text can appear unchanged in its value.
pub(crate) fn text_parts(node: Node<'_>) -> Option<Nodes<'_>> {
    match (node.kind(), node.function(), node.children().as_slice()) {
        (Kind::List(_), _, elements) => Some(elements.into()),
        (Kind::Object(_), ..) => Some(node.items().map(|item| item.value).collect()),
        (Kind::Index { .. }, _, [whole, _]) | (_, Some("element"), [whole, _]) => Some(smallvec![*whole]),
        (_, Some("lookup"), [map, _, default @ ..]) => {
            Some([map].into_iter().chain(default).copied().collect())
        }
        (_, Some("indent"), [_, text]) => Some(smallvec![*text]),
        (_, Some("try"), [first, ..]) => Some(smallvec![*first]),
        (_, Some(function), arguments) if TEXT_PRESERVING_FUNCTIONS.contains(&function) => {
            Some(arguments.into())
        }
        _ => None,
    }
}
