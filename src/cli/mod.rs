//! The command line: one file a subcommand.

mod advice;
mod bench;
mod board_args;
mod census;
mod check;
mod choices;
mod console;
mod devices;
mod file_args;
mod identify;
mod info;
mod logging;
mod manual;
mod output;
mod populations;
mod render;
mod rule_list;
mod run;
mod search;
mod shader;
mod shard;
mod survey;
mod system;
mod view;
mod watch;

use std::{ffi::OsString, io, process::ExitCode};

use clap::{Parser, Subcommand};
use teralife_core::Error as CoreError;
use teralife_formats::Error as FileError;
use teralife_sim::Error;

const EXAMPLES: &str = "\
Examples:
  teralife                                       a running soup in a window
  teralife --pattern gosper-glider-gun           a built-in pattern, paused
  teralife --size 65536 --rule 'Day & Night'     4.3 billion cells
  teralife run acorn.rle -g 5206 -o ash.rle      step a file with no window
  teralife census --size 4096 --settle           what a soup turns into
  teralife search -o haul.txt                    look for rare objects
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
    /// Log the adapter, its driver, the kernel and any recovery; twice, each slice too
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    /// Step a board with no window
    Run(run::Args),
    /// Count every object on a board
    Census(census::Args),
    /// Run small soups by the million, and count what they leave
    Search(search::Args),
    /// Say what one pattern is
    Identify(identify::Args),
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
    /// A failure that only this command has, in its own words.
    Failed(String),
    Error(Error),
}

impl<T: Into<Error>> From<T> for Failure {
    fn from(error: T) -> Self {
        match error.into() {
            Error::Conflict(conflict) => Self::WrongCall(advice::in_options(&conflict)),
            other => Self::Error(other),
        }
    }
}

impl Failure {
    /// Converts the error of a job whose output keeps its work, so that an interruption says how to go on.
    fn of_resumable(error: Error) -> Self {
        if error.is_cancelled() {
            Self::Failed("interrupted; the same command goes on from here".into())
        } else {
            error.into()
        }
    }
}

type Outcome<T = ()> = Result<T, Failure>;

fn dispatch(cli: Cli) -> Outcome {
    if cli.command.is_some() {
        logging::start(cli.verbose, None);
    }
    match cli.command {
        None => view::main(cli.view, cli.verbose),
        Some(Command::Run(args)) => run::main(args),
        Some(Command::Census(args)) => census::main(args),
        Some(Command::Search(args)) => search::main(args),
        Some(Command::Identify(args)) => identify::main(args),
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

/// Gives the arguments, with a leading `-v` moved behind the command. Otherwise clap takes the command for a file.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let is_verbose = |word: &&OsString| ["-v", "-vv", "-vvv", "--verbose"].iter().any(|flag| word == flag);
    let leading = arguments.iter().skip(1).take_while(is_verbose).count();
    if arguments.get(1 + leading).and_then(|word| word.to_str()).is_some_and(Command::has_subcommand) {
        arguments[1..=1 + leading].rotate_right(1);
    }
    arguments
}

/// Runs the program on this process's arguments.
pub fn main() -> ExitCode {
    let status = exit_status();
    // Exit without destructors while a thread is in the driver. Windows ends such threads before any destructor.
    if cfg!(unix) && teralife_gpu::device::is_working_in_background() {
        let _ = io::Write::flush(&mut io::stdout());
        teralife_formats::safe_file::exit_leaving_no_parts(status.into());
    }
    status.into()
}

fn exit_status() -> u8 {
    // With SIGXFSZ caught, a write past the limit on a file's size fails like any other, and is cleared up.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    std::panic::set_hook(Box::new(|panic| {
        if !teralife_gpu::device::panic_is_expected() {
            output::notice(format_args!("error: this is a fault in Teralife; please report it: {panic}"));
        }
    }));
    match std::panic::catch_unwind(|| dispatch(Cli::parse_from(arguments()))) {
        Ok(Ok(())) => return 0,
        Ok(Err(Failure::WrongCall(cause))) => {
            output::notice(format_args!("error: {cause}"));
            return 2;
        }
        // Such an error comes only from --rule, which clap cannot judge before the folders of rules are known.
        Ok(Err(Failure::Error(Error::Core(CoreError::Rule(cause))))) => {
            output::notice(format_args!("error: invalid value for --rule: {cause}"));
            return 2;
        }
        // The reader of the output has gone, as `head` does, so there is nothing to report.
        Ok(Err(Failure::Error(Error::File(FileError::Io(cause))))) if cause.kind() == io::ErrorKind::BrokenPipe => {}
        Ok(Err(Failure::Error(error))) => output::notice(format_args!("error: {}", advice::with_advice(&error))),
        Ok(Err(Failure::Failed(cause))) => output::notice(format_args!("error: {cause}")),
        Err(_) => {}
    }
    1
}
