//! Shares the keyboard between the bindings and egui.

use egui::{Context, Event, FullOutput, Key, RawInput};

use crate::{Session, bindings, editor::Command};

impl Session {
    /// A Mac's Delete key is Backspace, which goes back a generation only when there is nothing to delete.
    fn with_macs_delete(&self, context: &Context, mut event: Event) -> Event {
        if let Event::Key { key: key @ Key::Backspace, modifiers, .. } = &mut event
            && context.os().is_mac()
            && (self.status.tools.selection.is_some() || modifiers.command)
        {
            *key = Key::Delete;
        }
        event
    }

    /// Takes a frame's input. egui gets the input in several passes, cut at each key and button, so that things happen
    /// in the order in which they were done, however slow the frame was.
    pub fn interact(&mut self, context: &Context, mut input: RawInput) -> FullOutput {
        let events = std::mem::take(&mut input.events);
        let mut output = FullOutput::default();
        let mut pass = |session: &mut Self, events: &mut Vec<Event>| {
            let input = RawInput { events: std::mem::take(events), ..input.take() };
            output.append(context.run_ui(input, |ui| session.show(ui)));
        };
        let mut pending = Vec::new();
        let mut key_was_bound = false;
        for event in events {
            // The letter that opens a text box is not typed into it.
            if std::mem::take(&mut key_was_bound) && matches!(event, Event::Text(_)) {
                continue;
            }
            let typed = matches!(
                event,
                Event::Key { pressed: true, .. } | Event::Text(_) | Event::Copy | Event::Cut | Event::Paste(_)
            );
            if !pending.is_empty() && (typed || matches!(pending.last(), Some(Event::PointerButton { .. }))) {
                pass(self, &mut pending);
            }
            let leaves_page =
                matches!(event, Event::Key { key: Key::Escape, .. }) && self.panels.is_typing_in_page(context);
            let is_for_text_box = context.text_edit_focused() && !leaves_page && !bindings::passes_text_box(&event);
            if !typed || is_for_text_box || context.any_popup_open() || self.is_modal() {
                pending.push(event);
                continue;
            }
            let event = self.with_macs_delete(context, event);
            // Windows takes Shift+Delete for Cut.
            let outside = event == Event::Cut && context.input(|input| input.modifiers.shift_only());
            if let Some(action) =
                if outside { Some(Command::ClearOutside.into()) } else { bindings::action_for(&event) }
            {
                key_was_bound = matches!(event, Event::Key { .. });
                self.request(context, action);
                pass(self, &mut pending);
            }
        }
        pass(self, &mut pending);
        output
    }
}
