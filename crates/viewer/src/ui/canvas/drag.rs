//! What a press, a drag and a release do on the board.

use egui::{CursorIcon, Modifiers, PointerButton, Pos2};
use teralife_core::{Bounds, Coord};

use super::{Canvas, Scene};
use crate::{action::Tool, editor::Command};

/// A drag that is under way. `from` is the cell that the drag began on.
#[derive(Clone, Copy, PartialEq)]
pub enum Drag {
    Pan,
    Pen,
    Line {
        from: Coord,
    },
    Select {
        from: Coord,
        has_moved: bool,
    },
    /// The selected cells are being moved or copied.
    Carry {
        from: Coord,
        copies: bool,
    },
}

fn is_selected(scene: &Scene, cell: Coord) -> bool {
    scene.status.tools.selection.is_some_and(|selection| selection.has(cell))
}

impl Canvas {
    /// Gives how far the selection has been dragged, while a drag carries it.
    pub fn carried(&self) -> Option<Coord> {
        let Some((Drag::Carry { from, .. }, _)) = self.drag else { return None };
        let to = self.camera.cell(self.pointer);
        Some(Coord::new(to.x - from.x, to.y - from.y))
    }

    /// The ends of the straight line that is being drawn.
    pub fn line(&self) -> Option<[Coord; 2]> {
        let Some((Drag::Line { from }, _)) = self.drag else { return None };
        Some([from, self.camera.cell(self.pointer)])
    }

    pub(super) fn cursor_icon(&self, scene: &Scene) -> CursorIcon {
        match (self.drag.map(|(drag, _)| drag), self.effective_tool()) {
            (Some(Drag::Pan), _) => CursorIcon::Grabbing,
            (Some(Drag::Carry { copies: true, .. }), _) => CursorIcon::Copy,
            (Some(Drag::Carry { .. }), _) => CursorIcon::Move,
            _ if scene.status.tools.floating.is_some() => CursorIcon::Crosshair,
            (None, Tool::Select) if self.cursor.is_some_and(|cell| is_selected(scene, cell)) => CursorIcon::Move,
            (_, Tool::Pan) => CursorIcon::Grab,
            (_, Tool::Pick) => CursorIcon::Cell,
            _ => CursorIcon::Crosshair,
        }
    }

    pub(super) fn pressed(&mut self, position: Pos2, button: PointerButton, modifiers: Modifiers, scene: &mut Scene) {
        self.moved(position, scene);
        self.released(scene);
        let cell = self.camera.cell(self.pointer);
        let drag = match self.effective_tool() {
            _ if button != PointerButton::Primary => Drag::Pan,
            _ if scene.status.tools.floating.is_some() => return scene.ask(Command::Place(cell)),
            Tool::Pan => Drag::Pan,
            Tool::Select if is_selected(scene, cell) && !modifiers.shift => {
                scene.ask(Command::Lift);
                Drag::Carry { from: cell, copies: modifiers.command || modifiers.alt }
            }
            Tool::Select => Drag::Select { from: cell, has_moved: false },
            Tool::Draw | Tool::Pick if !scene.status.is_on_board(cell) => return,
            Tool::Draw if modifiers.shift => Drag::Line { from: cell },
            Tool::Draw if !modifiers.alt => {
                self.glide = None;
                scene.ask(Command::PenDown(cell));
                Drag::Pen
            }
            Tool::Draw | Tool::Pick => {
                self.tool = Tool::Draw;
                return scene.ask(Command::Pick(cell));
            }
        };
        self.drag = Some((drag, button));
    }

    pub(super) fn moved(&mut self, position: Pos2, scene: &mut Scene) {
        let before = self.pointer;
        self.pointer = self.pixel(position);
        let cell = self.camera.cell(self.pointer);
        let is_new = cell != self.camera.cell(before);
        match &mut self.drag {
            Some((Drag::Pan, _)) => self.pan(self.pointer.x - before.x, self.pointer.y - before.y),
            Some((Drag::Pen, _)) if is_new => scene.ask(Command::PenTo(cell)),
            Some((Drag::Select { from, has_moved }, _)) if self.pointer != before => {
                *has_moved = true;
                scene.ask(Command::Select(Some(Bounds::at(*from, 1, 1).union(Bounds::at(cell, 1, 1)))));
            }
            _ => {}
        }
    }

    pub(super) fn released(&mut self, scene: &mut Scene) {
        let cell = self.camera.cell(self.pointer);
        let by = self.carried().unwrap_or_default();
        let commands = match self.drag.take().map(|(drag, _)| drag) {
            Some(Drag::Pen) => vec![Command::PenUp],
            Some(Drag::Line { from }) => vec![Command::PenDown(from), Command::PenTo(cell), Command::PenUp],
            Some(Drag::Select { has_moved: false, .. }) => vec![Command::Select(None)],
            Some(Drag::Carry { from, .. }) if from == cell => vec![Command::Select(None)],
            Some(Drag::Carry { copies: true, .. }) => vec![Command::Duplicate(by)],
            Some(Drag::Carry { .. }) => vec![Command::Move(by)],
            _ => Vec::new(),
        };
        commands.into_iter().for_each(|command| scene.ask(command));
    }
}
