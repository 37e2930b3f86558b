//! The options of the migration. One field of [`MigrationFlags`] is both a flag and a key of `tflift.toml`.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::str::FromStr;

use clap::{Args, ValueEnum, ValueHint};
use serde::{Deserialize, Serialize};

use super::Config;
use crate::system::paths;
use crate::{Dialect, Error, Options, Providers, Target};

/// The flags that make up [`Options`]. A field that is not given must be `None`, empty or `false`, so a flag
/// here takes no `default_value`.
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(next_help_heading = "Migration")]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct MigrationFlags {
    /// The Terraform version to assume for modules that fit both; 0.12 means 0.12 or later [default: auto]
    #[arg(long, value_name = "VERSION")]
    from: Option<Language>,

    /// The program that will run the migrated code [default: terraform]
    #[arg(long, value_name = "PROGRAM")]
    target: Option<Program>,

    /// Stay on the providers' major versions, or move aws and the utility providers to today's [default: keep]
    #[arg(long, value_name = "VERSIONS")]
    providers: Option<ProviderVersions>,

    /// The version to write into .terraform-version, .tool-versions and atlantis.yaml [default: the newest tested]
    #[arg(long, value_name = "VERSION")]
    terraform_version: Option<String>,

    /// Generate a provider block and a conditional module call for each of these regions
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', value_parser = region)]
    regions: Vec<String>,

    /// The value of a root module variable that you set with -var or TF_VAR_name
    #[arg(long, value_name = "NAME=VALUE")]
    pub(crate) var: Vec<Assignment>,

    /// A variable file that you pass to Terraform with -var-file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    var_file: Vec<PathBuf>,

    /// Output of `terraform providers schema -json`, for providers that are not built in
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    schema: Vec<PathBuf>,

    /// Enable an optional transform; `tflift explain` lists them
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    enable: Vec<String>,

    /// Skip a clean-up or an advisory
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    skip: Vec<String>,

    /// Do not change the files and folders that match
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Copy remote 0.11 modules into this folder, and migrate them with their callers
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    vendor: Option<PathBuf>,
}

impl MigrationFlags {
    /// The options that these flags and the file give together. A flag replaces the key of its name.
    fn over(&self, config: &Config) -> Options {
        let file = &config.flags;
        let mut options = Options {
            from: self.from.or(file.from).and_then(Language::dialect),
            target: self.target.or(file.target).map_or_else(Target::default, Target::from),
            providers: self.providers.or(file.providers).map_or_else(Providers::default, Providers::from),
            terraform_version: self.terraform_version.clone().or_else(|| file.terraform_version.clone()),
            regions: given_or(&self.regions, &file.regions),
            vars: Vec::new(),
            var_files: given_or(&self.var_file, &file.var_file),
            schemas: given_or(&self.schema, &file.schema),
            enable: given_or(&self.enable, &file.enable),
            skip: given_or(&self.skip, &file.skip),
            exclude: self.exclude.clone(),
            vendor: self.vendor.clone().or_else(|| file.vendor.as_ref().map(|it| config.top.join(it))),
            exclude_below: Vec::new(),
            terragrunt_sources: config.terragrunt_sources.clone(),
        };
        let kept = file.var.iter().filter(|it| self.var.iter().all(|given| given.name != it.name));
        options.vars = kept.chain(&self.var).map(|it| (it.name.clone(), it.value.clone())).collect();
        if self.skip.is_empty() {
            options.skip.retain(|name| !self.enable.contains(name));
        }
        if self.exclude.is_empty() && !file.exclude.is_empty() {
            options.exclude_below.push((config.top.clone(), file.exclude.clone()));
        }
        options
    }

