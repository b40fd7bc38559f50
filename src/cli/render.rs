//! `teralife render`.

use std::path::{Path, PathBuf};

use image::RgbaImage;

use super::{
    Failure, Outcome,
    board_args::{self, BoardArgs, number_between},
    output::notice,
    watch::{catch_interrupts, watch},
};
use crate::{
    editor::History,
    engine::SLICE,
    error::{Error, Result},
    grid::{Bounds, Generation, Size},
    progress::Progress,
    render::{Camera, Film, FilmKind, Photographer, Point, Style, Theme, save_png},
    safe_file,
};

const EXAMPLES: &str = "\
Examples:
  teralife render --size 4096 -g 1000 -o ash.png
  teralife render --pattern gosper-glider-gun -g 120 --region -25,-15,70,50 -o gun.gif
  teralife render --size 16384 -g 600 --generations-per-frame 2 --zoom-out -o soup.mp4";

/// Pixels a cell at the start of a zoom.
const ZOOM_START: f64 = 32.0;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A picture shows the board so many generations on; a film runs from now to then [default: 0, or 100]
    #[arg(short, long, value_name = "N")]
    generations: Option<u64>,
    /// A .png, a .gif, or with ffmpeg an .mp4
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "800x800")]
    image_size: Size,
    /// The cells to show [default: the whole board if its size is given, or else the pattern]
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_region, allow_hyphen_values = true)]
    region: Option<Bounds>,
    /// Pixels a cell, about the middle of the region [default: so that it fits]
    #[arg(long, value_name = "PIXELS", value_parser = number_between(1e-9, 1024.0))]
    zoom: Option<f64>,
    /// Start a film on a few cells, or at --zoom, and pull back to the whole region
    #[arg(long)]
    zoom_out: bool,
    /// Generations between the frames of a film
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u64).range(1..))]
    generations_per_frame: u64,
    /// Frames a second
    #[arg(long, value_name = "N", default_value = "25", value_parser = number_between(0.01, 240.0))]
    fps: f64,
    /// The colours
    #[arg(long, value_enum, default_value = "dark")]
    theme: Theme,
    /// Leave out the lines between large cells
    #[arg(long)]
    no_grid_lines: bool,
    /// Draw cells as discs
    #[arg(long)]
    round: bool,
    /// Draw a hexagonal rule's cells as squares
    #[arg(long)]
    no_hexagons: bool,
    /// Colour recent births and deaths in a film
    #[arg(long)]
    trails: bool,
    #[command(flatten)]
    board: BoardArgs,
}

fn parse_region(text: &str) -> Result<Bounds, &'static str> {
    let numbers: Result<Vec<i32>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x, y, width, height]) if width > 0 && height > 0 => {
            Ok(Bounds { x: x.into(), y: y.into(), width: width as u64, height: height as u64 })
        }
        _ => Err("expected the top-left cell and a size, such as -50,-50,100,100"),
    }
}

struct Studio<'a> {
    args: &'a Args,
    history: History,
    photographer: Photographer,
    style: Style,
}

