//! Standard output and standard error. Unlike `println!`, these do not panic on a closed pipe.

use std::io::{self, Write};

use anyhow::Context;

/// Whether anything still reads standard output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    Listening,
    Gone,
}

/// Prints to standard output. A closed pipe, as in `tflift | head`, is not an error.
pub(super) fn stdout(bytes: impl AsRef<[u8]>) -> anyhow::Result<Reader> {
    stream(|out| out.write_all(bytes.as_ref()))
}

/// As [`stdout`], for output that is made while it is printed.
pub(super) fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<Reader> {
    let mut out = io::BufWriter::with_capacity(128 << 10, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Reader::Gone),
        result => result.map(|()| Reader::Listening).context("cannot write to standard output"),
    }
}

/// Prints to standard error. A failure is ignored, since it cannot be reported anywhere.
pub(super) fn stderr(text: &str) {
    let _ = io::stderr().lock().write_all(text.as_bytes());
}

/// A progress bar over `count` steps, which shows only on a terminal and for more than one.
pub(super) fn progress(count: usize, quiet: bool) -> indicatif::ProgressBar {
    if quiet || count < 2 {
        return indicatif::ProgressBar::hidden();
    }
    let style = indicatif::ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}");
    indicatif::ProgressBar::new(count as u64)
        .with_style(style.unwrap_or_else(|_| indicatif::ProgressStyle::default_bar()))
        .with_finish(indicatif::ProgressFinish::AndClear)
}
