//! Screenshots and films of the view, without its panels.

use std::path::{Path, PathBuf};

use teralife_core::{Size, text::grouped};
use teralife_gpu::render::{BoardShades, Camera};
use teralife_sim::{Film, FilmKind, ImageRenderer, save_png};

use super::Viewpoint;
use crate::{
    Error, Result,
    editor::{Editor, short_name},
    ring::Ring,
};

const FRAMES_A_SECOND: f64 = 25.0;

fn image_renderer(editor: &Editor, camera: &Camera) -> Result<(ImageRenderer, Size)> {
    let size = Size::new(camera.width as u64, camera.height as u64)?;
    Ok((ImageRenderer::new(&editor.simulation.device()?, size)?, size))
}

pub fn screenshot(
    editor: &mut Editor,
    Viewpoint { camera, style, mark, .. }: &Viewpoint,
    on_screen: Option<BoardShades>,
    path: &Path,
) -> Result<()> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Error::WrongExtension { what: "a screenshot", extensions: ".png" });
    }
    let (mut renderer, _) = image_renderer(editor, camera)?;
    on_screen.into_iter().for_each(|shades| renderer.borrow_activity(shades));
    let mut image = renderer.take(&mut editor.simulation, editor.document.revision, camera, style)?;
    let width = image.width() as usize;
    mark.iter().for_each(|&object| Ring::round(object, camera, &style.palette).draw(&mut image, width));
    Ok(save_png(&image, path)?)
}

pub struct Recorder {
    path: PathBuf,
    film: Film,
    image_renderer: ImageRenderer,
    /// The revision and the view in the last frame.
    last: Option<(u64, Camera)>,
}

impl Recorder {
    pub fn start(editor: &Editor, camera: &Camera, path: PathBuf) -> Result<Self> {
        let kind = FilmKind::of(&path).ok_or(Error::WrongExtension { what: "a film", extensions: ".gif or .mp4" })?;
        let (image_renderer, size) = image_renderer(editor, camera)?;
        Ok(Self { film: Film::create(&path, kind, size, FRAMES_A_SECOND)?, path, image_renderer, last: None })
    }

    pub fn frames(&self) -> u64 {
        self.film.frames
    }

    /// Adds a frame if there is anything new to see, and returns whether there was.
    pub fn capture(
        &mut self,
        editor: &mut Editor,
        Viewpoint { camera, style, .. }: &Viewpoint,
        on_screen: Option<BoardShades>,
    ) -> Result<bool> {
        if self.last.replace((editor.document.revision, *camera)) == self.last {
            return Ok(false);
        }
        on_screen.into_iter().for_each(|shades| self.image_renderer.borrow_activity(shades));
        self.film.add(self.image_renderer.take(&mut editor.simulation, editor.document.revision, camera, style)?)?;
        Ok(true)
    }

    /// Finishes the film, and returns what to tell the user.
    pub fn finish(self) -> Result<String> {
        let text = format!("saved {} frames in {}", grouped(self.frames()), short_name(&self.path));
        Ok(self.film.finish().map(|()| text)?)
    }
}
