//! What every Terraform command of a run shares.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use tempfile::TempDir;

use super::Error;
use crate::runner::secrets::Secrets;
use crate::runner::{Environment, Runner};
use crate::state::locate::DEFAULT_WORKSPACE;

pub(super) struct Tools {
    /// Only its owner can read this folder. It holds backend settings, states on their way out, and providers.
    scratch: TempDir,
    /// The top of the user's tree.
    tree: PathBuf,
    pub(super) environment: Environment,
}

impl Tools {
    pub(super) fn new(tree: &Path, mut environment: Environment) -> Result<Self, Error> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = builder.prefix("tflift-cutover-").tempdir();
        let scratch = scratch.map_err(Error::io("create a folder in", &env::temp_dir()))?;
        let providers = scratch.path().join("providers");
        fs::create_dir(&providers).map_err(Error::io("create", &providers))?;
        environment.share_providers(tree, &providers);
        Ok(Self { scratch, tree: tree.to_owned(), environment })
    }

    /// A path in the private folder, which is removed when the run ends.
    pub(super) fn private(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// A runner for the private folder.
    pub(super) fn runner(&self) -> Runner<'_> {
        static NO_SECRETS: LazyLock<Secrets> = LazyLock::new(Secrets::default);
        Runner {
            scratch: self.scratch.path(),
            restore_paths: &str::to_owned,
            folder: self.scratch.path().to_owned(),
            tree: &self.tree,
            workspace: DEFAULT_WORKSPACE,
            environment: &self.environment,
            secrets: &NO_SECRETS,
        }
    }
}
