//! The `teralife` program for a double click. On Windows `teralife` itself opens a console, and this binary does not.

#![windows_subsystem = "windows"]

use std::process::ExitCode;

fn main() -> ExitCode {
    let outcome = teralife::cli::main();
    if outcome != ExitCode::SUCCESS && cfg!(windows) {
        let text = "Teralife has stopped. Run teralife in a terminal to see why.";
        rfd::MessageDialog::new().set_title("Teralife").set_description(text).show();
    }
    outcome
}
