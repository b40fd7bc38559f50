//! Knows whether the user is in the middle of typing, when a complaint would be about half a word.

use egui::{Context, Event, Id, Key};

/// The seconds without a key after which the user has finished typing.
const PAUSE: f64 = 0.8;

fn id() -> Id {
    Id::unique("typing until")
}

/// Notes any typing in the input. This must be called in each pass.
pub fn note(context: &Context) {
    let now = context.input(|input| input.time);
    let until = |event: &Event| match event {
        Event::Text(_) | Event::Key { key: Key::Backspace | Key::Delete, .. } => Some(now + PAUSE),
        Event::Key { key: Key::Enter, pressed: true, .. } => Some(now),
        _ => None,
    };
    if let Some(until) = context.input(|input| input.events.iter().rev().find_map(until)) {
        context.data_mut(|data| data.insert_temp(id(), until));
    }
}

/// Whether the user is typing. If so, a frame is asked for at the time when the typing will count as over.
pub fn is_under_way(context: &Context) -> bool {
    let until: f64 = context.data(|data| data.get_temp(id())).unwrap_or_default();
    let left = until - context.input(|input| input.time);
    if left > 0.0 {
        context.request_repaint_after_secs(left as f32);
    }
    left > 0.0
}
