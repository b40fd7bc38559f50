//! Adds to an error or a notice the option or the command that would help.

use teralife_core::Error as CoreError;
use teralife_formats::Error as FileError;
use teralife_gpu::AdapterError;
use teralife_sim::{Conflict, Error, Misfit, census::Ending};

use crate::notice::Notice;

pub fn with_advice(error: &Error) -> String {
    let advice = match error {
        Error::Misfit { misfit, .. } => match **misfit {
            Misfit::OverLimit { .. } => ". --size with --crop runs a part of it",
            Misfit::OffBoard { .. } => "; give a larger --size, or --crop",
            Misfit::Rule(_) => "\n--rule would replace it, and --rule-path names more folders of rule tables",
            Misfit::Edges(_) => "\n--edges dead or --edges wrap would replace them",
            Misfit::States { .. } | Misfit::RuleInDoubt(_) => "; give its rule with --rule",
        },
        Error::SoupsDoNotSettle(_) => "; --keep-going does it all the same",
        Error::MetLimit { .. } => "; --max-size gives it more room",
        Error::Adapter(cause) => match cause {
            AdapterError::NoAdapter => ". `teralife run`, `bench`, `survey` and `console` work without one, on the CPU",
            AdapterError::NoComputeShaders { .. } => "; use --engine cpu",
            AdapterError::NoRightKernel { .. } => "; use --engine cpu, and please report `teralife check`",
            AdapterError::CannotPresent { .. } => "; see `teralife devices`",
            _ => "",
        },
        Error::Core(CoreError::TooWide { .. } | CoreError::TooIntricate) => "; use --engine cpu",
        Error::Core(CoreError::NotSquare { .. }) => "; give one number to --size",
        Error::File(FileError::WouldLose { .. } | FileError::OtherJob { .. }) => {
            "; write to another file, or give --force"
        }
        _ => "",
    };
    format!("{error}{advice}")
}

pub fn notice_with_advice(notice: Notice) -> String {
    let advice = match notice {
        Notice::Board(teralife_sim::Notice::WrapsForB0(_)) => "; --edges dead overrides that",
        Notice::AlreadyDone { .. } => "; --force runs it again",
        Notice::Unsettled { ending: Ending::ReachedLimit, .. } => "; --settle-limit gives it longer",
        _ => "",
    };
    format!("{notice}{advice}")
}

pub fn in_options(conflict: &Conflict) -> String {
    match conflict {
        Conflict::OutputIsInput => "-o names one of the input files".into(),
        Conflict::SeedsNeedSoup => "--seeds needs a soup; --soup puts one under a pattern".into(),
        Conflict::ShardNeedsSeed => "--shard needs --seed, so that every part has the same soup".into(),
        Conflict::ShardNeedsRoot => "--shard needs --root, so that every part has the same".into(),
        _ => conflict.to_string(),
    }
}
