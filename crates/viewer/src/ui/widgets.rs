//! Small parts that several panels use.

use egui::{
    Button, Response, RichText, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};

use super::{Scene, typing};
use crate::{action::Action, bindings, editor::Command, status::Status};

pub fn is_possible(action: &Action, status: &Status) -> bool {
    use Command::*;
    match action {
        Action::Do(Undo) => status.board.can_undo,
        Action::Do(Redo) => status.board.can_redo,
        Action::Do(StepBack | Reset) => status.board.generation > status.board.span.0,
        Action::Do(Cut | Copy | ClearInside | ClearOutside | ShrinkSelection | AdvanceOutside)
        | Action::FillSelection => status.tools.selection.is_some(),
        Action::Do(UsePastedRule) => status.rule_on_offer().is_some(),
        Action::Do(Transform(_) | Advance) | Action::Nudge(..) => {
            status.tools.selection.is_some() || status.tools.floating.is_some()
        }
        Action::Do(Command::CopySeed) => status.board.origin.seed().is_some(),
        _ => true,
    }
}

impl Scene<'_> {
    /// Shows a button that asks for the action, with the action's name and key as its tooltip.
    pub(super) fn button(&mut self, ui: &mut Ui, button: Button, action: impl Into<Action>) {
        let action = action.into();
        let mut response = ui.add_enabled(is_possible(&action, self.status), button);
        if let Some(binding) = bindings::of(&action) {
            response = response.on_hover_ui(|ui| {
                ui.horizontal(|ui| (ui.label(binding.label), ui.weak(binding.key_text(ui.ctx()))));
            });
        }
        if response.clicked() {
            self.ask(action);
        }
    }
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.strong(title);
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).weak());
}

/// Shows the error on one line, if there is one and the user has finished typing. Returns the value otherwise.
pub fn complain<T>(ui: &mut Ui, outcome: Result<T, impl ToString>) -> Option<T> {
    if let Err(error) = &outcome
        && !typing::is_under_way(ui.ctx())
    {
        ui.colored_label(ui.visuals().error_fg_color, error.to_string());
    }
    outcome.ok()
}

/// Shows a label and its text box as a row of a grid.
pub fn field(ui: &mut Ui, label: &str, text: &mut String, example: &str) -> Response {
    let label = ui.label(label);
    let response = ui
        .add_sized([150.0, 22.0], TextEdit::singleline(text).hint_text(example).align(egui::Align2::LEFT_CENTER))
        .labelled_by(label.id);
    ui.end_row();
    response
}

/// Gives a text box the keyboard, so that typing replaces what it holds.
pub fn take_over(response: &Response, text: &str) {
    response.request_focus();
    let mut state = TextEdit::load_state(&response.ctx, response.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(&response.ctx, response.id);
}

/// Whether the user has just ended a text box with Enter.
pub fn is_entered(response: &Response) -> bool {
    response.lost_focus() && response.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Writes a count with its noun, such as `1 cell` or `2,000 cells`.
pub fn counted(count: impl Into<u128>, noun: &str) -> String {
    let count = count.into();
    format!("{} {noun}{}", teralife_core::text::grouped(count), if count == 1 { "" } else { "s" })
}
