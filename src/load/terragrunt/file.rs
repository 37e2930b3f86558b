//! One file with Terragrunt's settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::analysis::terragrunt::first_mistake;
use crate::load::LoadFailure;
use crate::syntax::{Document, FileKind, Language, TerragruntBlock, read_either};
use crate::terraform::terragrunt::{DOT_FILE, PARENT_FILE, UNIT_FILE};

#[derive(Debug)]
pub(in crate::load) struct SettingsFile {
    /// It has no items if the file is broken.
    pub(super) document: Document,
    pub(super) bytes: Arc<[u8]>,
    /// Whether the file is for Terragrunt 0.18.
    pub(super) is_legacy: bool,
    pub(super) is_broken: bool,
    /// The error to report. An error among the values of a variable file is reported with that file.
    pub(super) failure: Option<LoadFailure>,
}

pub(in crate::load) fn is_settings_name(name: &str) -> bool {
    matches!(name, UNIT_FILE | PARENT_FILE | DOT_FILE)
}

impl SettingsFile {
    /// `None` for a variable file without a `terragrunt` block, and for a modern file that does not parse.
    pub(super) fn parse(path: PathBuf, bytes: Arc<[u8]>) -> Option<Self> {
        let is_legacy = path.extension().is_none_or(|extension| extension != "hcl");
        let has_values = is_legacy && !path.ends_with(DOT_FILE);
        if has_values {
            memchr::memmem::find(&bytes, b"terragrunt")?;
        }
        let document = Document::new(path, FileKind::Terragrunt, &bytes);
        let mut file = Self { document, bytes, is_legacy, is_broken: false, failure: None };
        if file.document.is_json {
            return None;
        }
        if !is_legacy {
            file.document.parse(Language::Modern).ok()?;
            return Some(file);
        }
        if has_values {
            let mut values = Document { kind: FileKind::Variables, ..file.document.clone() };
            if read_either(&mut values).is_err() {
                file.is_broken = true;
                return values.text.lines().any(opens_block).then_some(file);
            }
            TerragruntBlock::find(&values.text)?;
        }
        let mistake = match file.document.parse(Language::Legacy) {
            Ok(()) => first_mistake(&file.document).map(|(node, message)| (node.span(), message)),
            Err(error) => Some((error.span, error.message)),
        };
        file.is_broken = mistake.is_some();
        file.failure = mistake.map(|(span, message)| LoadFailure {
            path: file.document.path.clone(),
            place: Some((file.document.text.clone(), span)),
            message,
        });
        Some(file)
    }

    /// A file that is not on disk yet. `text` must be valid HCL 2.
    pub(super) fn generated(path: PathBuf, text: &str) -> Self {
        let mut document = Document::new(path, FileKind::Terragrunt, text.as_bytes());
        document.parse(Language::Modern).ok();
        Self { document, bytes: text.as_bytes().into(), is_legacy: false, is_broken: false, failure: None }
    }

    pub(super) fn path(&self) -> &Path {
        &self.document.path
    }

    pub(super) fn folder(&self) -> &Path {
        self.path().parent().unwrap_or(self.path())
    }

    pub(super) fn name(&self) -> &str {
        self.path().file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    /// Whether an earlier run left a comment of `transform` here.
    pub(super) fn has_todo(&self, transform: &str) -> bool {
        self.document.text.contains(&format!("TFLIFT-TODO({transform})"))
    }
}

fn opens_block(line: &str) -> bool {
    let rest = line.trim_start().trim_start_matches('"').strip_prefix("terragrunt");
    rest.is_some_and(|rest| rest.trim_start_matches(['"', ' ', '\t', '=']).starts_with('{'))
}
