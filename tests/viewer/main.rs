//! The viewer: its panels with no window, and the real window under Xvfb.

mod building;
#[path = "../common/mod.rs"]
mod common;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(all(target_os = "linux", debug_assertions))]
mod first_start;
mod harness;
mod honesty;
mod objects;
mod panels;
#[cfg(target_os = "linux")]
mod stories;
#[cfg(target_os = "linux")]
mod window;
