//! Lets work that should not be left halfway come to an end after Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From here on, a first signal only prints `notice`. A second one ends the process, in case it hangs.
pub(super) fn defer(notice: &'static str) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(move || {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(super::ERROR.into());
        }
        super::output::stderr(&format!("\n{notice} Press Ctrl-C again to stop at once.\n"));
    })
}

pub(super) fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
