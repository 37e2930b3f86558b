//! Waits for a child process, and stops it after Ctrl-C.

use std::io;
use std::process::{Child, ExitStatus};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::interrupt;

/// When to send SIGINT. After one signal Terraform waits for its providers; after two it stops them.
const ASK_AT: [Duration; 2] = [Duration::ZERO, Duration::from_secs(1)];
/// How long to wait before killing the child. Killing Terraform leaves its providers running.
const GRACE: Duration = Duration::from_secs(15);
const POLL: Duration = Duration::from_millis(10);

/// Waits for `child` to end, and ends it on an interrupt.
pub(crate) fn wait(child: &mut Child) -> io::Result<ExitStatus> {
    let mut since = None;
    let mut asked = 0;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if interrupt::is_requested() {
            let waited = since.get_or_insert_with(Instant::now).elapsed();
            if waited > GRACE {
                child.kill()?;
            } else if ASK_AT.get(asked).is_some_and(|time| waited >= *time) {
                ask_to_stop(child);
                asked += 1;
            }
        }
        sleep(POLL);
    }
}

/// A terminal sends Ctrl-C to the child too, but a signal from elsewhere reaches only this process.
#[cfg(unix)]
fn ask_to_stop(child: &Child) {
    use nix::{sys::signal, unistd::Pid};
    let _ = signal::kill(Pid::from_raw(child.id().cast_signed()), signal::SIGINT);
}

#[cfg(not(unix))]
fn ask_to_stop(_child: &Child) {}

/// The environment variables of this process, apart from those that are not UTF-8.
pub(crate) fn environment() -> std::collections::BTreeMap<String, String> {
    let variables = std::env::vars_os();
    variables
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .collect()
}
