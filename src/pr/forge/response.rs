//! Reads the status and the headers that a client prints with `--include`, and recognises a rate limit.

use std::time::{Duration, SystemTime};

use serde::de::IgnoredAny;

use super::Error;

#[derive(Default)]
pub(super) struct Response {
    /// The status code of the last page.
    status: String,
    /// The headers of the last page, with their names in lower case.
    headers: Vec<(String, String)>,
    /// The bodies of all pages.
    pub(super) body: Vec<u8>,
}

impl Response {
    pub(super) fn parse(output: &[u8]) -> Self {
        let mut response = Self::default();
        let mut rest = output.trim_ascii_start();
        while !rest.is_empty() {
            let length =
                if rest.starts_with(b"HTTP/") { response.read_head(rest) } else { response.read_body(rest) };
            rest = rest[length..].trim_ascii_start();
        }
        response
    }

    /// Reads the lines up to the first empty one, and returns their length.
    fn read_head(&mut self, text: &[u8]) -> usize {
        self.headers.clear();
        let mut length = 0;
        for bytes in
            text.split_inclusive(|byte| *byte == b'\n').take_while(|line| !line.trim_ascii().is_empty())
        {
            let line = String::from_utf8_lossy(bytes);
            if length == 0 {
                self.status = line.split_whitespace().nth(1).unwrap_or_default().to_owned();
            } else if let Some((name, value)) = line.split_once(':') {
                self.headers.push((name.to_lowercase(), value.trim().to_owned()));
            }
            length += bytes.len();
        }
        length
    }

    /// Reads one JSON value, or all of `text` if it is not JSON, and returns the length.
    fn read_body(&mut self, text: &[u8]) -> usize {
        let mut values = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
        let length = if let Some(Ok(_)) = values.next() { values.byte_offset() } else { text.len() };
        self.body.extend(&text[..length]);
        length
    }

    fn number(&self, header: &str) -> Option<u64> {
        // GitHub puts `x-` before the names that GitLab uses.
        self.headers.iter().find(|(name, _)| name.trim_start_matches("x-") == header)?.1.parse().ok()
    }

    /// The error for a failed request, in which the client printed `output`.
    pub(super) fn error(&self, action: &str, output: String) -> Error {
        let action = action.to_owned();
        let retry_after = self.number("retry-after").map(Duration::from_secs);
        let is_used_up = self.number("ratelimit-remaining") == Some(0);
        // GitHub answers a limited request with 403, and a limited GraphQL query even with 200.
        let may_be_limit = matches!(&*self.status, "403" | "200");
        let shows_limit = retry_after.is_some() || is_used_up || output.contains("rate limit");
        if self.status != "429" && !(may_be_limit && shows_limit) {
            return Error::Failed { action, output };
        }
        let until_reset = self.number("ratelimit-reset").filter(|_| is_used_up).and_then(|reset| {
            let now = SystemTime::UNIX_EPOCH.elapsed().ok()?;
            Duration::from_secs(reset.saturating_add(1)).checked_sub(now)
        });
        Error::RateLimited { action, output, wait: retry_after.or(until_reset) }
    }
}
