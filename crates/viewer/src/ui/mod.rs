//! The panels. They read a [`Status`] and ask for [`Action`]s, and know nothing else of the editor.

mod board_page;
mod canvas;
mod census_order;
mod census_page;
mod dialogs;
mod edge_kinds;
mod gallery_page;
mod help;
mod identity;
mod images;
mod job;
mod legend;
mod look;
mod menus;
mod minimap;
mod notes_page;
mod object_rows;
mod options_page;
mod overlays;
mod paste_bar;
mod patterns_page;
mod plot;
mod rule_box;
mod rules_page;
mod search_page;
mod soup_page;
mod states;
mod status_bar;
mod timeline;
mod toasts;
mod toolbar;
mod typing;
mod widgets;

use std::cell::LazyCell;

pub use canvas::Following;
use egui::{CentralPanel, Panel, ScrollArea, Ui};
use teralife_core::Generation;
use teralife_gpu::render::{Camera, Pixel};
use teralife_sim::InitialState;

use crate::{
    action::{Action, Dialog, Page, Switch},
    meters::Meters,
    settings::Settings,
    status::Status,
    worker::Job,
};

pub use identity::IdentityCard;

/// Everything that a panel may look at, and the list in which a panel leaves its actions.
pub struct Scene<'a> {
    pub status: &'a Status,
    pub meters: &'a Meters,
    pub settings: &'a mut Settings,
    /// The generation in the picture.
    pub shown: Generation,
    /// Whether the activity is known, which is only once the board has been seen in a few generations.
    pub knows_activity: bool,
    pub job: Option<Job>,
    pub rules_folder: Option<&'a std::path::Path>,
    pub is_choosing: bool,
    pub adapter: Option<&'a wgpu::AdapterInfo>,
    pub actions: Vec<Action>,
}

impl Scene<'_> {
    fn ask(&mut self, action: impl Into<Action>) {
        self.actions.push(action.into());
    }
}

/// What the panels remember from frame to frame.
pub struct Panels {
    pub canvas: canvas::Canvas,
    /// The minimap's camera and its corner in the window, while the minimap is shown.
    pub minimap: Option<(Camera, Pixel)>,
    pub page: Option<Page>,
    pub dialog: Option<Dialog>,
    pub rule_box: rule_box::RuleBox,
    pub soup: soup_page::SoupPage,
    pub census: census_page::CensusPage,
    /// The page is made when it is first shown, since making it starts a thread and looks for Golly's folders.
    pub patterns: LazyCell<patterns_page::PatternsPage>,
    pub identified: Option<IdentityCard>,
    pub toasts: toasts::Toasts,
    pub flips_full_screen: bool,
    /// What has been typed into the dialog.
    answer: String,
    board: board_page::BoardPage,
    gallery: gallery_page::GalleryPage,
    notes: notes_page::NotesPage,
    search: search_page::SearchPage,
    /// Whether the page has just been opened, and its text box has yet to take the keyboard.
    is_page_new: bool,
}

impl Settings {
    /// Gives the option that a switch flips. Full screen has none, since only the window knows it and it is not kept.
    pub fn switch(&mut self, switch: Switch) -> Option<&mut bool> {
        match switch {
            Switch::GridLines => Some(&mut self.style.grid_lines),
            Switch::Trails => Some(&mut self.style.trails),
            Switch::Minimap => Some(&mut self.minimap),
            Switch::Plot => Some(&mut self.plot),
            Switch::Timeline => Some(&mut self.timeline),
            Switch::FullScreen => None,
        }
    }
}

impl Page {
    fn title(self) -> &'static str {
        match self {
            Self::Rules => "Rules",
            Self::Gallery => "Rule gallery",
            Self::Census => "Census",
            Self::Search => "Soup search",
            Self::Patterns => "Patterns",
            Self::Soup => "Soups",
            Self::Board => "Board size and edges",
            Self::Notes => "Pattern notes",
            Self::Options => "Options",
        }
    }
}

impl Panels {
    pub fn new(start: &InitialState) -> Self {
        Self {
            canvas: canvas::Canvas::new(start.focus()),
            minimap: None,
            page: None,
            dialog: None,
            rule_box: Default::default(),
            soup: soup_page::SoupPage::new(start),
            census: Default::default(),
            patterns: LazyCell::new(patterns_page::PatternsPage::new),
            identified: None,
            toasts: Default::default(),
            flips_full_screen: false,
            answer: String::new(),
            board: board_page::BoardPage::new(&start.spec),
            gallery: Default::default(),
            notes: Default::default(),
            search: Default::default(),
            is_page_new: false,
        }
    }

