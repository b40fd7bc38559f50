//! The page that searches soups, and opens the soup of any find.

use egui::{ComboBox, ScrollArea, Ui};
use teralife_core::{CatagolueSymmetry, Rule, text::grouped};
use teralife_sim::{
    names,
    search::{Soups, fresh_root},
};

use super::{
    Scene,
    object_rows::{ObjectRow, ObjectRows, ROW_HEIGHT},
    widgets::{complain, counted, hint},
};
use crate::{
    Result,
    action::Action,
    editor::{Command, SoupFind},
    searching::{BETWEEN_LISTS, BackgroundSearch, Findings, ListedFind},
};

#[derive(Default)]
pub struct SearchPage {
    symmetry: CatagolueSymmetry,
    /// The search, with the board's rule when it was started.
    search: Option<(Rule, Result<BackgroundSearch>)>,
    rows: ObjectRows,
    /// The finds as they are listed. They keep their places while the pointer is over them.
    listed: Vec<ListedFind>,
    chosen: Option<SoupFind>,
}

fn summary(findings: &Findings, is_running: bool) -> String {
    let counts = format!("{}, {}", counted(findings.soups, "soup"), counted(findings.finds.len() as u64, "kind"));
    if is_running { format!("{counts}, {} a second", grouped(findings.soups_a_second as u64)) } else { counts }
}

impl SearchPage {
    fn start(&mut self, rule: Rule) {
        let start = || BackgroundSearch::start(Soups::new(rule, self.symmetry, &fresh_root())?);
        let search = start();
        let rows = ObjectRows::under(search.as_ref().map_or(rule, |search| search.soups.rule));
        *self = Self { symmetry: self.symmetry, search: Some((rule, search)), rows, ..Self::default() };
    }

    fn controls(&mut self, ui: &mut Ui, rule: Rule) {
        ui.horizontal(|ui| {
            let label = ui.label("Symmetry");
            let choices =
                ComboBox::from_id_salt("search symmetry").width(70.0).selected_text(self.symmetry.to_string());
            let choices = choices.show_ui(ui, |ui| {
                CatagolueSymmetry::all()
                    .for_each(|symmetry| _ = ui.selectable_value(&mut self.symmetry, symmetry, symmetry.to_string()));
            });
            choices.response.labelled_by(label.id);
            let is_clicked = ui.button("New search").on_hover_text("Under the board's rule, with new soups").clicked();
            // A search that has no finds to lose follows the board's rule by itself.
            if is_clicked || self.search.as_ref().is_none_or(|(old, _)| *old != rule && self.listed.is_empty()) {
                self.start(rule);
            }
            let Some((_, Ok(search))) = &mut self.search else { return };
            if search.is_running() {
                ui.button("Pause").clicked().then(|| search.pause());
            } else if ui.button("Go on").clicked() {
                complain(ui, search.go_on());
            }
        });
    }

    fn list(&mut self, ui: &mut Ui, scene: &mut Scene, soups: &Soups) {
        ScrollArea::vertical().id_salt("finds").auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            self.listed.len(),
            |ui, rows| {
                for number in rows {
                    let ListedFind { apgcode, count, soup } = &self.listed[number];
                    let row = ObjectRow {
                        number,
                        apgcode,
                        name: names::of_find(apgcode, soups.rule),
                        how_many: format!("{} found, first in soup {}", grouped(*count), grouped(*soup)),
                        is_chosen: self.chosen.as_ref().is_some_and(|chosen| chosen.apgcode == *apgcode),
                    };
                    if self.rows.show(ui, scene.settings.style.palette, row) {
                        let find = SoupFind { soups: soups.clone().into(), soup: *soup, apgcode: apgcode.clone() };
                        self.chosen = Some(find.clone());
                        scene.ask(Command::OpenFind(find));
                    }
                }
            },
        );
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        self.controls(ui, scene.status.board.spec.rule);
        let Some(search) = self.search.as_ref().and_then(|(_, search)| complain(ui, search.as_ref())) else { return };
        let is_running = search.is_running();
        let findings = search.findings();
        let soups = search.soups.clone();
        if is_running {
            ui.ctx().request_repaint_after(BETWEEN_LISTS);
        }
        ui.label(summary(&findings, is_running));
        hint(ui, format!("{} soups under {}, rarest first", soups.symmetry, soups.rule));
        if self.search.as_ref().is_some_and(|&(first, _)| ![first, soups.rule].contains(&scene.status.board.spec.rule))
        {
            ui.label("The board has another rule now, which New search takes.");
        }
        complain(ui, findings.failure.as_ref().map_or(Ok(()), Err));
        ui.horizontal(|ui| {
            ui.set_min_height(ui.spacing().interact_size.y);
            let Some(SoupFind { soup, apgcode, .. }) = &self.chosen else {
                return hint(ui, "Click a find to open its soup.");
            };
            for (label, text) in [("Copy apgcode", apgcode.clone()), ("Copy the soup's id", soups.id(*soup))] {
                ui.button(label).clicked().then(|| scene.ask(Action::CopyText(text)));
            }
        });
        ui.separator();
        if self.listed.is_empty() || !is_running || !ui.rect_contains_pointer(ui.available_rect_before_wrap()) {
            self.listed.clone_from(&findings.finds);
        }
        self.list(ui, scene, &soups);
    }
}
