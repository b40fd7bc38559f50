//! The event loop. It sleeps unless there is input, the worker has news, or a frame has asked for another.

use std::{
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use teralife_core::Error as CoreError;
use teralife_cpu::priority;
use teralife_gpu::device::{self, Gpu, OnDevice};
use teralife_sim::{Devices, Error as SimError};
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{Fullscreen, Icon, Window, WindowId},
};

use crate::{Action, App, Error, Launch, Result, editor::Command, pacer::Pacer, screen::Screen, worker::Waker};

/// The most device failures in a row, each soon after the last, before the viewer gives up.
const MOST_FAILURES: u32 = 5;
/// The number of device failures in a row after which another adapter is preferred.
const FAILURES_ON_ONE_ADAPTER: u32 = 2;

struct Viewer {
    window: Arc<Window>,
    screen: Screen,
    /// Sends new devices to the worker, which may be waiting for one. So this is dropped before `app`, which joins it.
    new_devices: mpsc::Sender<OnDevice<Gpu>>,
    app: App,
    egui: egui_winit::State,
    adapter: Option<String>,
    title: String,
    pacer: Pacer,
    failures: (u32, Instant),
}

fn no_window(cause: impl std::fmt::Display) -> Error {
    // winit's messages start with a place in its source.
    let cause = cause.to_string();
    let cause = cause.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*cause, |(_, rest)| rest);
    Error::NoWindow(cause.trim_end_matches('.').into())
}

/// Gives the worker the window's device and its replacements, since the board must be on the device that draws it.
fn devices_of_window(first: &Gpu, later: mpsc::Receiver<OnDevice<Gpu>>, wake: Waker) -> Devices {
    let window_thread = std::thread::current().id();
    let later = Mutex::new(later);
    Devices::new(Some(first.clone()), move |unfit| {
        let gone = || SimError::Core(CoreError::Device("the window has no other".into()));
        if std::thread::current().id() == window_thread || !unfit.is_empty() {
            return Err(gone());
        }
        wake();
        let later = later.lock();
        later.iter().filter_map(|sent| sent.peek(|gpu| gpu.clone())).find(|gpu| gpu.health().is_ok()).ok_or_else(gone)
    })
}

/// Draws the window's icon, which is a glider.
fn icon() -> Option<Icon> {
    let pixel = |index: u32| {
        let x = index % 64;
        let y = index / 64;
        let inside = |at: u32| (5..59).contains(&at) && (at - 5) % 18 < 16;
        let alive = inside(x) && inside(y) && 0b111_100_010 >> ((y - 5) / 18 * 3 + (x - 5) / 18) & 1 == 1;
        if alive { [0x8f, 0xf0, 0xd4, 0xff] } else { [0x0b, 0x0f, 0x17, 0xff] }
    };
    Icon::from_rgba((0..64 * 64).flat_map(pixel).collect(), 64, 64).ok()
}

fn egui_state(app: &App, window: &Window, screen: &Screen) -> egui_winit::State {
    let side = screen.gpu.device.limits().max_texture_dimension_2d as usize;
    egui_winit::State::new(app.context.clone(), egui::ViewportId::ROOT, window, None, None, Some(side))
}

impl Viewer {
    fn open(event_loop: &ActiveEventLoop, launch: Launch, wake: Waker) -> Result<Self> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let room = monitor.as_ref().map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
        let size =
            room.map_or((1280.0, 800.0), |room| (room.width.clamp(480.0, 1280.0), room.height.clamp(360.0, 800.0)));
        let attributes = Window::default_attributes()
            .with_title("Teralife")
            .with_visible(false)
            .with_window_icon(icon())
            .with_inner_size(LogicalSize::new(size.0, size.1))
            .with_maximized(room.is_some_and(|room| room.height < 880.0))
            .with_min_inner_size(LogicalSize::new(480.0, 360.0));
        // This is the name by which a desktop finds the program's entry.
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "teralife", "teralife");
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_window)?);

        let adapter = launch.adapter.clone();
        let screen = Screen::open(&window, adapter.as_deref(), |_| true)?;
        let (new_devices, later) = mpsc::channel();
        let mut session = launch.session(devices_of_window(&screen.gpu, later, wake.clone()), wake)?;
        session.window = Some(window.clone());
        let app = App::new(session, &screen.gpu, screen.format());
        let egui = egui_state(&app, &window, &screen);
        window.set_visible(true);
        let now = Instant::now();
        let mut viewer = Self {
            window,
            screen,
            new_devices,
            app,
            egui,
            adapter,
            title: String::new(),
            pacer: Pacer::new(now),
            failures: (0, now),
        };
        viewer.follow_monitor();
        Ok(viewer)
    }

    fn follow_monitor(&mut self) {
        let rate = self.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        if let Some(millihertz @ 20_000..) = rate {
            self.app.interval = Duration::from_secs(1000) / millihertz;
        }
    }

    fn want_frame_after(&mut self, wait: Duration) {
        self.pacer.want_frame_after(Instant::now(), wait);
    }

    /// Takes the worker's news without waiting for a frame: a hidden window may never be drawn, and must still quit.
    fn hear_from_worker(&mut self) {
        self.app.session.catch_up(&self.app.context);
        self.want_frame_after(Duration::ZERO);
    }

    fn redraw(&mut self) {
        self.pacer.begin_frame(Instant::now(), self.app.interval);
        let mut frame = self.app.frame(self.egui.take_egui_input(&self.window));
        self.egui.handle_platform_output(&self.window, std::mem::take(&mut frame.platform));
        let mut again = self.screen.present(|target| self.app.paint(&frame, target));
        let present_time = std::mem::take(&mut self.screen.present_time);
        if self.app.session.status.keeps_device_busy() && !self.screen.gpu.is_software() {
            self.pacer.note_present(Instant::now(), present_time);
        }

        let session = &mut self.app.session;
        if let Some(command_for) = session.wants_clipboard.take() {
            session.request(&self.app.context, command_for(self.egui.clipboard_text().unwrap_or_default()).into());
            again = true;
        }
        if self.title != session.status.title() {
            self.title = session.status.title();
            self.window.set_title(&self.title);
        }
        if std::mem::take(&mut session.panels.flips_full_screen) {
            self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
        }
        if let Some(wait) = if again { Some(Duration::ZERO) } else { frame.next } {
            self.want_frame_after(wait);
        }
    }

    fn recover(self, failure: Error) -> Result<Self> {
        let count = if self.failures.1.elapsed() < Duration::from_secs(30) { self.failures.0 + 1 } else { 1 };
        let failed = self.screen.gpu.info.clone();
        let interval = self.app.interval;
        let session = self.app.leave_device();
        self.screen.give_up();
        let replacement = replacement(&self.window, self.adapter.as_deref(), &failed, count);
        let Some(screen) = replacement else {
            drop(self.new_devices);
            return Err(Error::NoOtherDevice(Box::new(failure)));
        };
        let mut app = App::new(session, &screen.gpu, screen.format());
        app.interval = interval;
        let _ = self.new_devices.send(OnDevice::new(&screen.gpu, screen.gpu.clone()));
        let egui = egui_state(&app, &self.window, &screen);
        let now = Instant::now();
        Ok(Self { screen, app, egui, pacer: Pacer::new(now), failures: (count, now), ..self })
    }
}

