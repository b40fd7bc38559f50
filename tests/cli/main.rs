//! The program, as a user or a script calls it.

mod commands;
mod console;
#[cfg(target_os = "linux")]
mod faults;
mod files;
mod place;
mod render;
mod survey;
