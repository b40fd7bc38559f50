//! The one table of actions, their names and their keys. Menus, tooltips and the help are drawn from it.

use std::sync::LazyLock;

use egui::{Event, Key, KeyboardShortcut, Modifiers};
use teralife_core::Transform;

use crate::{
    action::{Action, Dialog, Page, Purpose, Switch, Tool},
    editor::Command,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Stroke {
    Key(Modifiers, Key),
    /// A sign, which keyboards put on different keys.
    Sign(&'static str),
}

pub struct Binding {
    pub label: &'static str,
    /// The keys for the action. Only the first is shown.
    pub strokes: Vec<Stroke>,
    pub action: Action,
}

pub struct Menu {
    pub title: &'static str,
    /// A line is drawn between groups.
    pub groups: Vec<Vec<Binding>>,
}

fn bind<const N: usize>(label: &'static str, strokes: [Stroke; N], action: impl Into<Action>) -> Binding {
    Binding { label, strokes: strokes.into(), action: action.into() }
}

#[rustfmt::skip]
pub static MENUS: LazyLock<[Menu; 7]> = LazyLock::new(|| {
    use Action::*;
    use Stroke::Sign;
    let [key, shift, ctrl, ctrl_shift] = [Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT]
        .map(|modifiers| move |key| Stroke::Key(modifiers, key));
    [
        Menu { title: "File", groups: vec![vec![
            bind("New board or resize…", [ctrl(Key::N)],       Toggle(Page::Board)),
            bind("Open…",                [ctrl(Key::O)],       Choose(Purpose::Open)),
            bind("Open the clipboard",   [ctrl_shift(Key::O)], OpenClipboard),
            bind("Browse patterns",      [key(Key::P)],        Toggle(Page::Patterns)),
            bind("Pattern notes",        [key(Key::I)],        Toggle(Page::Notes)),
        ], vec![
            bind("Save",                 [ctrl(Key::S)],       Do(Command::SaveAgain)),
            bind("Save as…",             [ctrl_shift(Key::S)], SaveAs),
        ], vec![
            bind("Screenshot…",          [key(Key::F12)],      Choose(Purpose::Screenshot)),
            bind("Record a film…",       [shift(Key::F12)],    RecordOrStop),
        ], vec![
            bind("Quit",                 [ctrl(Key::Q)],       Do(Command::Quit)),
        ]] },
        Menu { title: "Edit", groups: vec![vec![
            bind("Undo",                 [ctrl(Key::Z)],       Command::Undo),
            bind("Redo",                 [ctrl_shift(Key::Z), ctrl(Key::Y)], Command::Redo),
        ], vec![
            bind("Cut",                  [ctrl(Key::X)],       Command::Cut),
            bind("Copy",                 [ctrl(Key::C)],       Command::Copy),
            bind("Copy as apgcode",      [ctrl_shift(Key::A)], CopyApgcode),
            bind("Paste",                [ctrl(Key::V)],       Paste),
            bind("Next paste mode",      [shift(Key::M)],      Command::NextPasteMode),
            bind("Use the paste's rule", [key(Key::U)],        Command::UsePastedRule),
            bind("Cancel, close or stop", [key(Key::Escape)],  Command::Escape),
        ], vec![
            bind("Draw",                 [key(Key::F2)],       Use(Tool::Draw)),
            bind("Pick a state",         [key(Key::F3)],       Use(Tool::Pick)),
            bind("Select",               [key(Key::F4)],       Use(Tool::Select)),
            bind("Pan",                  [key(Key::F5)],       Use(Tool::Pan)),
        ]] },
        Menu { title: "Selection", groups: vec![vec![
            bind("Select all",           [ctrl(Key::A)],       Command::SelectAll),
            bind("Shrink to its cells",  [shift(Key::S)],      Command::ShrinkSelection),
        ], vec![
            bind("Clear inside",         [key(Key::Delete)],   Command::ClearInside),
            bind("Clear outside",        [shift(Key::Delete)], Command::ClearOutside),
            bind("Random fill",          [ctrl(Key::Num5)],    FillSelection),
        ], vec![
            bind("Flip left and right",  [key(Key::X)],        Command::Transform(Transform::FlipLeftRight)),
            bind("Flip top and bottom",  [key(Key::Y)],        Command::Transform(Transform::FlipTopBottom)),
            bind("Rotate clockwise",     [Sign(">")],          Command::Transform(Transform::Clockwise)),
            bind("Rotate anticlockwise", [Sign("<")],          Command::Transform(Transform::Anticlockwise)),
        ], vec![
            bind("Nudge left",           [key(Key::ArrowLeft)],  Nudge(-1, 0)),
            bind("Nudge right",          [key(Key::ArrowRight)], Nudge(1, 0)),
            bind("Nudge up",             [key(Key::ArrowUp)],    Nudge(0, -1)),
            bind("Nudge down",           [key(Key::ArrowDown)],  Nudge(0, 1)),
        ], vec![
            bind("Advance it alone",     [ctrl(Key::Space), key(Key::Period)], Command::Advance),
            bind("Advance all the rest", [shift(Key::Space)],  Command::AdvanceOutside),
        ]] },
        Menu { title: "Control", groups: vec![vec![
            bind("Run or stop",          [key(Key::Enter)],    Command::RunOrStop),
            bind("Next generation",      [key(Key::Space)],    Command::StepOne),
            bind("Next step",            [key(Key::Tab)],      Command::Step),
            bind("Back one generation",  [key(Key::Backspace)], Command::StepBack),
            bind("Go to generation…",    [key(Key::G)],        Ask(Dialog::GoToGeneration)),
            bind("Set the generation…",  [ctrl(Key::G)],       Ask(Dialog::SetGeneration)),
            bind("Reset",                [ctrl(Key::R)],       Command::Reset),
        ], vec![
            bind("Faster",               [Sign("+"), Sign("=")], Command::Faster),
            bind("Slower",               [Sign("-")],          Command::Slower),
            bind("Hyperspeed",           [shift(Key::H)],      Command::Hyperspeed),
        ]] },
        Menu { title: "Board", groups: vec![vec![
            bind("New soup",             [key(Key::N)],        NewSoup),
            bind("Soups and random cells", [shift(Key::N)],    Toggle(Page::Soup)),
            bind("Copy the seed",        [],                   Do(Command::CopySeed)),
            bind("Clear the board",      [ctrl(Key::Delete)],  Command::Clear),
        ], vec![
            bind("Type a rule",          [key(Key::R)],        TypeRule),
            bind("Named rules",          [shift(Key::R)],      Toggle(Page::Rules)),
            bind("History on or off",    [key(Key::H)],        Command::ToggleHistory),
            bind("Rule gallery",         [key(Key::B)],        Toggle(Page::Gallery)),
        ], vec![
            bind("Identify",             [key(Key::D), key(Key::F6)], Identify),
            bind("Census",               [key(Key::C)],        Toggle(Page::Census)),
            bind("Search soups",         [shift(Key::B)],      Toggle(Page::Search)),
            bind("Count the objects",    [shift(Key::C)],      Command::TakeCensus),
            bind("Next of its kind",     [key(Key::K)],        NextOfKind),
        ]] },
        Menu { title: "View", groups: vec![vec![
            bind("Zoom in",              [Sign("]")],          Zoom(2.0)),
            bind("Zoom out",             [Sign("[")],          Zoom(0.5)),
            bind("Fit the pattern",      [key(Key::F)],        FitPattern),
            bind("Fit the board",        [shift(Key::F)],      FitBoard),
            bind("Follow the pattern or ship", [key(Key::A)],  Follow),
            bind("Middle",               [key(Key::M)],        Middle),
            bind("Go to a cell…",        [shift(Key::G)],      Ask(Dialog::GoToCell)),
            bind("Jump to activity",     [key(Key::J)],        FindActivity),
        ], vec![
            bind("Pan left",             [shift(Key::ArrowLeft)],  Pan(-1, 0)),
            bind("Pan right",            [shift(Key::ArrowRight)], Pan(1, 0)),
            bind("Pan up",               [shift(Key::ArrowUp)],    Pan(0, -1)),
            bind("Pan down",             [shift(Key::ArrowDown)],  Pan(0, 1)),
        ], vec![
            bind("Grid lines",           [key(Key::L)],        Flip(Switch::GridLines)),
            bind("Trails",               [key(Key::T)],        Flip(Switch::Trails)),
            bind("Colour by activity",   [key(Key::W)],        SwapColouring),
            bind("Minimap",              [key(Key::V)],        Flip(Switch::Minimap)),
            bind("Population plot",      [shift(Key::P)],      Flip(Switch::Plot)),
            bind("Timeline",             [shift(Key::T)],      Flip(Switch::Timeline)),
            bind("Full screen",          [key(Key::F11)],      Flip(Switch::FullScreen)),
            bind("Options",              [key(Key::O), ctrl(Key::Comma)], Toggle(Page::Options)),
        ]] },
        Menu { title: "Help", groups: vec![vec![
            bind("Keys",                 [Sign("?"), key(Key::F1)], Ask(Dialog::Keys)),
            bind("About Teralife",       [],                   Ask(Dialog::About)),
        ]] },
    ]
});

pub fn all() -> impl Iterator<Item = &'static Binding> {
    MENUS.iter().flat_map(|menu| menu.groups.iter().flatten())
}

pub fn of(action: &Action) -> Option<&'static Binding> {
    all().find(|binding| binding.action == *action)
}

