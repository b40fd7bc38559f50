//! Progress bars, and Ctrl+C.

use std::{
    sync::{
        atomic::{AtomicU32, Ordering::Relaxed},
        mpsc,
    },
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use teralife_core::Progress;
use teralife_formats::safe_file;

static INTERRUPTS: AtomicU32 = AtomicU32::new(0);

/// Calls `handler`, on another thread, for Ctrl+C, SIGTERM and a terminal that closes.
pub fn on_interrupt(handler: fn()) {
    #[cfg(windows)]
    let _ = ctrlc::set_handler(handler);
    #[cfg(unix)]
    {
        use signal_hook::{
            consts::{SIGHUP, SIGINT, SIGTERM},
            iterator::Signals,
        };
        // SIGHUP is caught only with a terminal. `nohup` takes the terminal away, and a hangup must stay ignored.
        let has_terminal = std::io::IsTerminal::is_terminal(&std::io::stderr());
        if let Ok(mut signals) = Signals::new([SIGINT, SIGTERM].into_iter().chain(has_terminal.then_some(SIGHUP))) {
            std::thread::spawn(move || signals.forever().for_each(|_| handler()));
        }
    }
}

/// From now on Ctrl+C and SIGTERM cancel the work in hand, and only a third interrupt ends the process.
pub fn catch_interrupts() {
    on_interrupt(|| {
        if INTERRUPTS.fetch_add(1, Relaxed) >= 2 {
            safe_file::exit_leaving_no_parts(1);
        }
    });
}

pub fn interrupted() -> bool {
    INTERRUPTS.load(Relaxed) > 0
}

/// Does the work, with a bar if it takes long and standard error is a terminal.
pub fn watch<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    watch_through(0, label, work)
}

/// Like [`watch`], but only a second interrupt cancels. This is for work that an interrupt asks for or must not lose.
pub fn watch_patiently<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    watch_through(1, label, work)
}

fn watch_through<T>(interrupts: u32, label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::new();
    let start = Instant::now();
    let (finished, waiting) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {eta} left")
                .unwrap_or(ProgressStyle::default_bar());
            let bar = ProgressBar::new(10_000).with_style(style).with_message(label);
            while waiting.recv_timeout(Duration::from_millis(25)) == Err(mpsc::RecvTimeoutError::Timeout) {
                if INTERRUPTS.load(Relaxed) > interrupts {
                    progress.cancel();
                }
                if start.elapsed() > Duration::from_millis(400) {
                    bar.set_position((progress.fraction() * 10_000.0) as u64);
                }
            }
            bar.finish_and_clear();
        });
        let _finished = finished;
        work(progress)
    })
}
