//! Cells kept for later, compressed.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::Arc,
};

use parking_lot::{Mutex, MutexGuard};
use teralife_core::{
    engine::{Cells, Engine},
    grid::{Area, Bitmap, Blend, Cell},
};

use crate::Result;

/// A temporary file for the patches that memory has no room for.
#[derive(Clone)]
pub struct SpillFile(Arc<Mutex<File>>);

impl SpillFile {
    pub fn new() -> io::Result<Self> {
        Ok(Self(Arc::new(Mutex::new(tempfile::tempfile()?))))
    }

    fn lock(&self) -> MutexGuard<'_, File> {
        self.0.lock()
    }
}

#[derive(Clone, serde::Deserialize)]
#[serde(from = "Box<[u8]>")]
enum Packed {
    InMemory(Box<[u8]>),
    Spilled { file: SpillFile, start: u64, length: usize },
}

impl From<Box<[u8]>> for Packed {
    fn from(bytes: Box<[u8]>) -> Self {
        Self::InMemory(bytes)
    }
}

impl Packed {
    fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::InMemory(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::Spilled { file, start, length } => {
                let mut bytes = vec![0; *length];
                let mut file = file.lock();
                file.seek(SeekFrom::Start(*start))?;
                file.read_exact(&mut bytes)?;
                Ok(bytes.into())
            }
        }
    }
}

impl serde::Serialize for Packed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.bytes().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Patch {
    pub area: Area,
    planes: u32,
    packed: Packed,
}

impl Patch {
    pub fn new(at: Cell, cells: &Bitmap) -> Result<Self> {
        let packed = Packed::InMemory(zstd::bulk::compress(bytemuck::cast_slice(cells.words()), 1)?.into());
        Ok(Self { area: cells.area().offset(at), planes: cells.planes(), packed })
    }

    pub fn read(board: &dyn Cells, area: Area) -> Result<Self> {
        Self::new(area.corner(), &board.read(area)?)
    }

    /// An area of any size, a strip at a time.
    pub fn read_all(board: &dyn Cells, area: Area) -> Result<Vec<Self>> {
        area.strips().map(|strip| Self::read(board, strip)).collect()
    }

    pub fn cells(&self) -> Result<Bitmap> {
        let mut cells = Bitmap::new(self.area.width, self.area.height, self.planes);
        zstd::bulk::decompress_to_buffer(&self.packed.bytes()?, bytemuck::cast_slice_mut(cells.words_mut()))?;
        Ok(cells)
    }

    pub fn write(&self, engine: &mut dyn Engine, blend: Blend) -> Result<()> {
        Ok(engine.write(self.area.corner(), &self.cells()?, blend)?)
    }

    pub fn spill(&mut self, file: &SpillFile) -> Result<()> {
        if let Packed::InMemory(bytes) = &self.packed {
            let start = file.lock().seek(SeekFrom::End(0))?;
            file.lock().write_all(bytes)?;
            self.packed = Packed::Spilled { file: file.clone(), start, length: bytes.len() };
        }
        Ok(())
    }

    /// Those that they take in memory.
    pub fn bytes(patches: &[Self]) -> u64 {
        let held = |patch: &Self| if let Packed::InMemory(bytes) = &patch.packed { bytes.len() } else { 0 };
        patches.iter().map(|patch| (size_of::<Self>() + held(patch)) as u64).sum()
    }
}
