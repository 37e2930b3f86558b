//! Writes the drafted entries as TOML.

use super::fold::{Entry, Pattern};
use crate::system::escape;

/// A list that would make its line longer than this gets one line for each item.
const WIDTH: usize = 100;

const HEADING: &str = "\
# Drafted by `tflift cutover --suggest`. Add it to tflift.toml at the top of the repository.
# Check each entry against the flags that you give to `terraform init` and `terraform plan`.
";

pub(super) fn text(entries: &[Entry]) -> String {
    if entries.is_empty() {
        return "# tflift found no root that needs a new [[states]] entry.\n".to_owned();
    }
    entries.iter().fold(HEADING.to_owned(), |text, it| text + "\n" + &entry(it))
}

fn entry(Entry { roots, pattern }: &Entry) -> String {
    let Pattern { envs, flags, missing, left_out } = pattern;
    let mut backend_config = flags.backend_config.clone();
    backend_config.extend(missing.iter().map(|name| format!("{name}=...")));
    let workspace = flags.workspace.iter().map(|name| format!("workspace = {}\n", quoted(name))).collect();
    let lines = [
        "[[states]]\n".to_owned(),
        list("roots", roots),
        list("envs", envs),
        workspace,
        list("backend-config", &backend_config),
        list("var-file", &flags.var_files),
        list("var", &flags.vars),
    ];

    let mut text = String::new();
    if !left_out.is_empty() {
        let names = left_out.iter().map(|name| escape::terminal(name)).collect::<Vec<_>>().join(", ");
        text += &format!(
            "# Left out, because they may be secret or are not plain values: {names}.\n\
             # Give secrets to Terraform through the environment, and add the others.\n"
        );
    }
    if missing.is_empty() {
        return text + &lines.concat();
    }
    // A guess could name the state of another root, so the entry stays a comment until a person completes it.
    text += "# Nothing in the repository shows where these states are. Replace each `...`, and uncomment the entry.\n";
    lines.concat().lines().fold(text, |text, line| format!("{text}# {line}\n"))
}

fn list(key: &str, items: &[String]) -> String {
    let items: Vec<String> = items.iter().map(|item| quoted(item)).collect();
    match format!("{key} = [{}]\n", items.join(", ")) {
        _ if items.is_empty() => String::new(),
        line if line.len() <= WIDTH => line,
        _ => format!("{key} = [\n  {},\n]\n", items.join(",\n  ")),
    }
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}
