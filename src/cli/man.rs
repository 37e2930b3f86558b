//! `tflift man`: the manual pages.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::Command;
use clap_mangen::Man;

use super::output;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Write a page for each command into this folder instead
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
}

pub(super) fn run(args: Args, command: Command) -> anyhow::Result<ExitCode> {
    let command = command.disable_help_subcommand(true);
    let main_page = Man::new(command.clone());
    if let Some(folder) = args.out_dir {
        let write = || {
            fs::create_dir_all(&folder)?;
            clap_mangen::generate_to(command, &folder)?;
            render(&main_page, &mut fs::File::create(folder.join(main_page.get_filename()))?)
        };
        write().with_context(|| format!("cannot write in {}", folder.display()))?;
    } else {
        output::stream(|out| render(&main_page, out))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The options come from clap, and the prose around them from man.roff.
fn render(page: &Man, out: &mut dyn Write) -> io::Result<()> {
    let (before, after) = include_str!("man.roff").split_once(".\\\" OPTIONS").unwrap_or_default();
    page.render_title(out)?;
    page.render_name_section(out)?;
    out.write_all(before.as_bytes())?;
    page.render_options_section(out)?;
    page.render_subcommands_section(out)?;
    out.write_all(after.trim_start().as_bytes())
}
