//! The real window, under Xvfb.

#[cfg(target_os = "linux")]
mod desktop;
#[cfg(all(target_os = "linux", debug_assertions))]
mod first_start;
#[cfg(target_os = "linux")]
mod stories;
#[cfg(target_os = "linux")]
mod window;
