//! `teralife completions` and `teralife man`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, Outcome};

pub fn completions(shell: clap_complete::Shell) -> Outcome {
    // The generator panics if its stream fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "teralife", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Prints one man page, with a section for each command.
pub fn man_page() -> Outcome {
    let command = Cli::command();
    let out = &mut io::stdout();
    let page = Man::new(command.clone());
    for section in
        [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_description_section]
    {
        section(&page, out)?;
    }
    page.render_options_section(out)?;
    for subcommand in command.get_subcommands() {
        writeln!(
            out,
            ".SH \"TERALIFE {}\"\n{}.",
            subcommand.get_name().to_uppercase(),
            subcommand.get_about().unwrap_or_default()
        )?;
        // The options that describe a board are the same everywhere, and listed above.
        let own =
            subcommand.clone().mut_args(|arg| if arg.get_help_heading().is_some() { arg.hide(true) } else { arg });
        let mut options = Vec::new();
        Man::new(own).render_options_section(&mut options)?;
        String::from_utf8_lossy(&options)
            .lines()
            .filter(|line| !line.starts_with(".SH"))
            .try_for_each(|line| writeln!(out, "{line}"))?;
    }
    let examples = super::EXAMPLES.lines().skip(1).map(|line| line.trim().replace('-', "\\-").replace('\'', "\\(aq"));
    Ok(writeln!(out, ".SH EXAMPLES\n.nf\n{}\n.fi", examples.collect::<Vec<_>>().join("\n"))?)
}
