//! `teralife run --csv`: the population's record, written as it is measured.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use crate::{
    editor::History,
    error::{Error, Result},
    grid::Generation,
};

pub struct Csv {
    path: PathBuf,
    stream: BufWriter<Box<dyn Write>>,
    last_row: Option<Generation>,
    flushed: Instant,
}

impl Csv {
    pub fn create(path: &Path) -> Result<Self> {
        let create = || {
            let stream: Box<dyn Write> =
                if path == Path::new("-") { Box::new(io::stdout()) } else { Box::new(File::create(path)?) };
            let mut stream = BufWriter::new(stream);
            writeln!(stream, "generation,population,density")?;
            Ok(Self { path: path.into(), stream, last_row: None, flushed: Instant::now() })
        };
        create().map_err(|cause| Error::Io(cause).in_file("write", path))
    }

    pub fn add(&mut self, history: &History, flush: bool) -> Result<()> {
        let (board, mut written) = (history.board(), Ok(()));
        if self.last_row != Some(board.generation) {
            let population = board.engine.census(board.engine.area())?.population;
            let density = population as f64 / board.spec().size.cells() as f64;
            written = writeln!(self.stream, "{},{population},{density}", board.generation);
            self.last_row = Some(board.generation);
        }
        if flush || self.flushed.elapsed() > Duration::from_millis(200) {
            (written, self.flushed) = (written.and_then(|()| self.stream.flush()), Instant::now());
        }
        written.map_err(|cause| {
            if self.path == Path::new("-") { cause.into() } else { Error::Io(cause).in_file("write", &self.path) }
        })
    }
}
