//! The board's place in the window: the camera, and the input that reaches it.

mod drag;
mod zoom;

use std::time::Duration;

use drag::Drag;
use egui::{Event, MouseWheelUnit, PointerButton, Pos2, Rect, Sense, Ui, Vec2};
use teralife_core::{Bounds, Coord, Extent, Size};
use teralife_gpu::render::{AutoFit, Camera, Flight, Pixel, Point, Track};

use super::Scene;
use crate::{action::Tool, editor::Command, painter::Slot};

/// Cells of fewer pixels than this cannot be aimed at, so the left button pans instead.
const SMALLEST_TARGET: f64 = 2.0;
/// The points a cell for a soup at the start, and (`FITTED_SCALE`) the most for a fitted pattern.
const SOUP_SCALE: f64 = 4.0;
const FITTED_SCALE: f64 = 24.0;
/// Seconds that the window must keep its size before the board follows it.
const SETTLING: f64 = 0.3;

#[derive(Clone, Copy)]
pub enum Following {
    Pattern(AutoFit),
    Ship(Track),
    Flight(Flight),
}

pub struct Canvas {
    pub following: Option<Following>,
    pub camera: Camera,
    /// The object that has been found or identified.
    pub mark: Option<Bounds>,
    /// The view's top-left in the window.
    pub corner: Pixel,
    pub tool: Tool,
    /// The cell under the pointer.
    pub cursor: Option<Coord>,
    pub rect: Rect,
    pixels_per_point: f64,
    drag: Option<(Drag, PointerButton)>,
    pointer: Pixel,
    /// The scale that a zoom is gliding to, and the pixel that the zoom is centred on.
    glide: Option<(f64, Pixel)>,
    /// When a pinch or a trackpad last zoomed, until the view has come to rest.
    pinched_at: Option<f64>,
    /// The cells to show once the view's size is known, and the least scale to show them at.
    wanted: Option<(Bounds, f64)>,
    /// The room and the scale that the board follows, and when they last changed if the resize is still to come.
    followed: Option<(Vec2, u8, Option<f64>)>,
}

impl Canvas {
    pub fn new(soup: Bounds) -> Self {
        Self {
            following: None,
            mark: None,
            camera: Camera::new(1.0, 1.0),
            corner: Pixel::default(),
            tool: Tool::default(),
            cursor: None,
            rect: Rect::NOTHING,
            pixels_per_point: 1.0,
            drag: None,
            pointer: Pixel::default(),
            glide: None,
            pinched_at: None,
            wanted: Some((soup, SOUP_SCALE)),
            followed: None,
        }
    }

    pub fn fit(&mut self, bounds: Bounds) {
        self.wanted = Some((bounds, 0.0));
        self.following = None;
    }

    pub fn centre_on(&mut self, cell: Coord) {
        self.following = None;
        self.camera.centre = Point::middle_of(Bounds::at(cell, 1, 1));
        self.glide = None;
    }

    /// Centres on a cell, close enough to see it.
    pub fn visit(&mut self, cell: Coord) {
        self.centre_on(cell);
        self.camera.scale = self.camera.scale.max((SOUP_SCALE * self.pixels_per_point).round());
    }

    pub fn fly_to_and_mark(&mut self, object: Bounds) {
        let scale = self.camera.scale_to_fit(object.widened(20)).min(FITTED_SCALE * self.pixels_per_point);
        let scale = Camera::even_scale(scale);
        self.following = Some(Following::Flight(Flight::new(&self.camera, Point::middle_of(object), scale)));
        self.mark = Some(object);
    }

    pub fn pan(&mut self, across: f64, down: f64) {
        self.following.take_if(|_| across != 0.0 || down != 0.0);
        self.camera.pan(across, down);
    }

