//! `teralife render`.

use std::path::{Path, PathBuf};

use image::RgbaImage;
use teralife_core::{Bounds, Generation, Progress, Size, text::parse_count};
use teralife_formats::safe_file;
use teralife_gpu::render::{AutoFit, Camera, ColourKey, Colouring, LOOKS_TO_SETTLE, Point, Style, Theme, Track};
use teralife_sim::{Caption, Edit, Error, Film, FilmKind, ImageRenderer, Next, Result, Simulation, motion, save_png};

use super::{
    Failure, Outcome,
    board_args::{BoardArgs, number_between},
    choices,
    output::notice,
    run::parse_positive_count,
    watch::{catch_interrupts, watch},
};

const EXAMPLES: &str = "\
Examples:
  teralife render --size 4096 -g 1000 -o ash.png
  teralife render --pattern gosper-glider-gun -g 120 --region -25,-15,70,50 -o gun.gif
  teralife render --size 16384 -g 600 --generations-per-frame 2 --zoom-out -o soup.mp4";

/// The dead cells that are shown on each side of a pattern.
const MARGIN: u64 = 2;
/// Pixels a cell at the start of a zoom.
const ZOOM_START: f64 = 32.0;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A picture shows the board so many generations on; a film runs from now to then [default: 0, or 100]
    #[arg(short, long, value_name = "N", value_parser = parse_count)]
    generations: Option<u64>,
    /// A .png, a .gif, or with ffmpeg an .mp4
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "800x800")]
    image_size: Size,
    /// The cells to show [default: the whole board if --size gives it, or else all that the pattern covers]
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_region, allow_hyphen_values = true)]
    region: Option<Bounds>,
    /// Pixels a cell, about the middle of the region [default: so that it fits]
    #[arg(long, value_name = "PIXELS", value_parser = number_between(1e-9, 1024.0))]
    zoom: Option<f64>,
    /// Start a film on a few cells, or at --zoom, and pull back to the whole region
    #[arg(long)]
    zoom_out: bool,
    /// Keep the pattern fitted as it changes, or travel with it if it is a spaceship
    #[arg(long, conflicts_with_all = ["region", "zoom_out"])]
    follow: bool,
    /// Generations between the frames of a film
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_positive_count)]
    generations_per_frame: u64,
    /// Frames a second
    #[arg(long, value_name = "N", default_value = "25", value_parser = number_between(0.01, 240.0))]
    fps: f64,
    /// The colours
    #[arg(long, value_parser = choices::theme(), default_value = "dark")]
    theme: Theme,
    /// What a pixel shows when several cells are under it
    #[arg(long, value_parser = choices::colouring(), default_value = "activity")]
    colour: Colouring,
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
    /// Show the generation, the population and the colour key under the board
    #[arg(long)]
    caption: bool,
    #[command(flatten)]
    board: BoardArgs,
}

fn parse_region(text: &str) -> Result<Bounds, &'static str> {
    let numbers: Result<Vec<i64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x, y, width, height]) if width > 0 && height > 0 => {
            let region = Bounds { x, y, width: width as u64, height: height as u64 };
            Bounds::PLANE.contains(region).then_some(region).ok_or("it has cells beyond ±2^61")
        }
        _ => Err("expected the top-left cell and a size, such as -50,-50,100,100"),
    }
}

/// Ignores a lack of room in a run that only looks ahead. The run that is shown meets the same limit, and reports it.
fn as_far_as_there_is_room(outcome: Result<()>) -> Result<()> {
    outcome.or_else(|error| if error.is_out_of_room() { Ok(()) } else { Err(error) })
}

/// What every frame is made with.
struct Frames<'a> {
    args: &'a Args,
    renderer: ImageRenderer,
    style: Style,
    /// The part of the image that shows the board.
    view_size: Size,
    caption: Option<Caption>,
}