pub fn action_for(event: &Event) -> Option<Action> {
    let matches = |stroke: &Stroke| match (stroke, event) {
        (Stroke::Sign(sign), Event::Text(text)) => sign == text,
        (Stroke::Key(wanted, key), Event::Key { key: found, pressed: true, modifiers, .. }) => {
            key == found && modifiers.matches_exact(*wanted)
        }
        _ => false,
    };
    match event {
        Event::Copy => Some(Command::Copy.into()),
        Event::Cut => Some(Command::Cut.into()),
        Event::Paste(text) => Some(Command::Paste(text.clone()).into()),
        _ => all().find(|binding| binding.strokes.iter().any(matches)).map(|binding| binding.action.clone()),
    }
}

/// Whether the event is a shortcut that a text box has no use for.
pub fn passes_text_box(event: &Event) -> bool {
    use Key::*;
    let Event::Key { key, modifiers, .. } = event else { return false };
    matches!(key, F1 | F2 | F3 | F4 | F5 | F6 | F11 | F12)
        || modifiers.command && matches!(key, N | O | S | Q | R | G | Comma)
}

impl Binding {
    /// Gives the binding's first key as this platform writes it, or an empty text.
    pub fn key_text(&self, context: &egui::Context) -> String {
        match self.strokes.first() {
            Some(&Stroke::Key(modifiers, key)) => context.format_shortcut(&KeyboardShortcut::new(modifiers, key)),
            Some(Stroke::Sign(sign)) => (*sign).into(),
            None => String::new(),
        }
    }
}

#[test]
fn no_key_does_two_things() {
    let strokes: Vec<_> = all().flat_map(|binding| &binding.strokes).collect();
    assert!(strokes.iter().enumerate().all(|(index, stroke)| !strokes[..index].contains(stroke)));
}
