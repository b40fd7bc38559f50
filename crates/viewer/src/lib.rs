//! Teralife's viewer: an `editor` that knows no window, and a window that sends it commands and draws the board.
//!
//! `window` knows winit and `screen` knows the surface. `App` makes a frame without either, and `Session` holds the
//! panels. The editor is on the `worker`'s thread, so that no command can freeze the picture.

mod action;
mod advice;
mod app;
mod bindings;
mod chooser;
mod crash_log;
pub mod editor;
mod error;
mod gallery;
mod input;
mod launch;
mod meters;
mod pacer;
mod painter;
mod perform;
mod ring;
mod screen;
mod searching;
mod session;
mod settings;
mod shelf;
mod status;
mod ui;
mod window;
mod worker;

pub use action::Action;
pub use app::App;
pub use crash_log::CrashLog;
pub use error::{Error, Result};
pub use launch::Launch;
pub use session::{Folders, Session};
pub use status::Status;
pub use window::run;