    pub fn ask(&mut self, dialog: Dialog, answer: impl Into<String>) {
        self.dialog = Some(dialog);
        self.answer = answer.into();
    }

    /// Forgets the census, the identified object and the mark, when the board has been replaced.
    pub fn forget_objects(&mut self) {
        self.census.take_up(None);
        self.identified = None;
        self.canvas.mark = None;
    }

    /// Closes the identity card, or else the page, and removes the mark. Returns whether anything was open.
    pub fn close_topmost(&mut self) -> bool {
        let was_open = self.identified.take().is_some() || self.page.take().is_some();
        self.canvas.mark.take().is_some() || was_open
    }

    pub fn toggle(&mut self, page: Page, status: &Status) {
        self.page = Some(page).filter(|&page| self.page != Some(page));
        self.board = board_page::BoardPage::new(&status.board.spec);
        self.gallery = Default::default();
        self.is_page_new = true;
    }

    /// Whether a text box of the page has the keyboard.
    pub fn is_typing_in_page(&self, context: &egui::Context) -> bool {
        self.page.is_some() && context.text_edit_focused() && !rule_box::has_focus(context)
    }

    pub fn show(&mut self, ui: &mut Ui, mut scene: Scene) -> Vec<Action> {
        let scene = &mut scene;
        let had_popup = ui.ctx().any_popup_open();
        typing::note(ui.ctx());
        look::follow(ui, &scene.settings.style.palette);
        Panel::top("bars").show(ui, |ui| {
            menus::show(ui, scene, self);
            toolbar::show(ui, scene, self);
        });
        Panel::bottom("status").show(ui, |ui| {
            timeline::show(ui, scene);
            status_bar::show(ui, scene, &self.canvas);
        });
        if scene.settings.plot {
            Panel::bottom("plot")
                .exact_size((ui.available_height() / 4.0).clamp(130.0, 180.0))
                .resizable(false)
                .show(ui, |ui| plot::show(ui, scene));
        }
        self.canvas.follow_window(ui, scene);
        if let Some(page) = self.page {
            let width = if page == Page::Gallery && ui.available_width() > 1100.0 { 476.0 } else { 312.0 };
            Panel::right("page").exact_size(width).resizable(false).show(ui, |ui| self.show_page(ui, scene, page));
        }
        CentralPanel::no_frame().show(ui, |ui| {
            let rect = ui.max_rect();
            // A click that shuts a menu is not for the board.
            self.canvas.show(ui, scene, !had_popup);
            overlays::show(ui, scene, &self.canvas);
            legend::show(ui, scene, &self.canvas);
            paste_bar::show(ui.ctx(), scene, rect);
            self.minimap = minimap::show(ui, scene, &mut self.canvas, rect);
            if self.identified.as_mut().is_some_and(|card| !card.show(ui.ctx(), scene, &mut self.canvas)) {
                self.close_topmost();
            }
            self.toasts.show(ui.ctx(), rect);
            job::show(ui.ctx(), scene, rect);
        });
        dialogs::show(ui.ctx(), scene, self);
        std::mem::take(&mut scene.actions)
    }

    fn show_page(&mut self, ui: &mut Ui, scene: &mut Scene, page: Page) {
        ui.add_space(4.0);
        let (_, close) = egui::Sides::new().show(ui, |ui| ui.heading(page.title()), |ui| ui.button("Close").clicked());
        if close {
            self.page = None;
        }
        ui.separator();
        let takes_keyboard = std::mem::take(&mut self.is_page_new);
        match page {
            Page::Census => self.census.show(ui, scene, &mut self.canvas),
            Page::Search => self.search.show(ui, scene),
            Page::Rules => scrolled(ui, page, |ui| rules_page::show(ui, scene, &mut self.soup)),
            Page::Gallery => scrolled(ui, page, |ui| self.gallery.show(ui, scene, &self.soup)),
            Page::Patterns => self.patterns.show(ui, scene, takes_keyboard),
            Page::Soup => scrolled(ui, page, |ui| self.soup.show(ui, scene, takes_keyboard)),
            Page::Board => scrolled(ui, page, |ui| self.board.show(ui, scene, takes_keyboard)),
            Page::Notes => scrolled(ui, page, |ui| self.notes.show(ui, scene)),
            Page::Options => scrolled(ui, page, |ui| options_page::show(ui, scene)),
        }
    }
}

fn scrolled(ui: &mut Ui, page: Page, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(page.title()).auto_shrink(false).show(ui, contents);
}
