//! Groups of flags that several commands share.

use std::path::PathBuf;

use clap::{ValueEnum, ValueHint};

use crate::{Dialect, Options, Target};

pub(super) const MIGRATION: &str = "Migration";
pub(super) const OUTPUT: &str = "Output";

/// The flags that make up [`Options`].
#[derive(clap::Args)]
#[command(next_help_heading = MIGRATION)]
pub(super) struct MigrationFlags {
    /// The Terraform version to assume for modules that fit both; 0.12 means 0.12 or later
    #[arg(long, value_name = "VERSION", default_value = "auto")]
    from: Language,

    /// The program that will run the migrated code
    #[arg(long, value_name = "PROGRAM", default_value = "terraform")]
    target: Program,

    /// Generate a provider block and a conditional module call for each of these regions
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', value_parser = region)]
    regions: Vec<String>,

    #[command(flatten)]
    variables: Variables,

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
}

/// `--var` and `--var-file`.
#[derive(clap::Args)]
pub(super) struct Variables {
    /// The value of a root module variable that you set with -var or TF_VAR_name
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = assignment)]
    pub(super) vars: Vec<(String, String)>,

    /// A variable file that you pass to Terraform with -var-file
    #[arg(long = "var-file", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) var_files: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Auto,
    #[value(name = "0.11")]
    Legacy,
    #[value(name = "0.12")]
    Modern,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Program {
    Terraform,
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

/// The values of `--format`.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Diff,
    Json,
    Sarif,
    Markdown,
}

impl MigrationFlags {
    pub(super) fn into_options(self) -> Options {
        Options {
            from: match self.from {
                Language::Auto => None,
                Language::Legacy => Some(Dialect::Legacy),
                Language::Modern => Some(Dialect::Modern),
            },
            target: self.target.into(),
            regions: self.regions,
            vars: self.variables.vars,
            var_files: self.variables.var_files,
            schemas: self.schema,
            enable: self.enable,
            skip: self.skip,
            exclude: self.exclude,
        }
    }
}

fn region(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("expected region names separated by commas, as in eu-west-1,us-east-1"),
        name => Ok(name.to_owned()),
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().to_owned(), value.to_owned())),
        _ => Err("expected a name, `=` and a value, as in region=eu-west-1"),
    }
}