impl Studio<'_> {
    /// Does the work, and again on a rebuilt board and camera whenever the device fails under it.
    fn surviving<T>(&mut self, progress: &Progress, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        for _ in 0..3 {
            match work(self) {
                Err(failure @ Error::Device(_)) => notice(self.history.recover(&failure, progress)?),
                outcome => return outcome,
            }
            self.photographer = Photographer::new(
                &self.history.setup.device()?,
                self.args.image_size,
                self.history.board().spec().size,
            )?;
        }
        work(self)
    }

    /// Steps to `generation`, which lies `between` the first and the last.
    fn step_to(&mut self, generation: Generation, between: [Generation; 2], progress: &Progress) -> Result<()> {
        while self.history.board().generation < generation {
            let now = self.history.board().generation;
            progress.report(between[0].until(now), between[0].until(between[1]))?;
            self.surviving(progress, |studio| studio.history.advance(now.until(generation), SLICE))?;
        }
        Ok(())
    }

    /// The camera that shows all of the region.
    fn fitted(&self, film_length: u64) -> Result<Camera> {
        let (args, board, spec) = (self.args, self.history.board(), self.history.board().spec());
        let mut camera = Camera::new(args.image_size.width().into(), args.image_size.height().into());
        camera.hexagonal = self.style.draws_hexagons(&spec.rule);
        let whole = args.zoom_out || args.board.has_size(self.history.origin());
        let live = if whole { None } else { board.engine.census(spec.size.area())?.area };
        // A film leaves room for a glider's flight.
        let margin = 2 * (2 + film_length / 4).min(512);
        let around = live
            .map(|area| spec.size.bounds_of(area))
            .map(|live| Bounds::centred(live.width + margin, live.height + margin).shifted(live.middle()));
        let region = args.region.or(around).unwrap_or(spec.size.bounds());
        (camera.centre, camera.scale) = (Point::middle_of(region), camera.scale_to_fit(region));
        Ok(camera)
    }

    fn take(&mut self, camera: &Camera, progress: &Progress) -> Result<RgbaImage> {
        self.surviving(progress, |Studio { history, photographer, style, .. }| {
            photographer.take(&*history.board().engine, history.board().generation.0, camera, style)
        })
    }

    fn film(&mut self, kind: FilmKind, span: [Generation; 2], progress: &Progress) -> Result<()> {
        let (args, length) = (self.args, span[0].until(span[1]));
        let (mut film, whole) = (Film::create(&args.output, kind, args.image_size, args.fps)?, self.fitted(length)?);
        let steps = length.div_ceil(args.generations_per_frame);
        for frame in 0..=steps {
            let generation = span[0].plus(frame.saturating_mul(args.generations_per_frame)).min(span[1]);
            match self.step_to(generation, span, progress) {
                Err(Error::Cancelled) => {
                    return film.finish().and(Err(Error::Refused(format!("interrupted; the film has {frame} frames"))));
                }
                stepped => stepped?,
            }
            // The zoom eases in and out, and is even in the ratio of scales.
            let along = frame as f64 / steps.max(1) as f64;
            let (start, eased) =
                (args.zoom.unwrap_or(ZOOM_START.max(whole.scale)), along * along * (3.0 - 2.0 * along));
            let scale = if args.zoom_out {
                start * (whole.scale / start).powf(eased)
            } else {
                args.zoom.unwrap_or(whole.scale)
            };
            film.add(self.take(&Camera { scale, ..whole }, progress)?)?;
        }
        film.finish()
    }
}

pub fn main(args: Args) -> Outcome {
    let kind = FilmKind::of(&args.output);
    let is_png = args.output == Path::new("-")
        || args.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    if kind.is_none() && !is_png {
        return Err(Failure::WrongCall("the output must end in .png, .gif or .mp4".into()));
    }
    if is_png && args.zoom_out {
        return Err(Failure::WrongCall("--zoom-out makes a film: give a .gif or an .mp4".into()));
    }
    if args.board.file.iter().any(|input| safe_file::is_same(input, &args.output)) {
        return Err(Failure::WrongCall("-o names the input file".into()));
    }
    safe_file::check_writable(&args.output)?;
    let (recipe, mut setup) = (args.board.recipe(800)?, args.board.setup());
    if let (Some((soup, _)), None) = (recipe.soup, args.board.seed) {
        notice(format_args!("the soup's seed is {}", soup.seed));
    }
    if let Some(region) = args.region.filter(|&region| recipe.spec.size.clip(region).is_none()) {
        return Err(Error::Refused(format!(
            "the region, {region}, is outside the board, {}",
            recipe.spec.size.bounds()
        ))
        .into());
    }
    let photographer = Photographer::new(&setup.device()?, args.image_size, recipe.spec.size)?;
    let span = [recipe.generation, recipe.generation.plus(args.generations.unwrap_or(if is_png { 0 } else { 100 }))];
    let style = Style {
        palette: args.theme.palette(),
        grid_lines: !args.no_grid_lines,
        round_cells: args.round,
        hexagons: !args.no_hexagons,
        trails: args.trails,
        ..Style::default()
    };
    catch_interrupts();
    Ok(watch("rendering", |progress| {
        let mut studio =
            Studio { args: &args, history: board_args::start(setup, recipe, progress)?, photographer, style };
        if let Some(kind) = kind {
            return studio.film(kind, span, progress);
        }
        studio.step_to(span[1], span, progress)?;
        let whole = studio.fitted(0)?;
        save_png(&studio.take(&Camera { scale: args.zoom.unwrap_or(whole.scale), ..whole }, progress)?, &args.output)
    })?)
}
