//! Why no device can be opened. The failures of a device that is already open are `teralife_core::Error`s.

use teralife_core::{installing, text::printable};

#[derive(Debug, thiserror::Error)]
pub enum AdapterError {
    #[error("no graphics adapter was found. {}", installing::DRIVER)]
    NoAdapter,
    #[error(
        "a forked process cannot use a GPU once its parent has looked for one; start it afresh, as the \"spawn\" method does"
    )]
    Forked,
    #[error("no adapter is named '{}'. There is: {known}", printable(.wanted))]
    UnknownAdapter { wanted: String, known: String },
    #[error("{adapter} could not be opened: {cause}")]
    AdapterUnavailable { adapter: String, cause: String },
    #[error("{adapters} cannot run compute shaders")]
    NoComputeShaders { adapters: String },
    #[error("no kernel gives the right cells on {adapter}")]
    NoRightKernel { adapter: String },
    #[error("{adapter} cannot draw in this window")]
    CannotPresent { adapter: String },
}
