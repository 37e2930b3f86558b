//! The commands that hand a repaired state over to 1.x. Reports print them, and `verify` runs them.

#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    /// Removes `.terraform`, whose plugins and module links only 0.11 can use.
    RemoveDataDir,
    /// Sets up the backend. It fails afterwards if the state has a provider with no source address.
    FirstInit,
    ReplaceProvider {
        old: &'a str,
        new: &'a str,
    },
    Init,
    Plan,
    /// Saves the state in the format of 1.x, and records `moved` blocks.
    RefreshOnly,
}

/// The steps for one state, in order. `providers` has the old and the new address of each provider.
pub(crate) fn steps(is_legacy: bool, providers: &[(String, String)]) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    if is_legacy {
        steps.push(Step::RemoveDataDir);
    }
    if !providers.is_empty() {
        steps.push(Step::FirstInit);
    }
    steps.extend(providers.iter().map(|(old, new)| Step::ReplaceProvider { old, new }));
    steps.extend([Step::Init, Step::Plan, Step::RefreshOnly]);
    steps
}

impl<'a> Step<'a> {
    /// The arguments for Terraform, with `flags` in their place. `None` if the step does not run Terraform.
    pub(crate) fn arguments<Word: From<&'a str>>(self, flags: Vec<Word>) -> Option<Vec<Word>> {
        let command: &[&str] = match self {
            Self::RemoveDataDir => return None,
            Self::FirstInit | Self::Init => &["init"],
            Self::ReplaceProvider { .. } => &["state", "replace-provider"],
            Self::Plan => &["plan"],
            Self::RefreshOnly => &["apply", "-refresh-only"],
        };
        let mut words: Vec<Word> = command.iter().copied().map(Word::from).chain(flags).collect();
        if let Self::ReplaceProvider { old, new } = self {
            words.extend(["--", old, new].map(Word::from));
        }
        Some(words)
    }
}
