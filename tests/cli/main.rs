//! The program, as a user or a script calls it.

mod bench;
mod commands;
mod console;
#[cfg(target_os = "linux")]
mod drivers;
#[cfg(target_os = "linux")]
mod faults;
mod files;
#[cfg(target_os = "linux")]
mod outputs;
mod place;
mod render;
mod rows;
mod search;
mod survey;
mod tables;