    /// The flags that name files or folders.
    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.var_file.iter_mut().chain(&mut self.schema)
    }

    /// The flags of a command that takes only these three.
    pub(crate) fn of_state(target: Option<Program>, var: Vec<Assignment>, var_file: Vec<PathBuf>) -> Self {
        Self { target, var, var_file, ..Self::default() }
    }

    /// The options for the migration of `paths`: these flags, and for the rest the paths' `tflift.toml`.
    pub(crate) fn options(&self, paths: &[impl AsRef<Path>]) -> Result<Options, Error> {
        self.combine(&configs(paths)?)
    }

    /// Runs `work` with the options for `paths`. If it rejects a value that came from `tflift.toml`, the error
    /// gives the line.
    pub(crate) fn with_options<T>(
        &self,
        paths: &[impl AsRef<Path>],
        work: impl FnOnce(&Options) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let configs = configs(paths)?;
        work(&self.combine(&configs)?)
            .map_err(|error| configs.iter().find_map(|config| self.blame(&error, config)).unwrap_or(error))
    }

    /// Paths that are planned together get one set of options, so their files must agree on all but `exclude`.
    fn combine(&self, configs: &[Config]) -> Result<Options, Error> {
        let Some((first, others)) = configs.split_first() else { return Ok(self.over(&Config::default())) };
        let mut options = self.over(first);
        let mut exclude_below = std::mem::take(&mut options.exclude_below);
        for config in others {
            let mut other = self.over(config);
            exclude_below.append(&mut other.exclude_below);
            if other != options {
                let reason = "these options differ from those of another PATH, and the two must be migrated \
                              together. Give both the same options, or pass the options as flags";
                return Err(config.error(None, reason.into()));
            }
        }
        Ok(Options { exclude_below, ..options })
    }

    /// `error` as an error in `config`, if it is about a value that came from there.
    fn blame(&self, error: &Error, config: &Config) -> Option<Error> {
        let file = &config.flags;
        let key = match error {
            Error::Option { flag, .. } => flag.trim_start_matches('-'),
            Error::Read { path, .. } if file.var_file.contains(path) => "var-file",
            Error::Read { path, .. } if file.schema.contains(path) => "schema",
            _ => return None,
        };
        let (_, line) = config.flag_lines.iter().find(|(name, _)| name == key)?;
        let is_overridden = serde_json::to_value(self).is_ok_and(|flags| is_set(&flags[key]));
        let reason = match error {
            Error::Option { reason, .. } => format!("`{key}`: {reason}"),
            other => other.to_string(),
        };
        (!is_overridden).then(|| config.error(Some(*line), reason))
    }

    /// Whether `error` is about one of these flags, and not about a PATH or its `tflift.toml`.
    pub(crate) fn are_cause_of(&self, error: &Error) -> bool {
        match error {
            Error::Option { .. } => true,
            Error::Read { path, .. } => self.var_file.contains(path) || self.schema.contains(path),
            Error::Config { .. } | Error::Vendor { .. } => false,
        }
    }

    /// Makes the flags independent of the working folder.
    pub(crate) fn make_paths_absolute(&mut self) -> Result<(), Error> {
        for path in self.paths() {
            let absolute = path.metadata().and_then(|_| path::absolute(&path));
            *path = absolute.map_err(|source| Error::Read { path: path.clone(), source })?;
        }
        Ok(())
    }

    pub(super) fn sets_variable(&self, name: &str) -> bool {
        self.var.iter().any(|given| given.name == name)
    }

    pub(super) fn start_paths_from(&mut self, folder: &Path) {
        for path in self.paths() {
            *path = paths::normalize(&folder.join(&path));
        }
    }

    /// The names of the flags, without their dashes.
    pub(super) fn keys() -> Vec<String> {
        let command = Self::augment_args(clap::Command::new(""));
        command.get_arguments().filter_map(clap::Arg::get_long).map(str::to_owned).collect()
    }
}

/// The files that apply to `paths`, each once. An empty one comes first if some path has none.
fn configs(paths: &[impl AsRef<Path>]) -> Result<Vec<Config>, Error> {
    let tops: BTreeSet<Option<PathBuf>> = paths.iter().map(|path| Config::find(path.as_ref())).collect();
    tops.iter().map(|top| top.as_deref().map_or_else(|| Ok(Config::default()), Config::read)).collect()
}

fn given_or<T: Clone>(flag: &[T], file: &[T]) -> Vec<T> {
    if flag.is_empty() { file.to_vec() } else { flag.to_vec() }
}

fn is_set(flag: &serde_json::Value) -> bool {
    !flag.is_null() && *flag != false && flag.as_array().is_none_or(|list| !list.is_empty())
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, ValueEnum)]
enum Language {
    #[serde(rename = "auto")]
    Auto,
    #[serde(rename = "0.11")]
    #[value(name = "0.11")]
    Legacy,
    #[serde(rename = "0.12")]
    #[value(name = "0.12")]
    Modern,
}

impl Language {
    fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Auto => None,
            Self::Legacy => Some(Dialect::Legacy),
            Self::Modern => Some(Dialect::Modern),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Program {
    Terraform,
    #[serde(alias = "tofu")]
    #[value(alias = "tofu")]
    Opentofu,
}

impl From<Program> for Target {
    fn from(program: Program) -> Self {
        match program {
            Program::Terraform => Self::Terraform,
            Program::Opentofu => Self::OpenTofu,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum ProviderVersions {
    Keep,
    Latest,
}

impl From<ProviderVersions> for Providers {
    fn from(versions: ProviderVersions) -> Self {
        match versions {
            ProviderVersions::Keep => Self::Keep,
            ProviderVersions::Latest => Self::Latest,
        }
    }
}

/// A variable's value, written as `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub(crate) struct Assignment {
    pub(crate) name: String,
    pub(crate) value: String,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('=') {
            Some((name, value)) if !name.trim().is_empty() => {
                Ok(Self { name: name.trim().to_owned(), value: value.to_owned() })
            }
            _ => Err("expected a name, `=` and a value, as in region=eu-west-1"),
        }
    }
}

impl TryFrom<String> for Assignment {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

fn region(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("expected region names separated by commas, as in eu-west-1,us-east-1"),
        name => Ok(name.to_owned()),
    }
}
