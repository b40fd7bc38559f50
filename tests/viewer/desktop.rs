//! A private X server with the viewer on it, driven by xdotool.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use teralife_gpu::render::{Colour, Theme};

const NEEDS: &str = "the window tests need: apt install xvfb xdotool xclip";
pub const WIDTH: usize = 800;
pub const HEIGHT: usize = 600;
/// The rows that show nothing but the board.
const BOARD_ROWS: std::ops::Range<usize> = 100..500;

/// Left, top, width and height.
pub type Patch = (usize, usize, usize, usize);

struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Desktop {
    viewer: Option<Owned>,
    _server: Owned,
    display: String,
    folder: tempfile::TempDir,
    /// A software adapter takes every core, so windows take turns.
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    pub fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server.args(format!("-displayfd 1 -noreset -nolisten tcp -screen 0 {WIDTH}x{HEIGHT}x24 -fbdir").split(' '));
        let mut server =
            Owned(server.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect(NEEDS));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb did not start").unwrap();
        Self { viewer: None, _server: server, display: format!(":{number}"), folder, _turn: turn }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command.env("TERALIFE_HOME", self.path("home")).env("WINIT_X11_SCALE_FACTOR", "1");
        // No portal and no zenity, so that a path is typed and the user's desktop is left alone.
        command.env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nowhere");
        command
    }

    /// Kills any viewer that is running, as a crash would.
    pub fn launch(&mut self, arguments: &str, variables: &[(&str, &str)]) {
        self.viewer = None;
        let mut command = self.command(env!("CARGO_BIN_EXE_teralife"));
        command.args(arguments.split(' ')).envs(variables.iter().copied()).env("PATH", "/nowhere");
        self.viewer = Some(Owned(command.stderr(fs::File::create(self.path("log")).unwrap()).spawn().unwrap()));
        self.until("the window", |desktop| desktop.title().contains("] - Teralife"));
        self.input("search --name Teralife windowfocus --sync");
    }

    pub fn has_quit(&mut self) -> bool {
        self.viewer.as_mut().unwrap().0.try_wait().unwrap().is_some_and(|status| status.success())
    }

    /// Gives xdotool its arguments.
    pub fn input(&self, arguments: &str) -> String {
        let output = self.command("xdotool").args(arguments.split(' ')).output().expect(NEEDS);
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub fn enter(&self, text: &str) {
        self.input(&format!("type {text}"));
        self.input("key Return");
    }

    pub fn title(&self) -> String {
        self.input("search --name Teralife getwindowname")
    }

    pub fn set_clipboard(&self, text: &str) {
        fs::write(self.path("clipboard"), text).unwrap();
        let mut xclip = self.command("xclip");
        xclip.args(["-selection", "clipboard", "clipboard"]).stdout(Stdio::null()).stderr(Stdio::null());
        assert!(xclip.status().expect(NEEDS).success());
    }

    pub fn clipboard(&self) -> String {
        let output = self.command("xclip").args(["-selection", "clipboard", "-o"]).output().expect(NEEDS);
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// The pixels of the board that have this colour.
    pub fn pixels_of(&self, colour: Colour) -> Vec<(usize, usize)> {
        self.pixels_where(|found| found == colour)
    }

    pub fn pixels_where(&self, holds: impl Fn(Colour) -> bool) -> Vec<(usize, usize)> {
        let dump = fs::read(self.path("Xvfb_screen0")).unwrap();
        let screen = &dump[dump.len() - 4 * WIDTH * HEIGHT..];
        let has = |&(x, y): &(usize, usize)| holds([2, 1, 0].map(|channel| screen[4 * (y * WIDTH + x) + channel]));
        BOARD_ROWS.flat_map(|y| (0..WIDTH).map(move |x| (x, y))).filter(has).collect()
    }

    /// The rectangle round the live cells.
    pub fn live(&self) -> Option<Patch> {
        let pixels = self.pixels_of(Theme::Dark.palette().alive);
        let left = pixels.iter().map(|pixel| pixel.0).min()?;
        let right = pixels.iter().map(|pixel| pixel.0).max()?;
        Some((left, pixels[0].1, right + 1 - left, pixels.last()?.1 + 1 - pixels[0].1))
    }

    /// Whether a dialog has dimmed the board.
    pub fn is_dimmed(&self) -> bool {
        self.pixels_of(Theme::Dark.palette().dead).is_empty()
    }

    /// The deadline only keeps a failure from hanging.
    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&mut Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            let waited = start.elapsed() < Duration::from_secs(60);
            assert!(waited, "{what} never came: {}, live {:?}\n{}", self.title(), self.live(), self.read("log"));
            std::thread::sleep(Duration::from_millis(40));
        }
    }

    /// Waits until the live cells fill a rectangle of about this size, and returns it.
    #[track_caller]
    pub fn until_live_is(&mut self, width: usize, height: usize) -> Patch {
        let fits = |live: Patch| live.2.abs_diff(width) <= 2 && live.3.abs_diff(height) <= 2;
        let found = std::cell::Cell::new(None);
        self.until(&format!("a {width}x{height} patch"), |desktop| {
            found.set(desktop.live().filter(|&live| fits(live)));
            found.get().is_some()
        });
        found.get().unwrap()
    }

    /// Presses a key that asks for a file, and types its name.
    pub fn choose_file(&mut self, key: &str, name: &str) {
        self.input(&format!("key {key}"));
        // Only a selected path puts this colour in the left half of a dialog.
        let is_asking = |desktop: &mut Self| desktop.pixels_of(SELECTED_TEXT).iter().any(|&(x, _)| x < WIDTH / 2);
        self.until("the prompt", is_asking);
        self.enter(name);
        self.until("the prompt's end", |desktop| !is_asking(desktop));
    }
}

/// egui's colour for a selection and for a dialog's first button.
const SELECTED_TEXT: Colour = [0, 92, 128];
