//! Drives an editor as a front end would.

use std::time::Instant;

use teralife_core::{Area, Coord, Edges, EngineKind, SLICE};
use teralife_sim::{Config, DEFAULT_BUDGET, EngineFactory, InitialState, Simulation};
use teralife_testing as common;
use teralife_testing::QUIETLY;
use teralife_viewer::{
    Result,
    editor::{Command, Editor, Effect},
};

pub struct User(pub Editor);

impl User {
    /// An empty Life board on the CPU.
    pub fn new(size: &str) -> Self {
        Self::with(common::factory(EngineKind::Cpu), size, DEFAULT_BUDGET)
    }

    pub fn with(factory: EngineFactory, size: &str, budget: u64) -> Self {
        let start = InitialState::empty(common::spec(size, "Life", Edges::Dead));
        let config = Config { timeline_budget: Some(budget), ..factory.into() };
        Self(Editor::new(Simulation::load(config, start, &QUIETLY).unwrap()))
    }

    /// Gives the command, and waits for any generations that it asks for.
    pub fn attempt(&mut self, command: Command) -> Result<()> {
        self.0.execute(command, &QUIETLY)?;
        while self.0.pace.trip.is_some() {
            self.0.tick(Instant::now(), SLICE)?;
        }
        Ok(())
    }

    pub fn does(&mut self, commands: impl IntoIterator<Item = Command>) -> &mut Self {
        commands.into_iter().for_each(|command| self.attempt(command).unwrap());
        self
    }

    /// Says beforehand that the command may cut off cells.
    pub fn confirms(&mut self, command: Command) -> &mut Self {
        self.does([Command::Confirmed(Box::new(command))])
    }

    pub fn pastes(&mut self, text: &str, x: i64, y: i64) -> &mut Self {
        self.does([Command::Paste(text.into()), Command::Place(Coord::new(x, y))])
    }

    pub fn strokes(&mut self, from: (i64, i64), to: (i64, i64)) -> &mut Self {
        self.does([
            Command::PenDown(Coord::new(from.0, from.1)),
            Command::PenTo(Coord::new(to.0, to.1)),
            Command::PenUp,
        ])
    }

    /// By columns and rows.
    pub fn selects(&mut self, area: Area) -> &mut Self {
        self.does([Command::Select(Some(self.0.spec().extent.bounds_of(area)))])
    }

    pub fn cells(&self) -> Vec<(i64, i64)> {
        common::cells_on(self.0.simulation.cells()).into_iter().map(|(x, y, _)| (x, y)).collect()
    }

    pub fn digest(&self) -> String {
        common::digest(self.0.simulation.cells())
    }

    pub fn was_told(&self, text: &str) -> bool {
        self.0.effects.iter().any(|effect| matches!(effect, Effect::Notice(notice) if notice.contains(text)))
    }
}

pub fn rule(text: &str) -> Command {
    Command::SetRule(text.parse().unwrap(), None)
}
