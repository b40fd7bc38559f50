//! What every call does: it lets go of the GIL, can be cancelled, and turns its errors into the package's exceptions.

use std::{
    fmt::Display,
    io::ErrorKind,
    panic::{AssertUnwindSafe, catch_unwind},
};

use pyo3::prelude::*;
use teralife::Error;

/// Follows and cancels one call.
#[pyclass(frozen, module = "teralife._native")]
pub struct Progress(teralife::Progress);

#[pymethods]
impl Progress {
    #[new]
    fn new() -> Self {
        Self(teralife::Progress::new())
    }

    fn fraction(&self) -> f64 {
        self.0.fraction()
    }

    fn cancel(&self) {
        self.0.cancel();
    }
}

/// An exception of the class in `teralife.errors` that has this name.
pub fn exception(py: Python, class: &str, message: impl Display) -> PyErr {
    let made = py.import("teralife.errors").and_then(|errors| errors.call_method1(class, (message.to_string(),)));
    made.map_or_else(|error| error, PyErr::from_value)
}

fn class_of(error: &Error) -> &'static str {
    match error {
        Error::Rule(_) => "RuleError",
        Error::Pattern { .. } => "PatternError",
        Error::Size(_) | Error::Choice(_) | Error::Refused(_) => "InvalidValueError",
        Error::Memory { .. } | Error::NoMemory(_) => "OutOfMemoryError",
        Error::OutOfRoom(_) => "OutOfRoomError",
        Error::Adapter(_) | Error::Device(_) => "DeviceError",
        Error::File { cause, .. } | Error::Io(cause) => match cause.kind() {
            ErrorKind::NotFound => "MissingFileError",
            ErrorKind::PermissionDenied => "FilePermissionError",
            _ => "FileError",
        },
        _ => "Error",
    }
}

/// The library's advice names its own calls, which Python spells otherwise.
fn message_of(error: &Error) -> String {
    let advice = [
        ("; force_save does", "; force=True does"),
        ("; force_rule does", "; set_rule with force=True does"),
        ("; EngineKind::Cpu can", "; engine=\"cpu\" can"),
    ];
    advice.into_iter().fold(error.to_string(), |message, (rust, python)| message.replace(rust, python))
}

/// Does the work while other Python threads run.
pub fn call<T: Send>(
    py: Python,
    progress: Option<&Progress>,
    work: impl FnOnce(&teralife::Progress) -> teralife::Result<T> + Send,
) -> PyResult<T> {
    let progress = progress.map(|progress| progress.0.clone()).unwrap_or_default();
    match py.detach(|| catch_unwind(AssertUnwindSafe(|| work(&progress)))) {
        Ok(outcome) => outcome.map_err(|error| exception(py, class_of(&error), message_of(&error))),
        Err(_) => Err(exception(py, "Error", "that failed through a fault in Teralife")),
    }
}

/// A result as the command line's JSON, and as its text.
pub type Report = (String, String);

pub fn report(result: impl serde::Serialize + Display) -> teralife::Result<Report> {
    Ok((serde_json::to_string(&result).map_err(std::io::Error::from)?, result.to_string()))
}
