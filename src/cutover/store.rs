//! Reads and writes the states of one stack. Every write is refused if the state changed after it was read.

use std::path::Path;

use super::client::Client;
use super::snapshot::Snapshot;
use super::stacks::Stack;
use super::{Error, Tools};
use crate::runner::Program;
use crate::state::State;
use crate::state::locate::DEFAULT_WORKSPACE;
use crate::state::store::StateFile;
use crate::verify::{check_workspace, paths};

pub(super) struct Store<'a> {
    pub(super) stack: &'a Stack,
    /// `None` for the local backend. tflift writes those files itself, because Terraform would leave a backup
    /// beside them that others can read.
    remote: Option<Remote<'a>>,
}

/// Both programs are needed: 1.x converts whatever it pulls or pushes, and 0.11 sees no resources in a later state.
struct Remote<'a> {
    old: Client<'a>,
    new: Client<'a>,
}

impl<'a> Store<'a> {
    pub(super) fn local(stack: &'a Stack) -> Self {
        Self { stack, remote: None }
    }

    /// `folder` is private, and no other store may use it.
    pub(super) fn remote(
        stack: &'a Stack,
        tools: &'a Tools,
        old: &'a Program,
        new: &'a Program,
        folder: &Path,
    ) -> Self {
        let old = Client::new(tools, old, stack.written.clone().for_0_11(), folder.join("old"));
        let new = Client::new(tools, new, stack.migrated.clone(), folder.join("new"));
        Self { stack, remote: Some(Remote { old, new }) }
    }

    /// The workspaces that exist. Only these may be read, because reading any other creates it.
    pub(super) fn workspaces(&self) -> Result<Vec<String>, Error> {
        if let Some(remote) = &self.remote {
            return remote.old.workspaces();
        }
        let folders = paths::entries(&self.stack.written.local_workspaces(&self.stack.root));
        let names = folders.iter().map(|folder| paths::name(folder).into_owned());
        Ok([DEFAULT_WORKSPACE.to_owned()].into_iter().chain(names).collect())
    }

    /// The state as 0.11 sees it. If a later version wrote it, only its header can be trusted.
    pub(super) fn pull(&self, workspace: &str) -> Result<Option<Snapshot>, Error> {
        check_workspace(workspace)?;
        if let Some(remote) = &self.remote {
            return remote.old.pull(workspace);
        }
        let path = self.stack.written.local_file(&self.stack.root, workspace);
        // 0.11 leaves an empty file behind when it moves a state.
        if !path.try_exists().map_err(Error::io("read", &path))?
            || path.metadata().is_ok_and(|it| it.len() == 0)
        {
            return Ok(None);
        }
        Snapshot::parse(StateFile::read(&path)?.bytes).map(Some)
    }

    /// The whole content of a state that 1.x has written.
    pub(super) fn pull_whole(&self, workspace: &str) -> Result<Snapshot, Error> {
        let pulled = match &self.remote {
            Some(remote) => remote.new.pull(workspace)?,
            None => self.pull(workspace)?,
        };
        pulled.ok_or(Error::ChangedMeanwhile)
    }

    /// Checks that 1.x accepts the backend's settings and can reach it.
    pub(super) fn connect(&self, workspace: &str) -> Result<(), Error> {
        self.remote.as_ref().map_or(Ok(()), |remote| remote.new.connect(workspace))
    }

    /// Fails if someone holds the lock of a remote state. Reading a local state has checked its lock already.
    pub(super) fn check_lock(&self, workspace: &str) -> Result<(), Error> {
        self.remote.as_ref().map_or(Ok(()), |remote| remote.new.check_lock(workspace))
    }

    /// Fails unless the state is still as it was `pulled`. The push checks again, under the lock.
    pub(super) fn check_unchanged(&self, workspace: &str, pulled: &Snapshot) -> Result<(), Error> {
        match self.pull(workspace)? {
            Some(now) if now.bytes == pulled.bytes => Ok(()),
            _ => Err(Error::ChangedMeanwhile),
        }
    }

    pub(super) fn is_remote(&self) -> bool {
        self.remote.is_some()
    }

    /// Replaces `pulled` with a state in the format of 1.x. If 1.x cannot read `pulled`, it refuses to replace it.
    /// Then 0.11 first pushes `bridge`, a repaired state that both can read.
    pub(super) fn hand_over(
        &self,
        workspace: &str,
        pulled: &Snapshot,
        bridge: Option<&Snapshot>,
        converted: &Snapshot,
    ) -> Result<(), Error> {
        if converted.header.version != 4 {
            return Err(Error::WrongFormat("1.x"));
        }
        let Some(remote) = &self.remote else { return self.replace_file(workspace, pulled, converted) };
        let mut stored = pulled.header.serial;
        if let Some(bridge) = bridge {
            remote.push_legacy(workspace, stored, bridge)?;
            stored = stored.saturating_add(1);
        }
        // 1.x refuses a lower serial, and an equal one with other content. One apply makes this serial equal.
        // The serial of `converted` can be higher, and would overwrite that apply.
        remote.new.push(workspace, &converted.with_serial(stored.saturating_add(1)))
    }

    /// Replaces `pulled` with the `backup` of an earlier state.
    pub(super) fn restore(&self, workspace: &str, pulled: &Snapshot, backup: &Snapshot) -> Result<(), Error> {
        match &self.remote {
            Some(remote) if backup.is_legacy() => remote.push_legacy(workspace, pulled.header.serial, backup),
            Some(remote) => {
                remote.new.push(workspace, &backup.with_serial(pulled.header.serial.saturating_add(1)))
            }
            None => self.replace_file(workspace, pulled, backup),
        }
    }

    fn replace_file(&self, workspace: &str, pulled: &Snapshot, new: &Snapshot) -> Result<(), Error> {
        let file = StateFile::read(&self.stack.written.local_file(&self.stack.root, workspace))?;
        if file.bytes != pulled.bytes {
            return Err(Error::ChangedMeanwhile);
        }
        Ok(file.replace_without_backup(&new.bytes)?)
    }
}

impl Remote<'_> {
    /// Has 0.11 push `state`, unless the backend's serial is no longer `stored`. The backend's serial then rises by 1.
    fn push_legacy(&self, workspace: &str, stored: i64, state: &Snapshot) -> Result<(), Error> {
        // Pushing any other state with 0.11 would erase every resource.
        if !state.is_legacy() {
            return Err(Error::WrongFormat("0.11"));
        }
        let bytes = state.with_serial(stored);
        self.old.push(workspace, &State::parse(&bytes).map_err(|_| Error::NotAState)?.for_legacy_push())
    }
}
