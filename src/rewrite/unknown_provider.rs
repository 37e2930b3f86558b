//! The one finding for all that tflift had to guess about a provider that it has no schema for.

use crate::migration::{Detail, Message};

/// `guess` says what was assumed.
pub(crate) fn unknown_provider(provider: &str, guess: impl Into<String>) -> Message {
    Message::from(format!("tflift has no schema for the `{provider}` provider, so it had to guess"))
        .with(
            Detail::Help,
            "pass the output of `terraform providers schema -json` with `--schema`, and check the provider's \
             `source` and `version` in `required_providers`",
        )
        .about(guess)
}
