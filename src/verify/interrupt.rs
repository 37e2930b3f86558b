//! Ctrl-C ends a run as an error does, so that the copy is removed on the way out.

use std::io;
use std::process::{Child, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::Error;

/// How long Terraform gets to stop its providers.
const GRACE: Duration = Duration::from_secs(5);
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
    let mut asked: Option<Instant> = None;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        match asked {
            Some(at) if at.elapsed() > GRACE => child.kill()?,
            None if check().is_err() => {
                ask_to_stop(child);
                asked = Some(Instant::now());
            }
            _ => {}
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
