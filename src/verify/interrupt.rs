//! Ctrl-C ends a run as an error does, so that the copy is removed on the way out.

use std::io;
use std::process::{Child, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::Error;

/// At the first request Terraform waits for its providers, and at the second it ends them.
const ASK_AT: [Duration; 2] = [Duration::ZERO, Duration::from_secs(1)];
/// Killing it leaves its providers running, so that comes late.
const GRACE: Duration = Duration::from_secs(15);
const POLL: Duration = Duration::from_millis(10);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Asks the run to stop. For a signal handler.
pub(crate) fn raise() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub(super) fn check() -> Result<(), Error> {
    if INTERRUPTED.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
}

/// Waits for `child` to end, and ends it on an interrupt.
pub(super) fn wait(child: &mut Child) -> io::Result<ExitStatus> {
    let (mut since, mut asked) = (None, 0);
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if check().is_err() {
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
