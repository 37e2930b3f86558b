//! The result of a run, from which every report format is made. Secrets are already masked.

use std::fmt;
use std::path::PathBuf;

use super::{Action, Error};
use crate::state::locate::DEFAULT_WORKSPACE;
use crate::system::escape;
use crate::verify::Verification;

pub(crate) struct Handovers {
    pub(super) action: Action,
    pub(super) is_write: bool,
    /// The name and version of the 1.x program, such as `Terraform v1.15.5`.
    pub(super) program: String,
    /// In order of name.
    pub(super) rows: Vec<Row>,
    pub(super) notes: Vec<String>,
}

/// What happened to one state.
pub(super) struct Row {
    pub(super) name: Name,
    pub(super) status: Status,
    /// A few words for the table.
    pub(super) detail: String,
    /// The states of the estate that this one reads.
    pub(super) reads: Vec<Name>,
    /// Whether this run wrote the state.
    pub(super) is_written: bool,
    /// The file that holds the state as 0.11 left it.
    pub(super) backup: Option<PathBuf>,
    /// The result of the plan. It is empty if there was none.
    pub(super) verification: Verification,
    pub(super) notes: Vec<String>,
    pub(super) error: Option<Error>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name {
    /// The root module, as messages show it.
    pub(super) root: PathBuf,
    pub(super) env: Option<String>,
    /// `None` if the workspaces are not known.
    pub(super) workspace: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    /// The state is where the command takes it.
    Done,
    /// `--write` would take it there.
    Ready,
    /// There is nothing to move.
    Skipped,
    Changes,
    Manual,
    /// Undoing would lose something.
    Refused,
    /// Another state is in the way.
    Blocked,
    Error,
}

impl Status {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Ready => "ready",
            Self::Skipped => "skipped",
            Self::Changes => "changes",
            Self::Manual => "manual",
            Self::Refused => "refused",
            Self::Blocked => "blocked",
            Self::Error => "error",
        }
    }

    pub(super) fn exit_code(self) -> u8 {
        match self {
            Self::Done | Self::Ready | Self::Skipped => 0,
            Self::Changes | Self::Manual | Self::Refused | Self::Blocked => 1,
            Self::Error => 2,
        }
    }

    pub(super) fn is_problem(self) -> bool {
        self.exit_code() != 0
    }
}

impl Handovers {
    pub(crate) fn exit_code(&self) -> u8 {
        self.rows.iter().map(|row| row.status.exit_code()).max().unwrap_or(0)
    }
}

impl Row {
    pub(super) fn new(name: Name, status: Status, detail: impl Into<String>) -> Self {
        Self {
            name,
            status,
            detail: detail.into(),
            reads: Vec::new(),
            is_written: false,
            backup: None,
            verification: Verification::default(),
            notes: Vec::new(),
            error: None,
        }
    }

    pub(super) fn failed(name: Name, error: Error) -> Self {
        let mut row = Self::new(name, Status::Error, "");
        row.fail(error);
        row
    }

    pub(super) fn set(&mut self, status: Status, detail: impl Into<String>) {
        self.status = status;
        self.detail = detail.into();
    }

    pub(super) fn fail(&mut self, error: Error) {
        self.set(Status::Error, error.summary());
        self.error = Some(error);
    }

    pub(super) fn block(&mut self, source: &Name) {
        self.set(Status::Blocked, format!("waits for `{source}`"));
    }
}

impl Name {
    /// What `--env` matches: the environment, or else the workspace.
    pub(super) fn environment(&self) -> Option<&str> {
        self.env.as_deref().or(self.workspace.as_deref())
    }

    /// What tells the states of one root apart. It is empty for the default workspace.
    pub(super) fn variant(&self) -> String {
        let workspace = self.workspace.as_deref().filter(|name| *name != DEFAULT_WORKSPACE);
        let mut parts: Vec<&str> = self.env.as_deref().into_iter().chain(workspace).collect();
        parts.dedup();
        parts.join(", ")
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let root = escape::slashed(&self.root);
        match &*self.variant() {
            "" => write!(out, "{root}"),
            variant => write!(out, "{root} ({variant})"),
        }
    }
}
