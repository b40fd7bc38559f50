//! The box that a rule is typed into.

use egui::{Align2, Area, Frame, Id, Order, RichText, TextEdit, TextStyle, Ui, vec2};
use teralife_core::RuleError;

use super::{
    Scene, typing,
    widgets::{is_entered, take_over},
};
use crate::editor::Command;

#[derive(Default)]
pub struct RuleBox {
    text: String,
    /// The text that was last parsed, and the command or the error that it gave.
    parsed: Option<(String, Result<Command, RuleError>)>,
    is_in_use: bool,
    pub wants_focus: bool,
}

fn id() -> Id {
    Id::unique("rule box")
}

pub fn has_focus(context: &egui::Context) -> bool {
    context.memory(|memory| memory.has_focus(id()))
}

impl RuleBox {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let id = id();
        let rule = scene.status.board.spec.rule;
        if !ui.memory(|memory| memory.has_focus(id) || memory.had_focus_last_frame(id)) {
            self.text = rule.to_string();
            self.is_in_use = false;
        }
        let width = (ui.available_width() - 44.0).clamp(60.0, 170.0);
        let edit = TextEdit::singleline(&mut self.text)
            .id(id)
            .font(TextStyle::Monospace)
            .align(egui::Align2::LEFT_CENTER)
            .char_limit(4000)
            .desired_width(width);
        let response = ui.add(edit).on_hover_text("Type a rule or its name, then Enter");
        let response = response.labelled_by(ui.label("Rule").id);

        // The result is kept, since parsing a name may mean searching folders.
        if self.parsed.as_ref().is_none_or(|(text, _)| *text != self.text) || response.gained_focus() {
            let (typed, suffix) = scene.status.rule_search().split_suffix(&self.text);
            self.parsed = Some((self.text.clone(), typed.and_then(|rule| Ok(Command::SetRule(rule, suffix?)))));
        }
        let Some((_, parsed)) = self.parsed.clone() else { return };
        let entered = is_entered(&response);
        // The first click selects the whole text, and later clicks place the cursor.
        if std::mem::take(&mut self.wants_focus) || response.clicked() && !self.is_in_use {
            take_over(&response, &self.text);
            self.is_in_use = true;
        }
        match parsed {
            Ok(command) if entered => scene.ask(command),
            Err(_) if !entered && typing::is_under_way(ui.ctx()) => {}
            Err(error) if entered || response.has_focus() => {
                response.request_focus();
                let area =
                    Area::new(id.with("error")).order(Order::Tooltip).interactable(false).pivot(Align2::RIGHT_TOP);
                area.fixed_pos(response.rect.right_bottom() + vec2(0.0, 6.0)).show(ui.ctx(), |ui| {
                    Frame::popup(ui.style()).show(ui, |ui| {
                        ui.set_width(300.0);
                        ui.colored_label(ui.visuals().error_fg_color, error.cause());
                        let skipped = error.position().saturating_sub(30);
                        let shown: String = self.text.chars().skip(skipped).take(36).collect();
                        ui.label(
                            RichText::new(format!("{shown}\n{}^", " ".repeat(error.position() - skipped))).monospace(),
                        );
                    });
                });
            }
            _ => {}
        }
    }
}
