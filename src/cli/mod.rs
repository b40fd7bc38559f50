//! The command line: one file a subcommand.

mod bench;
mod board_args;
mod check;
mod console;
mod csv;
mod devices;
mod info;
mod manual;
mod output;
mod render;
mod resume;
mod run;
mod shader;
mod survey;
mod tune;
mod view;
mod watch;

use std::{io, process::ExitCode};

use clap::{Parser, Subcommand};

use crate::Error;

const EXAMPLES: &str = "\
Examples:
  teralife                                       a running soup in a window
  teralife --pattern gosper-glider-gun           a built-in pattern, paused
  teralife --size 65536 --rule 'Day & Night'     4.3 billion cells
  teralife run acorn.rle -g 5206 -o ash.rle      step a file with no window
  teralife bench --size 16384                    time this machine
  teralife render --size 8192 -g 300 --zoom-out -o soup.gif";

/// Conway's Life and its relatives on grids of billions of cells.
///
/// With no command it opens the viewer: on a running soup, or paused on FILE.
#[derive(Parser)]
#[command(name = "teralife", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Step a board with no window
    Run(run::Args),
    /// Time the engines
    Bench(bench::Args),
    /// Describe a pattern file, however large
    Info(info::Args),
    /// Step a small board as text
    Console(console::Args),
    /// Make a picture or a film
    Render(render::Args),
    /// Run one soup under many rules
    Survey(survey::Args),
    /// Print the step kernel as a discrete GPU gets it
    Shader(shader::Args),
    /// List the adapters and their limits
    Devices,
    /// Compare every kernel with the reference on this machine's driver
    Check(check::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

/// Why a command did not succeed.
enum Failure {
    /// Options that make no sense together.
    WrongCall(String),
    Error(Error),
}

impl<T: Into<Error>> From<T> for Failure {
    fn from(error: T) -> Self {
        Self::Error(error.into())
    }
}

type Outcome<T = ()> = Result<T, Failure>;

fn dispatch(cli: Cli) -> Outcome {
    match cli.command {
        None => view::main(cli.view),
        Some(Command::Run(args)) => run::main(args),
        Some(Command::Bench(args)) => bench::main(args),
        Some(Command::Info(args)) => info::main(args),
        Some(Command::Console(args)) => console::main(args),
        Some(Command::Render(args)) => render::main(args),
        Some(Command::Survey(args)) => survey::main(args),
        Some(Command::Shader(args)) => shader::main(args),
        Some(Command::Devices) => devices::main(),
        Some(Command::Check(args)) => check::main(args),
        Some(Command::Completions { shell }) => manual::completions(shell),
        Some(Command::Man) => manual::man_page(),
    }
}

/// Runs the program on this process's arguments.
pub fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| {
        if !crate::gpu::panic_is_expected() {
            output::notice(format_args!("error: this is a fault in Teralife; please report it: {panic}"));
        }
    }));
    match std::panic::catch_unwind(|| dispatch(Cli::parse())) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(Failure::WrongCall(cause))) => {
            output::notice(format_args!("error: {cause}"));
            return ExitCode::from(2);
        }
        // The reader has gone, as `head` does, and needs no telling.
        Ok(Err(Failure::Error(Error::Io(cause)))) if cause.kind() == io::ErrorKind::BrokenPipe => {}
        Ok(Err(Failure::Error(error))) => output::notice(format_args!("error: {error}")),
        Err(_) => {}
    }
    ExitCode::FAILURE
}
