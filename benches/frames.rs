//! The viewer's frame times while panning and zooming, at 1280x800: all that a window does but present.

mod common;

use common::{at_least, at_most, percentile, seconds};
use egui::{Event, Modifiers, PointerButton, RawInput, Rect, pos2};
use teralife::{
    Edges, EngineKind, Soup,
    unstable::{
        editor::{Command, DEFAULT_BUDGET, Editor, History, Recipe, SPEEDS},
        engine::Setup,
        gpu::Gpu,
        grid::Area,
        render::Photographer,
        viewer::{App, Folders, Session},
    },
};

struct Flight {
    app: App,
    target: wgpu::Texture,
    frame: u32,
    /// Pixels a cell, about which it zooms.
    scale: f64,
}

impl Flight {
    fn new(gpu: &Gpu, kind: EngineKind, side: u32) -> Self {
        let spec = common::spec(&side.to_string(), "Life", Edges::Wrap);
        let recipe = Recipe { soup: Some((Soup::new(0.5, 1), Area::new(0, 0, side, side))), ..Recipe::empty(spec) };
        let setup = Setup { gpu: Some(gpu.clone()), ..Setup::of(kind) };
        let editor = Editor::new(History::new(setup, recipe, DEFAULT_BUDGET, &Default::default()).unwrap());
        let target = Photographer::target(gpu, "1280x800".parse().unwrap());
        let app = App::new(Session::new(editor, Folders::default(), |text| eprintln!("{text}")), gpu, target.format());
        let mut flight = Self { app, target, frame: 0, scale: 8.0 };
        while flight.app.session.meters.census.is_none() {
            flight.milliseconds();
        }
        flight
    }

    fn ask(&mut self, command: Command) {
        self.app.session.request(&self.app.context, command.into());
    }

    /// One frame of a drag in a circle, with a pinch in and out.
    fn milliseconds(&mut self) -> f64 {
        let angle = self.frame as f32 / 8.0;
        let pos = pos2(640.0 + 100.0 * angle.cos(), 400.0 + 100.0 * angle.sin());
        let zoom =
            self.scale * (1.0 + 0.1 * f64::from(angle.sin().abs())) / self.app.session.panels.canvas.camera.scale;
        let mut events = vec![Event::PointerMoved(pos), Event::Zoom(zoom as f32)];
        if self.frame == 2 {
            events.push(Event::PointerButton {
                pos,
                button: PointerButton::Secondary,
                pressed: true,
                modifiers: Modifiers::NONE,
            });
        }
        self.frame += 1;
        let input = RawInput {
            events,
            screen_rect: Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1280.0, 800.0))),
            ..Default::default()
        };
        1e3 * seconds(|| {
            let frame = self.app.frame(input);
            self.app.paint(&frame, &self.target);
            self.app.session.desk.editor.as_ref().unwrap().history.setup.gpu.as_ref().unwrap().wait().unwrap();
        })
    }

    fn look(&mut self, scale: f64) {
        (self.scale, self.app.session.panels.canvas.camera.centre) = (scale, Default::default());
        (0..10).for_each(|_| _ = self.milliseconds());
    }

    fn generation(&self) -> u64 {
        self.app.session.status.generation.0
    }
}

fn main() {
    let gpu = Gpu::open(None).unwrap();
    for kind in [EngineKind::Gpu, EngineKind::Cpu] {
        println!("\n{kind} engine, drawn by {}", gpu.info.name);
        let [mut small, mut large] = [2048, 32768].map(|side| Flight::new(&gpu, kind, side));
        for (view, scales) in
            [("close up", [8.0; 2]), ("filling the window", [2048.0, 32768.0].map(|side| 1280.0 / side))]
        {
            small.look(scales[0]);
            large.look(scales[1]);
            let [on_small, paused] =
                common::medians(60, [Box::new(|| small.milliseconds()), Box::new(|| large.milliseconds())]);
            large.ask(Command::SetSpeed(SPEEDS.len() - 1));
            large.ask(Command::RunOrStop);
            let (first, times) = (large.generation(), (0..300).map(|_| large.milliseconds()).collect::<Vec<_>>());
            let speed = 1e3 * (large.generation() - first) as f64 / times.iter().sum::<f64>();
            let worst = percentile(times, 0.99);
            println!(
                "{view}: paused {on_small:.1} ms at 2048, {paused:.1} ms at 32768; flat out {worst:.1} ms, {speed:.0} generations/s"
            );
            at_most("  paused, 32768 / 2048", paused / on_small, 1.5);
            at_most("  flat out, 99th percentile / paused", worst / paused, 3.0);
            large.ask(Command::RunOrStop);
            while large.app.session.meters.census.is_some_and(|(counted, _)| counted.0 != large.generation()) {
                large.milliseconds();
            }
        }
        // The rule keeps every cell busy, so that nothing is skipped.
        let mut tiny = Flight::new(&gpu, kind, 250);
        tiny.look(3.0);
        for command in [
            Command::SetRule("B34/S34".parse().unwrap(), None),
            Command::SetSpeed(SPEEDS.len() - 1),
            Command::RunOrStop,
        ] {
            tiny.ask(command);
        }
        tiny.look(3.0);
        let (first, took) = (tiny.generation(), (0..100).map(|_| tiny.milliseconds()).sum::<f64>());
        at_least("250x250 at top speed, generations/s", 1e3 * (tiny.generation() - first) as f64 / took, 10_000.0);
    }
}
