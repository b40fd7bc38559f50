//! Adds to an error what the user can do about it in the window.

use teralife_core::{Error as CoreError, text::printable};
use teralife_sim::{Error as SimError, Misfit};

use crate::{CrashLog, Error};

pub fn with_advice(error: &Error) -> String {
    let advice = match error {
        Error::Sim(SimError::Misfit { misfit, .. })
            if matches!(**misfit, Misfit::Rule(_) | Misfit::RuleInDoubt(_) | Misfit::Edges(_)) =>
        {
            "\nIts text can still be pasted onto this board".into()
        }
        Error::Sim(SimError::Core(CoreError::Memory { .. } | CoreError::TooWide { .. })) => {
            ". Choose a smaller board".into()
        }
        Error::PasteLargerThanBoard { .. } => ". Resize the board on the Board page".into(),
        Error::TooManyToCopy { .. } => ". Save the board instead".into(),
        Error::NothingToIdentify => ". Point at one, or select it".into(),
        Error::NothingSelected => ". Drag with the Select tool".into(),
        Error::Sim(SimError::Core(CoreError::Panic)) => match CrashLog::keep() {
            Some(path) => format!(". Save your work, and please report {}", printable(&path.to_string_lossy())),
            None => ". Save your work".into(),
        },
        _ => String::new(),
    };
    format!("{error}{advice}")
}