    /// Names what the camera keeps in view by itself, if anything.
    pub fn followed_thing(&self) -> Option<&'static str> {
        match self.following? {
            Following::Pattern(_) => Some("pattern"),
            Following::Ship(_) => Some("ship"),
            Following::Flight(_) => None,
        }
    }

    /// Where these cells are in the window.
    pub fn rect_of(&self, cells: Bounds) -> Rect {
        Rect::from_points(&Point::corners_of(cells).map(|corner| self.position(corner)))
    }

    /// Brings these cells into the middle of `room`, and zooms out if they need it.
    pub fn show_within(&mut self, cells: Bounds, room: Rect) {
        let excess = (self.rect_of(cells).size() / (0.7 * room.size())).max_elem();
        self.camera.scale = Camera::even_scale(self.camera.scale / f64::from(excess.max(1.0)));
        self.glide = None;
        let way = (room.center() - self.rect_of(cells).center()) * self.pixels_per_point as f32;
        self.pan(way.x.into(), way.y.into());
    }

    pub fn track(&self) -> Option<Track> {
        if let Some(Following::Ship(track)) = self.following { Some(track) } else { None }
    }

    fn follow(&mut self, ui: &Ui, scene: &Scene) {
        let seconds = f64::from(ui.input(|input| input.stable_dt)).min(0.2);
        match (&mut self.following, scene.meters.count.and_then(|count| count.bounds)) {
            (Some(Following::Ship(track)), _) => {
                self.camera.centre = track.centre_at(scene.shown, &scene.status.board.spec)
            }
            (Some(Following::Pattern(fit)), Some(cells)) => {
                let has_further = fit.follow(&mut self.camera, cells, seconds, FITTED_SCALE * self.pixels_per_point);
                if has_further {
                    ui.ctx().request_repaint();
                }
            }
            (Some(Following::Flight(flight)), _) => {
                if !flight.fly(&mut self.camera, seconds) {
                    self.following = None;
                }
                ui.ctx().request_repaint();
            }
            _ => {}
        }
    }

    pub fn position(&self, point: Point) -> Pos2 {
        let pixel = self.camera.pixel(point);
        Pos2::new((pixel.x + self.corner.x) as f32, (pixel.y + self.corner.y) as f32) / self.pixels_per_point as f32
    }

    fn pixel(&self, position: Pos2) -> Pixel {
        // The position is moved to the middle of its pixel, which is where the pixel's colour is taken from.
        let along =
            |points: f32, corner: f64| (f64::from(points) * self.pixels_per_point + 0.01).floor() + 0.5 - corner;
        Pixel { x: along(position.x, self.corner.x), y: along(position.y, self.corner.y) }
    }

    /// What the left button would do now.
    pub fn effective_tool(&self) -> Tool {
        let aims = matches!(self.tool, Tool::Draw | Tool::Pick);
        if aims && self.camera.scale < SMALLEST_TARGET { Tool::Pan } else { self.tool }
    }

    /// Resizes the board to the room that `ui` has left, if the board is set to follow the window.
    pub fn follow_window(&mut self, ui: &Ui, scene: &mut Scene) {
        let room = ui.available_size();
        let scale = scene.settings.follow_scale;
        let now = ui.input(|input| input.time);
        self.followed = match self.followed {
            _ if !scene.settings.follow_window => None,
            Some((old, old_scale, Some(since))) if (old, old_scale) == (room, scale) && now > since + SETTLING => {
                let cells = |points: f32| (points / f32::from(scale)).max(1.0) as u64;
                if let Ok(size) = Size::new(cells(room.x), cells(room.y)) {
                    // Whoever has a soup follow the window expects it to be cropped.
                    let resize = Command::Resize(size);
                    scene.ask(if scene.status.is_plain_soup() { Command::Confirmed(Box::new(resize)) } else { resize });
                    self.camera.centre = Point::middle_of(Extent::centred(size).bounds());
                    self.camera.scale = f64::from(scale) * self.pixels_per_point;
                }
                Some((room, scale, None))
            }
            Some((old, old_scale, since)) if (old, old_scale) == (room, scale) => Some((room, scale, since)),
            _ => Some((room, scale, Some(now))),
        };
        if matches!(self.followed, Some((.., Some(_)))) {
            ui.ctx().request_repaint_after(Duration::from_secs_f64(SETTLING));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, takes_clicks: bool) {
        let spec = scene.status.board.spec;
        let response = ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG);
        self.rect = response.rect;
        self.pixels_per_point = ui.pixels_per_point().into();
        self.corner = corner_of(self.rect, ui);
        self.camera = camera_for(self.rect, ui, self.camera);
        self.camera.hexagonal = scene.settings.style.draws_hexagons(&spec.rule);
        ui.painter().add(Slot::Board.shape(self.rect));
        if let Some((bounds, least)) = self.wanted.take_if(|_| !ui.ctx().will_discard()) {
            self.camera.fit(bounds, 0.92);
            let scale = self.camera.scale.clamp(least * self.pixels_per_point, FITTED_SCALE * self.pixels_per_point);
            self.camera.scale = Camera::even_scale(scale);
            self.glide = None;
        }

        let events = ui.input(|input| input.events.clone());
        let over = response.hovered();
        for event in events {
            match event {
                Event::PointerMoved(position) => self.moved(position, scene),
                Event::PointerButton { pos, button, pressed: true, modifiers } if over && takes_clicks => {
                    self.pressed(pos, button, modifiers, scene)
                }
                Event::PointerButton { button, pressed: false, .. }
                    if self.drag.is_some_and(|(_, held)| held == button) =>
                {
                    self.released(scene)
                }
                Event::WindowFocused(false) => self.released(scene),
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } if over => {
                    self.pan(f64::from(delta.x) * self.pixels_per_point, 0.0);
                    self.pinch(ui, (f64::from(delta.y) / 150.0).exp(), self.pointer, spec.reach());
                }
                Event::MouseWheel { delta, .. } if over && delta.is_finite() => self.turn_wheel(delta.y.into()),
                Event::Zoom(factor) if over => self.pinch(ui, factor.into(), self.pointer, spec.reach()),
                _ => {}
            }
        }
        if let Some(touch) = ui.input(|input| input.multi_touch()).filter(|_| over) {
            self.pinch(ui, touch.zoom_delta.into(), self.pixel(touch.center_pos), spec.reach());
        }
        self.glide_on(ui, spec.reach());
        self.follow(ui, scene);
        self.camera.keep_near(spec.reach());

        self.cursor = (over || self.drag.is_some()).then(|| self.camera.cell(self.pointer));
        response.on_hover_and_drag_cursor(self.cursor_icon(scene));
    }
}

pub fn corner_of(rect: Rect, ui: &Ui) -> Pixel {
    let corner = (rect.min * ui.pixels_per_point()).round();
    Pixel { x: corner.x.into(), y: corner.y.into() }
}

/// The camera, with the size of `rect` in whole pixels.
pub fn camera_for(rect: Rect, ui: &Ui, camera: Camera) -> Camera {
    let size =
        ((rect.max * ui.pixels_per_point()).round() - (rect.min * ui.pixels_per_point()).round()).max(Vec2::splat(1.0));
    Camera { width: size.x.into(), height: size.y.into(), ..camera }
}
