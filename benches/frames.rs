//! The viewer's frame times while panning and zooming, at 1280x800: all that a window does but present.

mod common;

use std::{sync::Arc, time::Instant};

use common::{at_least, at_most, percentile, seconds};
use egui::{Event, Modifiers, PointerButton, RawInput, Rect, pos2};
use teralife_core::{Edges, EngineKind, Generation, Soup};
use teralife_gpu::{device::Gpu, render::Colouring};
use teralife_sim::{Config, DEFAULT_BUDGET, Devices, EngineFactory, ImageRenderer, InitialState, Simulation};
use teralife_viewer::{
    App, Folders, Session,
    editor::{Command, Editor, SPEEDS},
};

/// Each kind of frame is timed in so many turns, so that a noisy machine disturbs them alike.
const TURNS: usize = 4;
const FRAMES_IN_TURN: usize = 100;

struct Flight {
    app: App,
    target: wgpu::Texture,
    frame: u32,
    /// Pixels a cell, about which it zooms.
    scale: f64,
}

/// In milliseconds.
#[derive(Clone, Copy)]
struct FrameTime {
    /// The window thread's own work, before it hands the frame to the device.
    own: f64,
    /// With the drawing, which a software adapter does on the cores that step.
    whole: f64,
}

impl Flight {
    fn new(gpu: &Gpu, kind: EngineKind, side: u32) -> Self {
        let spec = common::spec(&side.to_string(), "Life", Edges::Wrap);
        let initial = InitialState::of_soup(spec, Soup::new(0.5, 1), spec.bounds());
        let factory = EngineFactory::of(kind).behind_window(Devices::new(Some(gpu.clone()), |_| Ok(Gpu::open(None)?)));
        let config = Config { timeline_budget: Some(DEFAULT_BUDGET), ..factory.into() };
        let editor = Editor::new(Simulation::new(config, initial).unwrap());
        let session = Session::new(editor, Folders::default(), |text| eprintln!("{text}"), Arc::new(|| {})).unwrap();
        let target = ImageRenderer::target(gpu, "1280x800".parse().unwrap());
        let mut flight = Self { app: App::new(session, gpu, target.format()), target, frame: 0, scale: 8.0 };
        flight.ask(Command::SetSpeed(SPEEDS.len() - 1));
        flight.stop();
        flight
    }

    fn ask(&mut self, command: Command) {
        self.app.session.request(&self.app.context, command.into());
    }

    fn stop(&mut self) {
        self.ask(Command::Stop);
        while !(self.app.session.is_settled() && self.app.session.is_counted()) {
            self.frame();
        }
    }

    /// One frame of a drag in a circle, with a pinch in and out, and then the wait for the display.
    fn frame(&mut self) -> FrameTime {
        let angle = self.frame as f32 / 8.0;
        let pos = pos2(640.0 + 100.0 * angle.cos(), 400.0 + 100.0 * angle.sin());
        let scale = self.scale * (1.0 + 0.1 * f64::from(angle.sin().abs()));
        let zoom = scale / self.app.session.panels.canvas.camera.scale;
        let mut events = vec![Event::PointerMoved(pos), Event::Zoom(zoom as f32)];
        if self.frame == 2 {
            let button = PointerButton::Secondary;
            events.push(Event::PointerButton { pos, button, pressed: true, modifiers: Modifiers::NONE });
        }
        self.frame += 1;
        let screen_rect = Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1280.0, 800.0)));
        let start = Instant::now();
        let frame = self.app.frame(RawInput { events, screen_rect, ..Default::default() });
        let own = start.elapsed();
        self.app.paint(&frame, &self.target);
        let whole = start.elapsed();
        std::thread::sleep(self.app.interval.saturating_sub(whole));
        FrameTime { own: 1e3 * own.as_secs_f64(), whole: 1e3 * whole.as_secs_f64() }
    }

    fn frames(&mut self) -> Vec<FrameTime> {
        (0..FRAMES_IN_TURN).map(|_| self.frame()).collect()
    }

    fn look(&mut self, scale: f64) {
        self.scale = scale;
        self.app.session.panels.canvas.camera.centre = Default::default();
        (0..10).for_each(|_| _ = self.frame());
    }

    fn generation(&self) -> u64 {
        self.app.session.status.board.generation.0
    }

    /// The frames, and the generations a second.
    fn running(&mut self) -> (Vec<FrameTime>, f64) {
        let first = self.generation();
        let mut frames = Vec::new();
        self.ask(Command::RunOrStop);
        let took = seconds(|| frames = self.frames());
        let speed = (self.generation() - first) as f64 / took;
        self.stop();
        (frames, speed)
    }

    fn replaying(&mut self) -> Vec<FrameTime> {
        let mut frames = Vec::new();
        self.ask(Command::GoTo(Generation(self.generation().saturating_sub(1))));
        while !self.app.session.is_settled() {
            frames.push(self.frame());
        }
        self.stop();
        frames
    }
}

