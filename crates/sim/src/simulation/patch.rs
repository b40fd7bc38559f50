//! Cells kept for later, compressed.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::Arc,
};

use parking_lot::Mutex;
use teralife_core::{Bitmap, Blend, Bounds, Cells, Coord, Engine, Progress};

use crate::Result;

const WORTH_COMPRESSING: usize = 128;

/// A temporary file for the patches that memory has no room for.
#[derive(Clone)]
pub struct SpillFile(Arc<Mutex<File>>);

impl SpillFile {
    pub fn new() -> io::Result<Self> {
        Ok(Self(Arc::new(Mutex::new(tempfile::tempfile()?))))
    }
}

/// A bitmap's words. However they are held, they are serialised as zstd.
#[derive(Clone, serde::Deserialize)]
#[serde(from = "Box<[u8]>")]
pub enum Packed {
    /// Words that are too few to be worth compressing.
    Plain(Box<[u8]>),
    InMemory(Box<[u8]>),
    Spilled {
        file: SpillFile,
        start: u64,
        length: usize,
    },
}

impl From<Box<[u8]>> for Packed {
    fn from(bytes: Box<[u8]>) -> Self {
        Self::InMemory(bytes)
    }
}

impl Packed {
    fn compressed(&self) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::Plain(bytes) => Ok(zstd::bulk::compress(bytes, 1)?.into()),
            Self::InMemory(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::Spilled { file, start, length } => {
                let mut bytes = vec![0; *length];
                let mut file = file.0.lock();
                file.seek(SeekFrom::Start(*start))?;
                file.read_exact(&mut bytes)?;
                Ok(bytes.into())
            }
        }
    }
}

impl serde::Serialize for Packed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.compressed().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

#[derive(Clone)]
pub struct Patch {
    pub bounds: Bounds,
    pub planes: u32,
    pub packed: Packed,
}

impl Patch {
    pub fn new(at: Coord, cells: &Bitmap) -> Result<Self> {
        let packed = match bytemuck::cast_slice(cells.words()) {
            bytes if bytes.len() < WORTH_COMPRESSING => Packed::Plain(bytes.into()),
            bytes => Packed::InMemory(zstd::bulk::compress(bytes, 1)?.into()),
        };
        Ok(Self { bounds: Bounds::of_area(cells.area()).shifted(at), planes: cells.planes(), packed })
    }

    pub fn read(board: &dyn Cells, bounds: Bounds) -> Result<Self> {
        Self::new(bounds.corner(), &board.read(bounds)?)
    }

    /// Reads a rectangle of any size, as a patch for each strip.
    pub fn read_all(board: &dyn Cells, bounds: Bounds) -> Result<Vec<Self>> {
        bounds.strips().map(|strip| Self::read(board, strip)).collect()
    }

    /// Reads patches that hold every cell of the board that is not dead.
    pub fn read_occupied(board: &dyn Cells) -> Result<Vec<Self>> {
        board.occupied()?.into_iter().map(|part| Self::read(board, part)).collect()
    }

    pub fn bounds_of(patches: &[Self]) -> Option<Bounds> {
        patches.iter().map(|patch| patch.bounds).reduce(Bounds::union)
    }

    pub fn cells(&self) -> Result<Bitmap> {
        let mut cells = Bitmap::new(self.bounds.width as u32, self.bounds.height as u32, self.planes);
        let words = bytemuck::cast_slice_mut(cells.words_mut());
        match &self.packed {
            Packed::Plain(bytes) => words.copy_from_slice(bytes),
            packed => drop(zstd::bulk::decompress_to_buffer(&packed.compressed()?, words)?),
        }
        Ok(cells)
    }

    pub fn write_all(patches: &[Self], engine: &mut dyn Engine, blend: Blend, progress: &Progress) -> Result<()> {
        for (done, patch) in (0..).zip(patches) {
            progress.report(done, patches.len() as u64)?;
            engine.write(patch.bounds.corner(), &patch.cells()?, blend)?;
        }
        Ok(())
    }

    pub fn spill(&mut self, file: &SpillFile) -> Result<()> {
        if !matches!(self.packed, Packed::Spilled { .. }) {
            let bytes = self.packed.compressed()?;
            let start = file.0.lock().seek(SeekFrom::End(0))?;
            file.0.lock().write_all(&bytes)?;
            self.packed = Packed::Spilled { file: file.clone(), start, length: bytes.len() };
        }
        Ok(())
    }

    /// The bytes that the patches take in memory.
    pub fn bytes(patches: &[Self]) -> u64 {
        let held = |patch: &Self| {
            if let Packed::Plain(bytes) | Packed::InMemory(bytes) = &patch.packed { bytes.len() } else { 0 }
        };
        patches.iter().map(|patch| (size_of::<Self>() + held(patch)) as u64).sum()
    }
}
