//! `teralife` with no command.

use super::{Outcome, board_args::BoardArgs};

#[derive(clap::Args)]
pub struct Args {
    /// Do not start a soup running
    #[arg(long)]
    paused: bool,
    #[command(flatten)]
    board: BoardArgs,
}

#[cfg(feature = "viewer")]
pub fn main(Args { paused, board }: Args, verbosity: u8) -> Outcome {
    use teralife_viewer::{CrashLog, Launch};

    let log = CrashLog::begin();
    super::logging::start(verbosity, log.file());
    super::watch::on_interrupt(|| {
        CrashLog::discard();
        teralife_formats::safe_file::exit_leaving_no_parts(1);
    });
    let setup = board.read()?;
    let launch = Launch {
        factory: setup.factory(),
        overrides: setup.overrides,
        pattern: setup.pattern.map(teralife_formats::Pattern::private).transpose()?,
        file: board.file,
        adapter: board.stepping.adapter,
        paused,
        earlier_crash: log.earlier_crash.clone(),
        notify: |text| super::output::notice(text),
    };
    teralife_viewer::run(launch).map_err(|error| match error {
        teralife_viewer::Error::Sim(cause) => cause.into(),
        teralife_viewer::Error::NoWindow(_) => super::Failure::Failed(format!(
            "{error}. {}. `teralife console`, `run`, `bench` and `render` need no display",
            teralife_core::installing::DESKTOP
        )),
        other => super::Failure::Failed(other.to_string()),
    })
}

#[cfg(not(feature = "viewer"))]
pub fn main(_: Args, _: u8) -> Outcome {
    Err(super::Failure::WrongCall("this build has no viewer; see `teralife --help` for what it can do".into()))
}
