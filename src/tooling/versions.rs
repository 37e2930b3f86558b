//! The versions that pins and scripts should name.

use crate::terraform::version::Version;
use crate::{Error, Options, Target};

/// The versions that tflift is tested with.
const TERRAFORM: Version = Version(1, 15, 5);
const OPENTOFU: Version = Version(1, 11, 5);
pub(super) const TERRAGRUNT: Version = Version(1, 0, 6);

/// Earlier versions of Terragrunt run only Terraform 0.11.
pub(super) const FIRST_MODERN_TERRAGRUNT: Version = Version(0, 19, 0);

pub(crate) struct Versions {
    pub(super) target: Target,
    /// The version of the target.
    pub(super) program: Version,
}

impl Versions {
    pub(crate) fn new(options: &Options) -> Result<Self, Error> {
        let tested = if options.target == Target::OpenTofu { OPENTOFU } else { TERRAFORM };
        let parse = |text: &String| {
            let version = Version::parse(text).filter(|it| it.0 >= 1 && it.to_string() == *text);
            version.ok_or_else(|| Error::Option {
                flag: "--terraform-version",
                reason: format!("expected a version from 1.0.0 on, such as {tested}, but found `{text}`"),
            })
        };
        Ok(Self {
            target: options.target,
            program: options.terraform_version.as_ref().map_or(Ok(tested), parse)?,
        })
    }
}
