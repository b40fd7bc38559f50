//! The card that says what an object is.

use std::sync::Arc;

use egui::{Align2, Area, Context, Frame, Grid, Id, Label, Order, Rect, RichText, Sides, Ui, vec2};

use super::{Scene, canvas::Canvas};
use crate::{action::Action, editor::Identified};

const WIDTH: f32 = 290.0;
/// The gap between the card and the view's edge.
const MARGIN: f32 = 10.0;

pub struct IdentityCard {
    pub identified: Arc<Identified>,
    /// Whether the card has been shown. From then on the card no longer moves the view.
    is_placed: bool,
}

impl IdentityCard {
    pub fn new(identified: Arc<Identified>) -> Self {
        Self { identified, is_placed: false }
    }

    /// Chooses a corner of the view where the card leaves the object free. The first time, the view moves if it must.
    fn corner(&mut self, canvas: &mut Canvas, size: egui::Vec2) -> Align2 {
        let view = canvas.rect.shrink(MARGIN);
        let object = canvas.rect_of(self.identified.bounds).expand(MARGIN);
        let corners = [Align2::LEFT_TOP, Align2::LEFT_BOTTOM, Align2::RIGHT_TOP, Align2::RIGHT_BOTTOM];
        let free = corners.into_iter().find(|corner| !corner.align_size_within_rect(size, view).intersects(object));
        if !std::mem::replace(&mut self.is_placed, true) && free.is_none() {
            let beside = view.with_min_x(view.left() + size.x);
            let below = view.with_min_y(view.top() + size.y);
            let narrowest = |room: &Rect| room.size().min_elem();
            let room = if narrowest(&beside) >= narrowest(&below) { beside } else { below };
            if room.is_positive() {
                canvas.show_within(self.identified.bounds, room);
            }
        }
        free.unwrap_or(Align2::LEFT_TOP)
    }

    /// Shows the card, and returns whether it stays open.
    pub fn show(&mut self, context: &Context, scene: &mut Scene, canvas: &mut Canvas) -> bool {
        let id = Id::unique("identity");
        let shown_size =
            context.memory(|memory| memory.area_rect(id)).filter(|_| self.is_placed).map(|rect| rect.size());
        let corner = self.corner(canvas, shown_size.unwrap_or(vec2(WIDTH + 16.0, 210.0)));
        let area = Area::new(id).order(Order::Middle).pivot(corner).fade_in(false);
        let area = area.fixed_pos(corner.pos_in_rect(&canvas.rect.shrink(MARGIN)));
        area.show(context, |ui| Frame::popup(ui.style()).show(ui, |ui| self.contents(ui, scene)).inner).inner
    }

    fn contents(&self, ui: &mut Ui, scene: &mut Scene) -> bool {
        let found = &self.identified.identification;
        ui.set_width(WIDTH);
        let title = found.name.map_or(RichText::new(found.summary()).strong(), |name| RichText::new(name).heading());
        let title = |ui: &mut Ui| ui.add(Label::new(title).wrap());
        let (_, is_closed) = Sides::new().shrink_left().wrap().show(ui, title, |ui| ui.button("Close").clicked());
        if found.name.is_some() {
            ui.label(found.summary());
        }
        Grid::new("figures").show(ui, |ui| {
            for (name, value) in found.figures().into_iter().filter_map(|(name, value)| Some((name, value?))) {
                ui.weak(name);
                ui.label(value);
                ui.end_row();
            }
        });
        if let Some(code) = &found.apgcode {
            ui.horizontal(|ui| {
                if ui.button("Copy apgcode").clicked() {
                    scene.ask(Action::CopyText(code.clone()));
                }
                ui.add(Label::new(RichText::new(code).monospace()).truncate());
            });
        }
        !is_closed
    }
}
