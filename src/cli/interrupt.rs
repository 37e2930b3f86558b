//! Lets work that should not be left halfway come to an end after Ctrl-C.

use crate::system::interrupt;
pub(super) use crate::system::interrupt::is_requested;

/// From here on, a first signal only prints `notice`. A second one ends the process, in case it hangs.
pub(super) fn defer(notice: &'static str) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(move || {
        if is_requested() {
            std::process::exit(super::ERROR.into());
        }
        interrupt::request();
        super::output::stderr(&format!("\n{notice} Press Ctrl-C again to stop at once.\n"));
    })
}
