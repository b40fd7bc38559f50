//! Chooses among the engines, and checks and times them on the user's machine.

pub mod check;
mod devices;
mod factory;
pub mod first_start;
pub mod lost;
pub(crate) mod plane_engine;
pub mod timing;
pub mod tuning;

pub use devices::Devices;
pub use factory::EngineFactory;
