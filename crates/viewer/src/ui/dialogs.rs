//! Questions that have to be answered before anything else is done.

use std::path::PathBuf;

use egui::{Align, Button, Context, Id, Key, Layout, Modal, TextEdit, Ui};
use teralife_core::{
    Bounds, Coord, Generation, Size,
    text::{grouped, parse_count},
};

use super::{
    Panels, Scene, help,
    widgets::{complain, counted, hint, take_over},
};
use crate::{
    action::{Action, Dialog, Purpose},
    editor::Command,
};

/// Shows a row of buttons, and returns the index of the chosen one. The first is at the right, and Enter presses it.
fn buttons(ui: &mut Ui, labels: &[&str], first_is_possible: bool) -> Option<usize> {
    ui.add_space(8.0);
    let row = ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut add = |(index, label): (usize, &&str)| {
                let button = Button::new(*label).selected(index == 0).min_size(egui::vec2(70.0, 0.0));
                ui.add_enabled(index > 0 || first_is_possible, button).clicked().then_some(index)
            };
            labels.iter().enumerate().fold(None, |chosen, label| add(label).or(chosen))
        })
    });
    row.inner.inner.or(ui.input(|input| input.key_pressed(Key::Enter) && first_is_possible).then_some(0))
}

/// Shows a text box that keeps the keyboard. Returns `Some` when the dialog is over, with the answer if there is one.
fn prompt<T>(
    ui: &mut Ui,
    text: &mut String,
    title: &str,
    explanation: &str,
    parse: impl Fn(&str) -> Result<(T, &'static str), String>,
) -> Option<Option<T>> {
    let title = ui.heading(title);
    hint(ui, explanation);
    let response = ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY)).labelled_by(title.id);
    if !response.has_focus() && !ui.input(|input| input.pointer.any_down()) {
        take_over(&response, text);
    }
    let parsed = if text.trim().is_empty() { None } else { complain(ui, parse(text)) };
    let chosen = buttons(ui, &[parsed.as_ref().map_or("OK", |(_, verb)| verb), "Cancel"], parsed.is_some())?;
    Some(parsed.filter(|_| chosen == 0).map(|(answer, _)| answer))
}

fn parse_cell(text: &str, board: Bounds) -> Result<Coord, String> {
    let numbers: Result<Vec<i64>, _> = text.split([',', ' ']).filter(|word| !word.is_empty()).map(str::parse).collect();
    let Ok(&[x, y]) = numbers.as_deref() else { return Err("expected x and y, such as -100, 250".into()) };
    let is_on_board = board.contains(Bounds { x, y, width: 1, height: 1 });
    is_on_board.then_some(Coord::new(x, y)).ok_or(format!("that is outside the board, which is {board}"))
}

fn parse_path(text: &str, purpose: Purpose) -> Result<(PathBuf, &'static str), String> {
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let path = in_home.unwrap_or_else(|| text.into());
    match (purpose, path.exists()) {
        (Purpose::Browse, _) if path.is_dir() => Ok((path, "Browse")),
        (Purpose::Browse, _) => Err("there is no such folder".into()),
        _ if path.is_dir() => Err("add the file's name".into()),
        (Purpose::Open, false) => Err("there is no such file".into()),
        (Purpose::Open, true) => Ok((path, "Open")),
        (_, exists) => Ok((path, if exists { "Replace the file" } else { "Save" })),
    }
}

fn confirmed(command: &Command) -> Action {
    Action::Do(Command::Confirmed(Box::new(command.clone())))
}

