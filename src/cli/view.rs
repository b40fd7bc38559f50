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
pub fn main(Args { paused, board }: Args) -> Outcome {
    let (pattern, wishes) = (board.open()?.map(crate::pattern::Pattern::private).transpose()?, board.wishes()?);
    let notify = |text: &str| super::output::notice(text);
    Ok(crate::viewer::run(crate::viewer::Launch {
        setup: board.setup(),
        pattern,
        file: board.file,
        wishes,
        paused,
        notify,
    })?)
}

#[cfg(not(feature = "viewer"))]
pub fn main(_: Args) -> Outcome {
    Err(super::Failure::WrongCall("this build has no viewer; see `teralife --help` for what it can do".into()))
}
