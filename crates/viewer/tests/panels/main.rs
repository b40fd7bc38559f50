//! The panels, with no window.

mod building;
mod harness;
mod honesty;
mod objects;
mod pages;
