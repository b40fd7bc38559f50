//! `teralife console`.

mod keys;
mod screen;
mod typing;

use std::{
    io::{self, IsTerminal},
    time::Duration,
};

use keys::{Order, RawMode};
use screen::Screen;
use teralife_core::{Blend, Bounds, Cell, Coord, Progress, Size, Soup};
use teralife_sim::{Edit, InitialState, Overrides, Result, Simulation, Task, fresh_seed, soup_patch};
use typing::{LONGEST_SIDE, ask_for_cells, symbol};

use super::{
    Failure, Outcome,
    board_args::BoardArgs,
    output::{notice, print},
};

const KEYS: &str = "Enter steps, g runs, arrows pan, + - zoom, f fits, r soup, n new, q quits";
const AFTER_HELP: &str = "\
In a terminal: Enter or any other key steps, g runs or stops, the arrows pan, + and - zoom, f fits, r randomises, \
n types in a new board, q or x quits. From a pipe each line is a command: r, n, q or x, and any other steps.

Example:
  printf '\\n\\nq\\n' | teralife console --size 20x10";
const DEFAULT_SIDES: [u64; 2] = [60, 40];
const DENSITY: f64 = 0.25;
const FRAME: Duration = Duration::from_millis(40);

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    board: BoardArgs,
}

struct Console {
    simulation: Simulation,
    overrides: Overrides,
    density: f64,
    /// The source of later soups' seeds. With --seed, these soups are the same each time too.
    seeds: fastrand::Rng,
    /// The middle of what is printed of a large board.
    middle: Coord,
}

impl Console {
    fn figures(&mut self) -> Result<String> {
        let population = self.simulation.count_all()?.population;
        let seed = self.simulation.timeline().origin().seed().map_or(String::new(), |seed| format!("  Seed {seed}"));
        Ok(format!("Generation {}  Population {population}{seed}", self.simulation.generation()))
    }

    /// Prints the board. Of a large board, only a window of the default size is shown.
    fn print(&mut self) -> Result<()> {
        let board = self.simulation.reported_bounds()?;
        let large = board.width.max(board.height) > LONGEST_SIDE.into();
        let shown = Bounds::centred(DEFAULT_SIDES[0], DEFAULT_SIDES[1]).shifted(self.middle);
        let window = large.then(|| board.intersect(shown).unwrap_or(shown));
        let cells = self.simulation.read(window.unwrap_or(board))?;
        let mut text = String::new();
        for row in 0..cells.height() {
            text.extend((0..cells.width()).map(|column| symbol(cells.get(Cell::new(column, row)))).chain(['\n']));
        }
        text += &self.figures()?;
        text.extend(window.map(|window| format!("  Showing {window} of {}x{}", board.width, board.height)));
        print(text)
    }

    fn restart(&mut self, initial: InitialState) -> Result<()> {
        self.simulation.edit(Edit::Restart(initial), &Progress::new())
    }

    fn step(&mut self) -> Result<()> {
        self.simulation.finish(Task::Run(1), &Progress::new())
    }

    fn randomise(&mut self) -> Outcome {
        let Overrides { symmetry, soup_size, .. } = self.overrides;
        let spec = self.simulation.spec();
        let soup = Soup::new(self.density, self.seeds.u64(..1_000_000_000)).with_symmetry(symmetry);
        let patch =
            soup_patch(spec.extent, soup_size, symmetry).or_else(|_| soup_patch(spec.extent, None, symmetry))?;
        Ok(self.restart(InitialState::of_soup(spec, soup, patch))?)
    }

    /// Replaces the board with one that is typed in. Returns what was wrong with the typing, if anything.
    fn type_in(&mut self) -> Outcome<Option<String>> {
        let spec = self.simulation.spec();
        let cells = match ask_for_cells(spec.rule.states()) {
            Err(Failure::Failed(cause)) => return Ok(Some(format!("{cause}; the board is as it was"))),
            typed => typed?,
        };
        self.restart(InitialState::empty(spec.resized(Size::new(cells.width().into(), cells.height().into())?)?))?;
        self.simulation.write(self.simulation.spec().extent.origin, &cells, Blend::Replace)?;
        Ok(None)
    }

    fn run_piped(&mut self) -> Outcome {
        self.print()?;
        loop {
            match keys::without_screen()? {
                Order::Quit => return Ok(()),
                Order::Randomise => self.randomise()?,
                Order::TypeIn => {
                    if let Some(fault) = self.type_in()? {
                        notice(fault);
                        continue;
                    }
                }
                _ => self.step()?,
            }
            self.print()?;
        }
    }

    fn fitted(&mut self) -> Result<Screen> {
        let live = self.simulation.count_all()?.bounds;
        Ok(Screen::showing(live.map_or_else(|| self.simulation.reported_bounds(), Ok)?))
    }

    fn run_on_screen(&mut self) -> Outcome {
        let mut raw = RawMode::enter()?;
        let mut screen = self.fitted()?;
        let mut is_running = false;
        let mut fault = None;
        loop {
            let mut figures = self.figures()?;
            figures.extend(Some(screen.dot_side()).filter(|&side| side > 1).map(|side| format!("  Zoom {side}:1")));
            screen.draw(&mut self.simulation, [&figures, fault.take().as_deref().unwrap_or(KEYS)])?;
            match keys::from_terminal(is_running.then_some(FRAME))? {
                Order::Step => match self.step() {
                    Err(error) if error.is_out_of_room() => {
                        is_running = false;
                        fault = Some(error.to_string());
                    }
                    stepped => stepped?,
                },
                Order::RunOrStop => is_running = !is_running,
                Order::Pan(across, down) => screen.pan(across, down),
                Order::ZoomIn => screen.zoom_out_by(-1),
                Order::ZoomOut => screen.zoom_out_by(1),
                Order::Fit => screen = self.fitted()?,
                Order::Redraw => {}
                Order::Randomise => {
                    self.randomise()?;
                    screen = self.fitted()?;
                }
                Order::TypeIn => {
                    drop(raw);
                    print("")?;
                    fault = self.type_in()?;
                    raw = RawMode::enter()?;
                    screen = self.fitted()?;
                }
                Order::Quit => {
                    drop(raw);
                    return Ok(print("")?);
                }
            }
        }
    }
}

pub fn main(Args { board: args }: Args) -> Outcome {
    let mut setup = args.read()?;
    let is_soup = setup.pattern.is_none();
    let overrides = &mut setup.overrides;
    overrides.density = overrides.density.or(is_soup.then_some(DENSITY));
    let initial = setup.plan(Size::new(DEFAULT_SIDES[0], DEFAULT_SIDES[1])?)?.initial;
    let mut console = Console {
        overrides: setup.overrides,
        density: args.soup.unwrap_or(DENSITY),
        seeds: fastrand::Rng::with_seed(args.seed.unwrap_or_else(fresh_seed)),
        middle: initial.focus().middle(),
        simulation: Simulation::load(args.config(args.factory()), initial, &Progress::new())?,
    };
    super::watch::on_interrupt(|| {
        drop(RawMode);
        teralife_formats::safe_file::exit_leaving_no_parts(1);
    });
    if io::stdin().is_terminal() && io::stdout().is_terminal() { console.run_on_screen() } else { console.run_piped() }
}
