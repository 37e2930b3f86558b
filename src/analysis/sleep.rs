//! Recognises a `null_resource` whose provisioners only sleep.

use super::{Address, Module};
use crate::schema::Mode;
use crate::syntax::{Item, Kind, Node, Part};

pub(crate) struct Sleeper<'a> {
    pub(crate) address: Address<'a>,
    pub(crate) block: Item<'a>,
    pub(crate) type_label: Node<'a>,
    /// At most one wait on creation, and one on destruction.
    pub(crate) waits: Vec<Wait<'a>>,
}

pub(crate) struct Wait<'a> {
    pub(crate) provisioner: Item<'a>,
    on_destroy: bool,
    /// The duration for `time_sleep`, without quotes, such as `${var.seconds}s`.
    duration: String,
}

impl<'a> Sleeper<'a> {
    pub(crate) fn all(module: &Module<'a>) -> Vec<Self> {
        module
            .of_type(Mode::Managed, "null_resource")
            .filter(|(_, it)| it.overrides.is_empty())
            .filter_map(|(address, it)| Self::of(*address, it.block))
            .collect()
    }

    fn of(address: Address<'a>, block: Item<'a>) -> Option<Self> {
        let waits: Vec<_> = block.all("provisioner").map(Wait::of).collect::<Option<_>>()?;
        let is_plain = match &*waits {
            [_] => true,
            [first, second] => first.on_destroy != second.on_destroy,
            _ => false,
        };
        is_plain.then_some(Self { address, block, type_label: block.labels().next()?, waits })
    }
}

impl<'a> Wait<'a> {
    /// The `time_sleep` argument that waits for the same time.
    pub(crate) fn argument(&self) -> String {
        format!("{}_duration = \"{}\"", if self.on_destroy { "destroy" } else { "create" }, self.duration)
    }

    fn of(provisioner: Item<'a>) -> Option<Self> {
        let is_known = |item: Item<'_>| {
            matches!(item.name(), "command" | "interpreter" | "when" | "on_failure" | "quiet")
        };
        if provisioner.label(0) != "local-exec" || !provisioner.items().all(is_known) {
            return None;
        }
        let on_destroy = provisioner.get("when").is_some_and(|when| when.value.text().contains("destroy"));
        Some(Self { provisioner, on_destroy, duration: duration(provisioner.get("command")?.value)? })
    }
}

fn duration(command: Node<'_>) -> Option<String> {
    let texts: Vec<&str> = command.texts().map(|(_, text)| text).collect();
    let (amount, unit) = match (command.parts(), &*texts) {
        ([_], [text]) => {
            let length = after_sleep_command(text)?.trim_end();
            let (amount, unit) = length.split_at(length.trim_end_matches(char::is_alphabetic).len());
            let is_decimal = amount.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            (is_decimal && amount.parse::<f64>().is_ok()).then_some((amount, unit))?
        }
        (
            [Part::Text(_), Part::Interpolation { span, expression, strips: false }, rest @ ..],
            [before, after @ ..],
        ) if rest.len() == after.len() && after_sleep_command(before)?.is_empty() => {
            let reads_self = command.at(*expression).descendants().any(|it| it.text().starts_with("self."));
            let is_text = matches!(command.at(*expression).kind(), Kind::Template(..));
            (!reads_self && !is_text)
                .then(|| (command.source(*span), after.first().map_or("", |it| it.trim_end())))?
        }
        _ => return None,
    };
    matches!(unit, "" | "s" | "m" | "h")
        .then(|| format!("{amount}{}", if unit.is_empty() { "s" } else { unit }))
}

/// The text after `sleep` or PowerShell's `Start-Sleep`, if `text` starts with one of them.
fn after_sleep_command(text: &str) -> Option<&str> {
    const PROGRAMS: [&str; 5] =
        ["sleep ", "/bin/sleep ", "start-sleep -seconds ", "start-sleep -s ", "start-sleep "];
    let text = text.trim_start();
    let starts =
        |program: &&str| text.get(..program.len()).is_some_and(|start| start.eq_ignore_ascii_case(program));
    Some(text[PROGRAMS.into_iter().find(starts)?.len()..].trim_start_matches(' '))
}
