//! What to type about an error or a notice.

use crate::{
    error::{Error, Misfit},
    installing,
    simulation::Notice,
};

pub fn with_advice(error: &Error) -> String {
    let advice = match error {
        Error::Misfit { misfit, .. } => match **misfit {
            Misfit::OverLimit { .. } => ". --size with --crop runs a part of it",
            Misfit::OffBoard { .. } => "; give a larger --size, or --crop",
            Misfit::Rule(_) => "\n--rule would replace it, and --rule-path names more folders of rule tables",
            Misfit::Edges(_) => "\n--edges dead or --edges wrap would replace them",
            Misfit::States { .. } | Misfit::RuleInDoubt(_) => "; give its rule with --rule",
        },
        Error::NoAdapter => ". `teralife run`, `bench`, `survey` and `console` work without one, on the CPU",
        Error::NoComputeShaders { .. } | Error::TooWide { .. } | Error::TooIntricate => "; use --engine cpu",
        Error::NoRightKernel { .. } => "; use --engine cpu, and please report `teralife check`",
        Error::MetLimit { .. } => "; --max-size gives it more room",
        Error::WouldLose { .. } | Error::OtherJob { .. } => "; write to another file, or give --force",
        Error::NotSquare { .. } => "; give one number to --size",
        Error::CannotPresent { .. } => "; see `teralife devices`",
        Error::NoWindow(_) => {
            &format!(". {}. `teralife console`, `run`, `bench` and `render` need no display", installing::DESKTOP)
        }
        _ => "",
    };
    format!("{error}{advice}")
}

pub fn notice_with_advice(notice: &Notice) -> String {
    match notice {
        Notice::WrapsForB0(_) => format!("{notice}; --edges dead overrides that"),
        _ => notice.to_string(),
    }
}
