//! Screenshots and films of the view, without its panels.

use std::path::{Path, PathBuf};

use crate::{
    editor::Editor,
    error::{Error, Result},
    grid::Size,
    render::{Camera, Film, FilmKind, Photographer, Style, save_png},
    text::{grouped, printable},
};

const FRAMES_A_SECOND: f64 = 25.0;

fn photographer(editor: &mut Editor, camera: &Camera) -> Result<(Photographer, Size)> {
    let size = Size::new(camera.width as u64, camera.height as u64)?;
    Ok((Photographer::new(&editor.history.setup.device()?, size, editor.spec().size)?, size))
}

pub fn screenshot(editor: &mut Editor, camera: &Camera, style: &Style, path: &Path) -> Result<()> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Error::Refused("a screenshot's name must end in .png".into()));
    }
    save_png(&photographer(editor, camera)?.0.take(editor.engine(), editor.revision, camera, style)?, path)
}

pub struct Recorder {
    path: PathBuf,
    film: Film,
    photographer: Photographer,
    /// The revision and the view in the last frame.
    last: Option<(u64, Camera)>,
}

impl Recorder {
    pub fn start(editor: &mut Editor, camera: &Camera, path: PathBuf) -> Result<Self> {
        let kind =
            FilmKind::of(&path).ok_or_else(|| Error::Refused("a film's name must end in .gif or .mp4".into()))?;
        let (photographer, size) = photographer(editor, camera)?;
        Ok(Self { film: Film::create(&path, kind, size, FRAMES_A_SECOND)?, path, photographer, last: None })
    }

    pub fn frames(&self) -> u64 {
        self.film.frames
    }

    /// Adds a frame if there is anything new to see.
    pub fn capture(&mut self, editor: &Editor, camera: &Camera, style: &Style) -> Result<()> {
        if self.last.replace((editor.revision, *camera)) == self.last {
            return Ok(());
        }
        self.film.add(self.photographer.take(editor.engine(), editor.revision, camera, style)?)
    }

    /// Returns what to tell the user.
    pub fn finish(self) -> Result<String> {
        let text = format!("saved {} frames in {}", grouped(self.frames()), printable(&self.path.to_string_lossy()));
        self.film.finish().map(|()| text)
    }
}