impl Frames<'_> {
    /// Gives the box round every frame's cells up to `last`, by a rehearsal unless the board is full from the start.
    fn action(&self, simulation: &mut Simulation, last: Generation, progress: &Progress) -> Result<Option<Bounds>> {
        let live = |simulation: &mut Simulation| simulation.count_all().map(|live| live.bounds);
        let mut action = live(simulation)?;
        let spec = simulation.spec();
        let is_full =
            |action: Option<Bounds>| action.is_some_and(|action| action.widened(MARGIN).contains(spec.reach()));
        if simulation.generation() == last || is_full(action) {
            return Ok(action);
        }
        let start = simulation.timeline().origin().clone();
        let mut rehearsal = Simulation::new(simulation.config().clone(), start)?;
        as_far_as_there_is_room(rehearsal.run_with_pauses(last, progress, |rehearsal| {
            action = action.into_iter().chain(live(rehearsal)?).reduce(Bounds::union);
            Ok(if is_full(action) { Next::Stop } else { Next::After(self.args.generations_per_frame) })
        }))?;
        Ok(action)
    }

    /// The camera that shows all of the region, from now up to `last`.
    fn fitted(&self, simulation: &mut Simulation, last: Generation, progress: &Progress) -> Result<Camera> {
        let args = self.args;
        let spec = simulation.spec();
        let mut camera = Camera::new(self.view_size.width().into(), self.view_size.height().into());
        camera.hexagonal = self.style.draws_hexagons(&spec.rule);
        let is_sized = args.board.size.is_some() || args.zoom_out || simulation.timeline().origin().soup.is_some();
        let shows_board = is_sized && !spec.grows() && !args.follow;
        let region = match args.region {
            None if !shows_board => {
                let action = self.action(simulation, last, progress)?;
                action.and_then(|action| action.widened(MARGIN).intersect(spec.reach()))
            }
            region => region,
        };
        let region = region.unwrap_or(spec.bounds());
        camera.centre = Point::middle_of(region);
        camera.scale = camera.scale_to_fit(region);
        Ok(camera)
    }

    /// Gives the track for the camera to follow, if the whole pattern is a spaceship.
    fn track(simulation: &mut Simulation, progress: &Progress) -> Result<Option<Track>> {
        let motion = simulation.inspect(progress, |board| motion::of(board, board.spec().reach(), progress))?;
        let generation = simulation.generation();
        Ok(motion.map(|motion| Track { start: Point::middle_of(motion.bounds), generation, velocity: motion.velocity }))
    }

    fn take(&mut self, simulation: &mut Simulation, camera: &Camera) -> Result<RgbaImage> {
        let revision = simulation.generation().0;
        self.renderer.take(simulation, revision, camera, &self.style)
    }

    fn captioned(&self, image: RgbaImage, simulation: &mut Simulation, camera: &Camera) -> Result<RgbaImage> {
        let Some(caption) = &self.caption else { return Ok(image) };
        let key = ColourKey::new(&self.style, camera, &simulation.spec().rule, self.renderer.knows_activity());
        Ok(caption.under(&image, simulation.generation(), simulation.count_all()?.population, &key))
    }

    /// Runs the board to `shown`, the first frame's generation, and learns the activity from the generations before it.
    /// If there are too few such generations, the board runs ahead and is then started again.
    fn run_to_first_frame(
        &mut self,
        simulation: &mut Simulation,
        shown: Generation,
        progress: &Progress,
    ) -> Result<()> {
        if self.style.colouring == Colouring::Activity {
            let start = simulation.timeline().origin().clone();
            simulation.run_until(Generation(shown.0.saturating_sub(LOOKS_TO_SETTLE)), progress)?;
            let last = simulation.generation().plus(LOOKS_TO_SETTLE);
            as_far_as_there_is_room(simulation.run_with_pauses(last, progress, |simulation| {
                let revision = simulation.generation().0;
                self.renderer.observe(simulation, revision).map(|()| Next::After(1))
            }))?;
            if simulation.generation() > shown {
                simulation.edit(Edit::Restart(start), progress)?;
            }
        }
        simulation.run_until(shown, progress)
    }

    /// Gives the pixels a cell at the share `along` of the film, from 0 to 1.
    fn scale(&self, whole: &Camera, along: f64) -> f64 {
        if !self.args.zoom_out {
            return self.args.zoom.unwrap_or(whole.scale);
        }
        // The zoom eases in and out, and is even in the ratio of scales.
        let start = self.args.zoom.unwrap_or(ZOOM_START.max(whole.scale));
        let eased = along * along * (3.0 - 2.0 * along);
        start * (whole.scale / start).powf(eased)
    }

    fn picture(&mut self, simulation: &mut Simulation, last: Generation, progress: &Progress) -> Outcome {
        let stepped = match self.run_to_first_frame(simulation, last, progress) {
            Err(error) if !error.is_out_of_room() => return Err(error.into()),
            stepped => stepped,
        };
        let whole = self.fitted(simulation, simulation.generation(), progress)?;
        let camera = Camera { scale: self.scale(&whole, 0.0), ..whole };
        let image = self.take(simulation, &camera)?;
        save_png(&self.captioned(image, simulation, &camera)?, &self.args.output)?;
        Ok(stepped?)
    }

    fn film(&mut self, simulation: &mut Simulation, kind: FilmKind, last: Generation, progress: &Progress) -> Outcome {
        let args = self.args;
        self.run_to_first_frame(simulation, simulation.generation(), progress)?;
        let length = simulation.generation().until(last);
        let steps = length.div_ceil(args.generations_per_frame).max(1);
        let mut camera = self.fitted(simulation, if args.follow { simulation.generation() } else { last }, progress)?;
        let whole = camera;
        let track = if args.follow { Self::track(simulation, progress)? } else { None };
        let mut auto_fit = AutoFit::default();
        let mut first_frame = None;
        let mut film = Film::create(&args.output, kind, args.image_size, args.fps)?;
        let filmed = simulation.run_with_pauses(last, progress, |simulation| {
            if let Some(track) = track {
                camera.centre = track.centre_at(simulation.generation(), &simulation.spec());
                camera.scale = args.zoom.unwrap_or(whole.scale * 0.7);
            } else if !args.follow {
                camera.scale = self.scale(&whole, film.frames as f64 / steps as f64);
            } else if let Some(cells) = simulation.count_all()?.bounds {
                let seconds = if film.frames == 0 { f64::INFINITY } else { 1.0 / args.fps };
                auto_fit.follow(&mut camera, cells, seconds, ZOOM_START);
                camera.scale = args.zoom.unwrap_or(camera.scale);
            }
            let frame = self.take(simulation, &camera)?;
            // A film that ends as it began would show that frame twice in each loop.
            if simulation.generation() != last || first_frame.as_ref() != Some(&frame) {
                first_frame.get_or_insert_with(|| frame.clone());
                film.add(self.captioned(frame, simulation, &camera)?)?;
            }
            Ok(Next::After(args.generations_per_frame))
        });
        if filmed.as_ref().is_err_and(Error::is_cancelled) {
            let frames = film.frames;
            film.finish()?;
            return Err(Failure::Failed(format!("interrupted; the film has {frames} frames")));
        }
        if filmed.as_ref().err().is_none_or(Error::is_out_of_room) {
            film.finish()?;
        }
        Ok(filmed?)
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
    let too_small = || Failure::WrongCall(format!("--caption needs an image of at least {0}x{0}", Caption::LEAST_SIDE));
    let caption = args.caption.then(|| Caption::new(args.image_size, args.theme.palette()).ok_or_else(too_small));
    let caption = caption.transpose()?;
    let view_height = caption.as_ref().map_or(args.image_size.height(), Caption::board_height);
    let view_size = Size::new(args.image_size.width().into(), view_height.into())?;
    safe_file::check_writable(&args.output)?;
    let initial = args.board.initial(800)?;
    let factory = args.board.factory();
    if let (Some((soup, _)), None) = (initial.soup, args.board.seed) {
        notice(format_args!("the soup's seed is {}", soup.seed));
    }
    if let Some(region) = args.region.filter(|&region| initial.spec.reach().intersect(region).is_none()) {
        let board = initial.spec.reach();
        return Err(Failure::Failed(format!("the region, {region}, is outside the board, {board}")));
    }
    let renderer = ImageRenderer::new(&factory.devices.get()?, view_size)?;
    let last = initial.generation.plus(args.generations.unwrap_or(if is_png { 0 } else { 100 }));
    let style = Style {
        palette: args.theme.palette(),
        colouring: args.colour,
        grid_lines: !args.no_grid_lines,
        bold_lines: false,
        round_cells: args.round,
        hexagons: !args.no_hexagons,
        trails: args.trails,
        ..Style::default()
    };
    catch_interrupts();
    let mut frames = Frames { args: &args, renderer, style, view_size, caption };
    watch("rendering", |progress| {
        let mut simulation = Simulation::load(args.board.config(factory), initial, progress)?;
        match kind {
            Some(kind) => frames.film(&mut simulation, kind, last, progress),
            None => frames.picture(&mut simulation, last, progress),
        }
    })
}
