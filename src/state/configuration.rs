//! The migrated configuration that a state must fit.

use std::path::{Path, PathBuf};

use super::Error;
use super::locate::Locator;
use crate::analysis::providers::ProviderName;
use crate::analysis::terragrunt::Settings;
use crate::analysis::{Context, Disk, Estate, Module, ModuleId, dialect};
use crate::load::{self, LoadFailure, Reading, Scope};
use crate::runner::Environment;
use crate::schema::{Schemas, upgrades};
use crate::syntax::Language;
use crate::system::process;
use crate::terraform::names;
use crate::terraform::version::{Constraint, Version};
use crate::text::LineIndex;
use crate::text::did_you_mean;
use crate::text::spell::is_identifier;
use crate::{Dialect, Options, Target};

pub(super) const ROOT: ModuleId = ModuleId(0);

pub(crate) struct Configuration {
    estate: Estate,
    options: Options,
    schemas: Schemas,
    scope: Scope,
}

impl Configuration {
    /// Reads the root module in `folder` and all that it calls. Of the options, it takes `vars`,
    /// `var_files` and `target`.
    pub(crate) fn read(folder: &Path, options: &Options) -> Result<Self, Error> {
        let real = |path: &Path| {
            path.canonicalize().map_err(|source| crate::Error::Read { path: path.to_owned(), source })
        };
        let given: Vec<PathBuf> =
            options.var_files.iter().map(|path| real(path)).collect::<Result<_, _>>()?;
        if !real(folder)?.is_dir() {
            return Err(Error::NoConfiguration(folder.to_owned()));
        }
        let scope = Scope::new(&[folder], &Options::default())?;
        let environment = process::environment();
        let (estate, problems) =
            load::root_or_unit(&real(folder)?, &given, Reading::Migrated, &scope, options, &environment);
        if estate.units.iter().any(|unit| unit.module.is_none()) {
            return Err(Error::NoModule(folder.to_owned()));
        }
        let mut configuration = Self { estate, options: options.clone(), schemas: Schemas::default(), scope };
        for id in configuration.check(&problems)? {
            configuration.estate.folders[id.0].files.clear();
        }
        if configuration.estate.folders[ROOT.0].files.is_empty() {
            return Err(Error::NoConfiguration(folder.to_owned()));
        }
        configuration.estate.folders.iter_mut().for_each(|folder| folder.dialect = Dialect::Modern);
        Ok(configuration)
    }

    pub(super) fn context(&self) -> Context<'_> {
        Context::new(&self.estate, &self.options, &self.schemas, &self.scope)
    }

    /// Fails if a local module is not migrated. Returns the downloaded modules that are not migrated: 0.11
    /// left them behind, and the next `init` replaces them.
    fn check(&self, problems: &[LoadFailure]) -> Result<Vec<ModuleId>, Error> {
        let cx = self.context();
        let mut stale = Vec::new();
        for module in cx.modules_below(cx.module(ROOT)) {
            let folder = module.folder;
            let is_own = |problem: &&LoadFailure| {
                problem.path == folder.path
                    || folder.all_files().any(|file| self.estate.documents[file.0].path == problem.path)
            };
            let error = problems.iter().find(is_own).map(|problem| self.unreadable(problem)).or_else(|| {
                let evidence = legacy_evidence(&cx, module)?;
                Some(Error::NotMigrated { folder: self.scope.display(&folder.path), evidence })
            });
            match error {
                Some(_) if folder.installed => stale.push(module.id),
                Some(error) => return Err(error),
                None => {}
            }
        }
        Ok(stale)
    }

    fn unreadable(&self, problem: &LoadFailure) -> Error {
        let mut position = String::new();
        if let Some((text, span)) = &problem.place {
            let at = text.floor_char_boundary(span.start());
            let lines = LineIndex::new(text);
            position = format!(":{}:{}", lines.line(at), lines.column(at));
        }
        Error::Configuration {
            path: self.scope.display(&problem.path),
            position,
            cause: problem.message.clone(),
        }
    }

    pub(crate) fn locator(&self, environment: &Environment) -> Locator {
        let cx = self.context();
        let locator = Locator::new(cx.module(ROOT), environment);
        let variables = process::environment();
        match self.estate.units.first() {
            Some(unit) => locator.in_unit(Settings { environment: Some(&variables), ..cx.settings(unit) }),
            None => locator,
        }
    }

    /// Whether the code requires today's major version of a provider that `--providers latest` moves.
    pub(crate) fn requires_latest(&self) -> bool {
        let cx = self.context();
        upgrades::providers().any(|provider| cx.requires_latest(cx.module(ROOT), provider))
    }

    /// Whether Terraform runs through Terragrunt.
    pub(crate) fn is_unit(&self) -> bool {
        !self.estate.units.is_empty()
    }

    /// The folder of the root or of its unit, with links resolved.
    pub(crate) fn folder(&self) -> &Path {
        self.estate.units.first().map_or(&self.estate.folders[ROOT.0].path, |unit| &unit.folder)
    }

    /// The names given with `--var` that the root does not declare.
    pub(crate) fn undeclared_variables(&self) -> Vec<&str> {
        let cx = self.context();
        let is_declared = |given: &str| {
            cx.module(ROOT).variables.keys().any(|name| given == *name || names::may_become(given, name))
        };
        self.options.vars.iter().map(|(name, _)| name.as_str()).filter(|name| !is_declared(name)).collect()
    }

    /// A sentence that suggests the root's variable whose name is nearest to `name`, if one is near.
    pub(crate) fn variable_hint(&self, name: &str) -> String {
        did_you_mean(name, self.context().module(ROOT).variables.keys().copied())
    }

    /// The program to name in commands: OpenTofu if the configuration needs it, or else the `--target`.
    pub(crate) fn target(&self) -> Target {
        let cx = self.context();
        let lock = self.scope.read(&self.folder().join(".terraform.lock.hcl")).unwrap_or_default().1;
        let needs_tofu = cx.module(ROOT).providers.iter().any(|block| block.get("for_each").is_some())
            || memchr::memmem::find(&lock, b"provider \"registry.opentofu.org/").is_some();
        if needs_tofu { Target::OpenTofu } else { self.options.target }
    }
}

/// Whether the module's `required_version` starts at `first` or later, as it does in every migrated module.
fn excludes_legacy(module: &Module<'_>, first: Version) -> bool {
    let mut constraints =
        module.setting("required_version").filter_map(|it| Constraint::parse(it.value.literal()?));
    constraints.any(|constraint| constraint.lowest >= first)
}

/// Why a module counts as not migrated, or `None` if it is migrated. Only its code is looked at.
fn legacy_evidence<'a>(cx: &Context<'a>, module: &Module<'a>) -> Option<String> {
    if let Some(document) = module.documents.iter().find(|document| document.language == Language::Legacy) {
        return Some(format!("only 0.11 can parse {}", document.path.file_name()?.display()));
    }
    // This module was migrated. Any invalid name left in it is reported later, if it affects the state.
    if excludes_legacy(module, Version(1, 0, 0)) {
        return None;
    }
    let wiring = module.wiring();
    let aliases = wiring.names().filter(|name| !name.is_valid());
    let labels = module.resources.keys().map(|address| address.name).chain(module.calls.keys().copied());
    let invalid =
        aliases.map(ProviderName::to_string).chain(labels.filter(|it| !is_identifier(it)).map(String::from));
    let invalid = invalid.map(|name| format!("1.x rejects the name `{name}`")).next();
    invalid.or_else(|| {
        dialect::legacy_code(cx, module).filter(|_| !excludes_legacy(module, Version::FIRST_MODERN))
    })
}
