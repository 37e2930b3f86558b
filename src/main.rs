//! The `tflift` command.

use std::process::ExitCode;

// Parsing makes many small allocations, which the system allocators are slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    tflift::cli::run()
}
