//! Birth and survival toggles, and the rules that have names.

use egui::{Button, Grid, Sides, Ui, vec2};
use teralife_core::{Rule, rule::named};

use super::{
    Scene,
    soup_page::SoupPage,
    widgets::{hint, section},
};
use crate::{action::Action, editor::Command};

fn toggles(ui: &mut Ui, scene: &mut Scene) {
    let rule = scene.status.board.spec.rule;
    let Some((neighbourhood, mut counts)) = rule.counts() else {
        return hint(ui, "This rule has no digits to toggle. Change it in the rule box, or try the gallery.");
    };
    let before = counts;
    Grid::new("counts").min_col_width(0.0).spacing(vec2(3.0, 4.0)).show(ui, |ui| {
        for (name, mask) in [("Birth", &mut counts.birth), ("Survival", &mut counts.survival)] {
            ui.label(name);
            for count in 0..=neighbourhood.size() {
                // A Generations rule cannot have B0.
                let possible = rule.states() == 2 || (name, count) != ("Birth", 0);
                let button = ui.add_enabled(possible, Button::new(count.to_string()).selected(*mask >> count & 1 == 1));
                *mask ^= u16::from(button.accessible_name(format!("{name} on {count}")).clicked()) << count;
            }
            ui.end_row();
        }
    });
    if counts != before {
        scene.ask(Command::SetRule(Rule::totalistic(counts, neighbourhood, rule.states()), None));
    }
}

pub fn show(ui: &mut Ui, scene: &mut Scene, soup: &mut SoupPage) {
    static RULES: std::sync::LazyLock<Vec<(&named::NamedRule, Rule, &str)>> = std::sync::LazyLock::new(|| {
        let parsed = named::RULES.iter().filter_map(|named| Some((named, named.notation.parse::<Rule>().ok()?)));
        parsed.map(|(named, rule)| (named, rule, rule.kind())).collect()
    });
    toggles(ui, scene);
    for rules in RULES.chunk_by(|a, b| a.2 == b.2) {
        section(ui, rules[0].2);
        for &(named, rule, _) in rules {
            let name = |ui: &mut Ui| {
                let button = ui.add(Button::new(named.name).selected(rule == scene.status.board.spec.rule));
                let clicked = button.on_hover_text(named.notation).clicked();
                ui.add(egui::Label::new(egui::RichText::new(named.notation).monospace().weak()).truncate());
                clicked
            };
            let with_soup = |ui: &mut Ui| {
                let button = ui.small_button("Soup").accessible_name(format!("{} with a soup", named.name));
                button.on_hover_text(format!("This rule on a new soup of density {}", named.density)).clicked()
            };
            let (chosen, with_soup) = Sides::new().shrink_left().show(ui, name, with_soup);
            ui.add_space(-3.0);
            hint(ui, named.summary);
            ui.add_space(2.0);
            if chosen || with_soup {
                soup.density = named.density;
                let command = Command::SetRule(rule, None);
                // Cells that a soup is about to replace are not worth a question.
                let is_replaced = with_soup && !scene.status.has_unsaved_edits();
                scene.ask(if is_replaced { Command::Confirmed(Box::new(command)) } else { command });
            }
            if with_soup {
                scene.ask(Action::NewSoup);
            }
        }
    }
    installed_tables(ui, scene);
}

fn installed_tables(ui: &mut Ui, scene: &mut Scene) {
    let id = ui.scope_id().with("tables");
    let list = ui.collapsing("Installed rule tables", |ui| {
        let names =
            ui.data_mut(|data| data.get_temp_mut_or_insert_with(id, || scene.status.rule_search().installed()).clone());
        hint(ui, "Paste a rule's @RULE text, or drop its file, to install it.");
        for name in names {
            if ui.selectable_label(name == scene.status.board.spec.rule.to_string(), &name).clicked() {
                scene.ask(Action::UseRule(name));
            }
        }
    });
    if list.header_response.clicked() {
        ui.data_mut(|data| data.remove::<Vec<String>>(id));
    }
}
