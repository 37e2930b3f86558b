//! Finds the user's Terraform or OpenTofu, and checks its version.

use std::path::{Path, PathBuf};

use super::{Error, Runner, quote};
use crate::Target;
use crate::terraform::version::Version;

pub(crate) struct Program {
    pub(crate) path: PathBuf,
    pub(crate) target: Target,
    pub(crate) version: Version,
    /// The program's name and version, such as `OpenTofu v1.11.5`.
    pub(crate) title: String,
}

/// Which of the two programs is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Generation {
    Old,
    New,
}

impl Generation {
    pub(super) fn flag(self) -> &'static str {
        match self {
            Self::Old => "--old-terraform",
            Self::New => "--terraform",
        }
    }

    /// The acceptable programs, in words.
    pub(super) fn wanted(self) -> &'static str {
        match self {
            Self::Old => "Terraform 0.11.14 or 0.11.15",
            Self::New => "Terraform 1.x or OpenTofu",
        }
    }

    fn accepts(self, version: Version) -> bool {
        match self {
            // Earlier releases cannot pull a state that 1.x has written, so they cannot tell that it is done.
            Self::Old => (Version(0, 11, 14)..Version::FIRST_MODERN).contains(&version),
            Self::New => version.0 >= 1,
        }
    }
}

impl Runner<'_> {
    /// The program that the user named, or else the first Terraform 1.x or OpenTofu on PATH.
    pub(crate) fn find(&self, named: Option<&Path>, target: Target) -> Result<Program, Error> {
        let usual = if target == Target::OpenTofu { ["tofu", "terraform"] } else { ["terraform", "tofu"] };
        self.search(named, &usual, Generation::New).unwrap_or(Err(Error::NotOnPath))
    }

    /// The program that the user named, or else the first Terraform 0.11 on PATH.
    pub(crate) fn find_old(&self, named: Option<&Path>) -> Result<Program, Error> {
        let usual = ["terraform-0.11", "terraform0.11", "terraform11", "terraform"];
        self.search(named, &usual, Generation::Old).unwrap_or(Err(Error::OldNotOnPath))
    }

    /// The program that the user named, or else the `terragrunt` on PATH.
    pub(crate) fn find_terragrunt(&self, named: Option<&Path>) -> Result<PathBuf, Error> {
        let name = named.unwrap_or(Path::new("terragrunt"));
        let path = self.look_up(name).ok_or_else(|| Error::NoTerragrunt(name.to_owned()))?;
        std::path::absolute(&path).map_err(Error::io("read", &path))
    }

    /// Returns `None` if no program is named and none of the `usual` ones exists.
    fn search(
        &self,
        named: Option<&Path>,
        usual: &[&str],
        wanted: Generation,
    ) -> Option<Result<Program, Error>> {
        let names = named.map_or_else(|| usual.iter().map(Path::new).collect(), |name| vec![name]);
        let mut first_error = None;
        for path in names.into_iter().filter_map(|name| self.look_up(name)) {
            match self.identify(&path, wanted) {
                Err(error) => first_error = first_error.or(Some(error)),
                found => return Some(found),
            }
        }
        first_error.or_else(|| named.map(|name| Error::NotFound { name: name.to_owned(), wanted })).map(Err)
    }

    fn look_up(&self, name: &Path) -> Option<PathBuf> {
        let is_bare = name.components().count() == 1;
        let folders = if is_bare { self.environment.search_path() } else { vec![PathBuf::new()] };
        let spellings = |path: PathBuf| [path.with_added_extension(std::env::consts::EXE_EXTENSION), path];
        folders.iter().flat_map(|folder| spellings(folder.join(name))).find(|path| path.is_file())
    }

    fn identify(&self, path: &Path, wanted: Generation) -> Result<Program, Error> {
        let path = std::path::absolute(path).map_err(Error::io("read", path))?;
        let answer = String::from_utf8_lossy(&self.run(&path, &["version"])?).into_owned();
        let read = |line: &str| {
            let (target, version) = match line.trim().split_once(" v")? {
                ("Terraform", version) => (Target::Terraform, version),
                ("OpenTofu", version) => (Target::OpenTofu, version),
                _ => return None,
            };
            let version = Version::parse(version)?;
            Some(Program { path: path.clone(), target, version, title: line.trim().to_owned() })
        };
        let command = quote(&path, &["version"]);
        match answer.lines().find_map(read) {
            Some(program) if wanted.accepts(program.version) => Ok(program),
            Some(program) if wanted == Generation::New => {
                Err(Error::TooOld { command, version: program.title })
            }
            _ => {
                let answer = answer.lines().next().unwrap_or_default().to_owned();
                Err(Error::WrongProgram { command, answer, wanted })
            }
        }
    }
}
