//! Notices and errors, shown over the board for a while.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Context, Frame, Id, Label, Order, Rect, RichText, Sense, vec2};

/// Messages that come closer together than this are about one thing, and are shown together.
const TOGETHER: Duration = Duration::from_millis(300);
const MOST_SHOWN: usize = 3;

struct Toast {
    text: String,
    is_error: bool,
    since: Instant,
    until: Instant,
}

#[derive(Default)]
pub struct Toasts(Vec<Toast>);

impl Toasts {
    /// Adds a toast in place of the earlier ones, unless they came only a moment ago.
    pub fn add(&mut self, text: String, is_error: bool) {
        // A toast stays long enough to be read, and an error twice as long.
        let until =
            Instant::now() + Duration::from_millis(3000 + 60 * text.len().min(300) as u64) * (1 + u32::from(is_error));
        self.0.retain(|toast| toast.text != text && toast.since.elapsed() < TOGETHER);
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN - 1));
        self.0.push(Toast { text, is_error, since: Instant::now(), until });
    }

    pub fn show(&mut self, context: &Context, board: Rect) {
        self.0.retain(|toast| toast.until > Instant::now());
        let Some(first_to_go) = self.0.iter().map(|toast| toast.until).min() else { return };
        context.request_repaint_after(first_to_go.saturating_duration_since(Instant::now()));
        let area = Area::new(Id::unique("toasts")).order(Order::Foreground).pivot(Align2::LEFT_BOTTOM).fade_in(false);
        area.fixed_pos(board.left_bottom() + vec2(10.0, -10.0)).show(context, |ui| {
            ui.set_max_width((board.width() - 40.0).clamp(120.0, 460.0));
            self.0.retain(|Toast { text, is_error, .. }| {
                // A rule's error has a mark under its fault, which needs letters of one width.
                let text = if text.contains('\n') { RichText::new(text).monospace() } else { RichText::new(text) };
                let label = Label::new(if *is_error { text.color(ui.visuals().error_fg_color) } else { text });
                !Frame::popup(ui.style()).show(ui, |ui| ui.add(label.wrap().sense(Sense::CLICK))).inner.clicked()
            });
        });
    }
}