fn compare(flight: &mut Flight) {
    let [mut paused, mut running, mut replaying] = [const { Vec::new() }; 3];
    let mut speeds = Vec::new();
    for _ in 0..TURNS {
        paused.extend(flight.frames());
        let (frames, speed) = flight.running();
        running.extend(frames);
        speeds.push(speed);
        replaying.extend(flight.replaying());
    }
    println!("  flat out: {:.0} generations/s", percentile(speeds, 0.5));
    let own: fn(&FrameTime) -> f64 = |time| time.own;
    for (part, of) in [("own work", own), ("whole frame", |time| time.whole)] {
        let worst = |frames: &[FrameTime]| percentile(frames.iter().map(of).collect(), 0.99);
        for (name, frames) in [("running", &running), ("replaying", &replaying)] {
            let label = format!("  {part}, 99th percentile: {name} {:.1} / {:.1} ms", worst(frames), worst(&paused));
            at_most(&label, worst(frames) / worst(&paused), 1.3);
        }
    }
}

/// On a torus of a rule that never settles, so that the rate does not drift.
fn cost_of_activity(gpu: &Gpu, kind: EngineKind) {
    let mut flight = Flight::new(gpu, kind, 16384);
    flight.ask(Command::SetRule("B34/S34".parse().unwrap(), None));
    flight.look(1280.0 / 16384.0);
    let mut speed_with = |colouring| {
        flight.app.session.settings.style.colouring = colouring;
        flight.running().1
    };
    let shares = (0..TURNS + 1).map(|_| speed_with(Colouring::Activity) / speed_with(Colouring::Density));
    at_least("generations/s at 16384, coloured by activity / by density", percentile(shares.collect(), 0.5), 0.9);
}

fn main() {
    let gpu = Gpu::open(None).unwrap();
    for kind in [EngineKind::Cpu, EngineKind::Gpu] {
        println!("\n{kind} engine, drawn by {}", gpu.info.name);
        let [mut small, mut large] = [2048, 32768].map(|side| Flight::new(&gpu, kind, side));
        let fitted = [2048.0, 32768.0].map(|side| 1280.0 / side);
        for (view, scales) in [("close up", [8.0; 2]), ("filling the window", fitted)] {
            small.look(scales[0]);
            large.look(scales[1]);
            let trials: [common::Trial; 2] = [Box::new(|| small.frame().whole), Box::new(|| large.frame().whole)];
            let [on_small, on_large] = common::medians(40, trials);
            println!("{view}: paused {on_small:.1} ms at 2048, {on_large:.1} ms at 32768");
            at_most("  paused, 32768 / 2048", on_large / on_small, 1.5);
            compare(&mut large);
        }
        cost_of_activity(&gpu, kind);
        // The rule keeps every cell busy, so that nothing is skipped.
        let mut tiny = Flight::new(&gpu, kind, 250);
        tiny.ask(Command::SetRule("B34/S34".parse().unwrap(), None));
        tiny.look(3.0);
        at_least("250x250 at top speed, generations/s", tiny.running().1, 10_000.0);
    }
}