/// Opens a screen in place of one on the `failed` adapter, after so many `failures` in a row.
fn replacement(window: &Arc<Window>, name: Option<&str>, failed: &wgpu::AdapterInfo, failures: u32) -> Option<Screen> {
    // A driver takes a moment to come back from a reset.
    let on_same = || {
        (0..4).find_map(|seconds| {
            std::thread::sleep(Duration::from_secs(seconds));
            Screen::open(window, name, |adapter| adapter == failed).ok()
        })
    };
    let on_other = || Screen::open(window, name, |adapter| adapter != failed).ok();
    match failures {
        ..=FAILURES_ON_ONE_ADAPTER => on_same().or_else(on_other),
        _ if failures <= MOST_FAILURES => on_other().or_else(on_same),
        _ => None,
    }
}

struct Handler {
    launch: Option<Launch>,
    wake: Waker,
    viewer: Option<Viewer>,
    outcome: Result<()>,
}

impl Handler {
    fn go_on_with(&mut self, viewer: Result<Viewer>) {
        self.outcome = viewer.map(|viewer| self.viewer = Some(viewer));
    }
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(launch) = self.launch.take() {
            self.go_on_with(Viewer::open(event_loop, launch, self.wake.clone()));
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.viewer.iter_mut().for_each(Viewer::hear_from_worker);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(viewer) = &mut self.viewer else { return };
        if matches!(event, WindowEvent::Moved(_) | WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. }) {
            viewer.follow_monitor();
        }
        let App { session, context, .. } = &mut viewer.app;
        match event {
            WindowEvent::RedrawRequested => return viewer.redraw(),
            WindowEvent::Destroyed => return event_loop.exit(),
            WindowEvent::CloseRequested => session.request(context, Action::Do(Command::Quit)),
            WindowEvent::DroppedFile(path) => session.request(context, Command::Open(path).into()),
            _ if !viewer.egui.on_window_event(&viewer.window, &event).repaint => return,
            _ => {}
        }
        viewer.want_frame_after(Duration::ZERO);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(failure) = self.viewer.as_ref().and_then(|viewer| viewer.screen.gpu.health().err())
            && let Some(viewer) = self.viewer.take()
        {
            self.go_on_with(viewer.recover(failure.into()));
        }
        if self.outcome.is_err() || self.viewer.as_ref().is_some_and(|viewer| viewer.app.session.has_quit) {
            // The window has to go while its event loop is still there.
            self.viewer = None;
            return event_loop.exit();
        }
        let Some(viewer) = &mut self.viewer else { return };
        if viewer.pacer.take_due(Instant::now()) {
            viewer.window.request_redraw();
        }
        event_loop.set_control_flow(viewer.pacer.next_frame().map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.viewer = None;
    }
}

fn event_loop() -> Result<EventLoop<()>, winit::error::EventLoopError> {
    let builder = &mut EventLoop::builder();
    // The default menu's Quit would end the process without asking about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
    builder.build()
}

/// Runs the viewer until its window is closed.
pub fn run(launch: Launch) -> Result<()> {
    // winit panics when one of the libraries that it loads is missing.
    let event_loop = device::quietly(event_loop).map_err(no_window)?.map_err(no_window)?;
    // Building fails if the global pool exists already, and that pool then keeps its priority.
    let _ = rayon::ThreadPoolBuilder::new().start_handler(|_| priority::yield_to_window()).build_global();
    let proxy = event_loop.create_proxy();
    let wake = Arc::new(move || _ = proxy.send_event(()));
    let mut handler = Handler { launch: Some(launch), wake, viewer: None, outcome: Ok(()) };
    event_loop.run_app(&mut handler).map_err(|cause| Error::DisplayLost(cause.to_string()))?;
    handler.outcome
}
