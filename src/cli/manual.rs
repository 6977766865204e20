//! `jobsmith completions` and `jobsmith man`.

use std::io;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::terminal::print;
use super::{Cli, Exit};
use crate::diagnostic::Error;

pub fn completions(shell: Shell) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "jobsmith", &mut script);
    print(script)?;
    Ok(Exit::Success)
}

pub fn man() -> Result<Exit, Error> {
    print(man_page().map_err(|cause| Error::system(cause.to_string()))?)?;
    Ok(Exit::Success)
}

/// One page, with a section for each command's flags.
fn man_page() -> io::Result<Vec<u8>> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let top = Man::new(root.clone());
    let mut page = Vec::new();
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    add_commands(&mut page, &root, "JOBSMITH")?;
    top.render_extra_section(&mut page)?;
    Ok(page)
}

fn add_commands(page: &mut Vec<u8>, parent: &Command, parent_title: &str) -> io::Result<()> {
    for command in parent.get_subcommands() {
        let title = format!("{parent_title} {}", command.get_name().to_uppercase());
        if command.has_subcommands() {
            add_commands(page, command, &title)?;
            continue;
        }
        let inner = Man::new(command.clone());
        let mut section = Vec::new();
        inner.render_description_section(&mut section)?;
        inner.render_synopsis_section(&mut section)?;
        inner.render_options_section(&mut section)?;
        let section = String::from_utf8_lossy(&section)
            .replace(".SH DESCRIPTION\n", "")
            .replace(".SH ", ".SS ");
        page.extend(format!(".SH \"{title}\"\n{section}").bytes());
    }
    Ok(())
}
