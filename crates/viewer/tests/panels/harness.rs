//! Drives the panels through what a screen reader is told of them.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use egui::{Event, Key, Modifiers, RawInput, accesskit::Role};
use egui_kittest::{Harness, kittest::Queryable};
use teralife_core::{Edges, EngineKind, Spec};
use teralife_sim::{Config, DEFAULT_BUDGET, InitialState, Simulation};
use teralife_testing as common;
use teralife_viewer::{
    Folders, Session, Status,
    editor::{Command, Editor},
};

pub struct Viewer(pub Harness<'static, Session>);

impl Viewer {
    pub fn new() -> Self {
        Self::keeping(None)
    }

    pub fn keeping(config: Option<&Path>) -> Self {
        Self::with(Folders { config: config.map(Into::into), data: None })
    }

    pub fn with(folders: Folders) -> Self {
        let start = InitialState::empty(Spec::new("64".parse().unwrap(), Edges::Dead, Default::default()));
        let config = Config { timeline_budget: Some(DEFAULT_BUDGET), ..common::factory(EngineKind::Cpu).into() };
        let editor = Editor::new(Simulation::new(config, start).unwrap());
        let session = Session::new(editor, folders, |_| {}, Arc::new(|| {})).unwrap();
        let builder = Harness::builder().with_size([1280.0, 800.0]);
        let mut viewer = Self(builder.build_ui_state(|ui, session: &mut Session| session.show(ui), session));
        viewer.settle();
        viewer
    }

    /// Runs frames until something holds. The deadline only keeps a failure from hanging.
    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never came");
            std::thread::sleep(Duration::from_millis(1));
            self.0.step();
        }
        self
    }

    /// Runs frames until no work is left.
    pub fn settle(&mut self) -> &mut Self {
        self.0.run_steps(3);
        self.until(|viewer| {
            let session = viewer.0.state();
            let pace = session.status.pace;
            session.is_settled() && pace.trip.is_none() && (pace.running || session.is_counted())
        });
        self.0.run_steps(2);
        self
    }

    /// The last that has this label, which is the one on top. A menu's item goes on with its key.
    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        let exact = self.0.query_all_by_label(label).next_back();
        exact.or_else(|| self.0.query_all_by_label_contains(label).next_back()).expect(label).click();
        self.settle()
    }

    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) -> &mut Self {
        let is_one_line = self.0.query_by_role_and_label(Role::TextInput, label).is_some();
        let role = if is_one_line { Role::TextInput } else { Role::MultilineTextInput };
        self.0.get_by_role_and_label(role, label).focus();
        self.settle().0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.settle().0.get_by_role_and_label(role, label).type_text(text);
        self.settle()
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        self.0.key_press(key);
        self.settle()
    }

    /// Unlike [`Self::press`], this goes through the bindings, as a window's input does.
    pub fn strike_with(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        let is_letter = modifiers.is_none() && key.name().len() == 1;
        let text = is_letter.then(|| Event::Text(key.name().to_lowercase()));
        let events = [event(true)].into_iter().chain(text).chain([event(false)]).collect();
        let context = self.0.ctx.clone();
        self.0.state_mut().interact(&context, RawInput { events, ..Default::default() }).drop_without_applying_deltas();
        self.settle()
    }

    pub fn strike(&mut self, key: Key) -> &mut Self {
        self.strike_with(Modifiers::NONE, key)
    }

    /// Strikes the key of each letter.
    pub fn type_keys(&mut self, letters: &str) -> &mut Self {
        for letter in letters.chars() {
            self.strike(Key::from_name(&letter.to_string()).unwrap());
        }
        self
    }

    pub fn send(&mut self, command: Command) -> &mut Self {
        let context = self.0.ctx.clone();
        self.0.state_mut().request(&context, command.into());
        self
    }

    pub fn order(&mut self, command: Command) -> &mut Self {
        self.send(command).settle()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    pub fn status(&self) -> &Status {
        &self.0.state().status
    }

    pub fn rule(&self) -> String {
        self.status().board.spec.rule.to_string()
    }

    pub fn population(&self) -> u128 {
        self.0.state().meters.count.unwrap().population
    }
}