/// Returns whether the dialog is over.
fn contents(ui: &mut Ui, scene: &mut Scene, panels: &mut Panels, dialog: &Dialog) -> bool {
    let text = &mut panels.answer;
    let spec = scene.status.board.spec;
    let answers = match dialog {
        Dialog::GoToGeneration => {
            let parse = |text: &str| Ok((Command::GoTo(Generation(parse_count(text)?)), "Go"));
            let answer = prompt(ui, text, "Go to generation", "An earlier one rewinds the board.", parse);
            answer.map(|command| command.into_iter().map(Action::Do).collect())
        }
        Dialog::SetGeneration => {
            let parse = |text: &str| Ok((Command::SetGeneration(Generation(parse_count(text)?)), "Set"));
            let answer = prompt(ui, text, "Set the generation", "The cells stay, and Reset returns here.", parse);
            answer.map(|command| command.into_iter().map(Action::Do).collect())
        }
        Dialog::GoToCell => {
            let parse = |text: &str| Ok((parse_cell(text, spec.reach())?, "Go"));
            let answer = prompt(ui, text, "Go to a cell", "x, y from the middle of the board; y points down.", parse);
            answer.map(|cell| cell.into_iter().for_each(|cell| panels.canvas.visit(cell))).map(|()| Vec::new())
        }
        &Dialog::Path(purpose) => {
            let kinds =
                purpose.extensions().iter().map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(" ");
            let kinds = if purpose == Purpose::Browse { String::new() } else { format!(" ({kinds})") };
            let explanation =
                format!("Type its path{kinds}. With zenity or a desktop portal, a file dialog asks instead.");
            let answer = prompt(ui, text, purpose.title(), &explanation, |text| parse_path(text, purpose));
            answer.map(|path| vec![path.map_or(Action::Cancel, |path| Action::Chosen(purpose, path))])
        }
        Dialog::Unsaved(command) => {
            ui.heading("Save your edits?");
            ui.label("The board has edits that are in no file.");
            buttons(ui, &["Save", "Cancel", "Discard them"], true).map(|chosen| match chosen {
                0 => vec![Action::SaveBefore(command.clone())],
                1 => Vec::new(),
                _ => vec![confirmed(command)],
            })
        }
        Dialog::Lossy(save, losses) => {
            ui.heading("This save would lose something");
            for loss in losses {
                ui.label(format!("• {loss}"));
            }
            buttons(ui, &["Cancel", "Save as…", "Save anyway"], true).map(|chosen| match chosen {
                0 => vec![Action::Cancel],
                1 => vec![Action::SaveAs],
                _ => vec![confirmed(save)],
            })
        }
        Dialog::InstallRule(name, file) => {
            ui.heading(format!("Install the rule {name:.40}?"));
            let is_there = scene.status.rule_search().installed().contains(name);
            ui.label(if is_there {
                "It takes the place of the rule of that name."
            } else {
                "It is kept with your rules."
            });
            ui.label("The board then runs it.");
            let install =
                scene.rules_folder.map(|folder| Action::Do(Command::InstallRule(file.clone(), folder.into())));
            buttons(ui, &["Install", "Cancel"], install.is_some())
                .map(|chosen| install.filter(|_| chosen == 0).into_iter().collect())
        }
        Dialog::CutOff(command, cells) => {
            ui.heading(format!("Drop {}?", counted(*cells, "cell")));
            ui.label(match command {
                Command::SetRule(_, None) | Command::ToggleHistory => "The new rule has fewer states.",
                Command::Resize(_) | Command::SetLimit(_) | Command::SetEdges(_) => "The new board is too small.",
                _ => "Some of the pattern would lie outside the board, or be in a state that its rule lacks.",
            });
            buttons(ui, &["Cancel", "Drop"], true)
                .map(|chosen| if chosen == 1 { vec![confirmed(command)] } else { Vec::new() })
        }
        Dialog::Limit => {
            let limit = spec.limit.unwrap_or(spec.size());
            let raised = Size::new(2 * u64::from(limit.width()), 2 * u64::from(limit.height())).unwrap_or(limit);
            ui.heading("The board cannot grow further");
            ui.label(format!(
                "At generation {} the pattern has reached the edge of a {limit} board. It needs more room to go on.",
                grouped(scene.status.board.generation.0)
            ));
            let choices = [vec![Command::SetLimit(raised), Command::RunOrStop], Vec::new()];
            let chosen = buttons(ui, &[&format!("Allow {raised}"), "Stay paused"], true);
            chosen.map(|chosen| choices[chosen].iter().cloned().map(Action::Do).collect())
        }
        Dialog::Restore(written) => {
            ui.heading("Restore your edits?");
            let age = indicatif::HumanDuration(written.elapsed().unwrap_or_default());
            ui.label(format!("Teralife was stopped while a board had unsaved edits. They were kept {age} ago."));
            let choices =
                [vec![Action::Do(Command::RestoreDraft)], Vec::new(), vec![Action::Do(Command::DiscardDraft)]];
            buttons(ui, &["Restore", "Not now", "Discard them"], true).map(|chosen| choices[chosen].clone())
        }
        Dialog::Keys | Dialog::About => {
            if *dialog == Dialog::Keys {
                help::keys(ui)
            } else {
                help::about(ui, scene)
            }
            buttons(ui, &["Close"], true).map(|_| Vec::new())
        }
    };
    answers.map(|actions: Vec<_>| scene.actions.extend(actions)).is_some()
}

fn modal<T>(context: &Context, name: &str, width: f32, contents: impl FnOnce(&mut Ui) -> T) -> egui::ModalResponse<T> {
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(14.0);
    Modal::new(Id::unique(name)).frame(frame).show(context, |ui| {
        ui.set_width(width.min(context.content_rect().width() - 50.0));
        contents(ui)
    })
}

pub fn show(context: &Context, scene: &mut Scene, panels: &mut Panels) {
    if scene.is_choosing {
        let response = modal(context, "waiting", 320.0, |ui| {
            ui.heading("Choose a file in the dialog");
            ui.button("Cancel").clicked()
        });
        if response.inner || context.input(|input| input.key_pressed(Key::Escape)) {
            scene.ask(Action::Cancel);
        }
    } else if let Some(dialog) = panels.dialog.clone() {
        let name = format!("{:?}", std::mem::discriminant(&dialog));
        let width = if dialog == Dialog::Keys { 1200.0 } else { 400.0 };
        let response = modal(context, &name, width, |ui| contents(ui, scene, panels, &dialog));
        let dismissed = !response.inner && response.should_close();
        if dismissed && matches!(dialog, Dialog::Path(_) | Dialog::Lossy(..)) {
            scene.ask(Action::Cancel);
        }
        if response.inner || dismissed {
            panels.dialog = None;
            context.memory_mut(|memory| memory.stop_text_input());
            context.request_repaint();
        }
    }
}
