//! The editor, with no window.

mod building;
mod commands;
mod drafts;
mod growth;
mod history;
mod pictures;
mod rules;
mod user;
mod walk;
