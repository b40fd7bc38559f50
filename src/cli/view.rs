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
    use crate::viewer::{CrashLog, Launch};

    let log = CrashLog::begin();
    crate::logging::start(verbosity, log.file());
    super::watch::on_interrupt(|| {
        CrashLog::discard();
        crate::safe_file::exit_leaving_no_parts(1);
    });
    let pattern = board.open()?.map(crate::pattern::Pattern::private).transpose()?;
    let launch = Launch {
        factory: board.factory(),
        overrides: board.overrides(pattern.as_ref())?,
        pattern,
        file: board.file,
        adapter: board.adapter,
        paused,
        earlier_crash: log.earlier_crash.clone(),
        notify: |text| super::output::notice(text),
    };
    Ok(crate::viewer::run(launch)?)
}

#[cfg(not(feature = "viewer"))]
pub fn main(_: Args, _: u8) -> Outcome {
    Err(super::Failure::WrongCall("this build has no viewer; see `teralife --help` for what it can do".into()))
}
