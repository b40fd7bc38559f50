//! A view of the board that fits a terminal.

use std::io::{self, Write};

use crossterm::{
    cursor::MoveTo,
    queue,
    style::Print,
    terminal::{self, Clear, ClearType},
};
use teralife_core::{Bitmap, Blend, Bounds, Cell, Coord};
use teralife_sim::{Result, Simulation};

use super::typing::symbol;

/// The rows under the board: one for the figures, and one for the keys.
const TEXT_ROWS: u16 = 2;
const FURTHEST: u32 = 30;
const STRIP_ROWS: u32 = 256;

pub struct Screen {
    middle: Coord,
    /// At zoom 0 a character is a cell, and at 1 two cells. From 2 on it is eight dots, whose side doubles each time.
    zoom: u32,
}

/// Gives the columns and rows that the board may take. A terminal that does not know its size says 0.
fn room() -> [u64; 2] {
    let (columns, rows) = terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0).unwrap_or((80, 24));
    [columns, rows.saturating_sub(TEXT_ROWS).max(1)].map(u64::from)
}

/// Marks each dot that has a cell in this strip, whose corner is `from` cells from the view's.
fn mark(dots: &mut Bitmap, strip: &Bitmap, from: [u64; 2], side: u64) {
    for row in 0..strip.height() {
        let dot_row = ((from[1] + u64::from(row)) / side) as u32;
        let mut column = 0;
        while column < u64::from(strip.width()) {
            let live = strip.occupied(row, column as i64);
            column += u64::from(live.trailing_zeros());
            if live != 0 {
                let dot = (from[0] + column) / side;
                dots.set(Cell::new(dot as u32, dot_row), 1);
                column = (dot + 1) * side - from[0];
            }
        }
    }
}

impl Screen {
    pub fn showing(bounds: Bounds) -> Self {
        let at = |zoom| Self { middle: bounds.middle(), zoom };
        (0..FURTHEST).map(at).find(|screen| screen.view().contains(bounds)).unwrap_or(at(FURTHEST))
    }

    /// Gives the dots across and down one character.
    fn dots(&self) -> [u32; 2] {
        [[1, 1], [1, 2], [2, 4]][self.zoom.min(2) as usize]
    }

    /// Gives the side of a dot in cells.
    pub fn dot_side(&self) -> u64 {
        1 << self.zoom.saturating_sub(2)
    }

    fn view(&self) -> Bounds {
        let [width, height] = [0, 1].map(|axis| room()[axis] * u64::from(self.dots()[axis]) * self.dot_side());
        Bounds::centred(width, height).shifted(self.middle)
    }

    /// Moves the view by so many quarters of its size.
    pub fn pan(&mut self, across: i64, down: i64) {
        let view = self.view();
        self.middle.x += across * view.width.div_ceil(4) as i64;
        self.middle.y += down * view.height.div_ceil(4) as i64;
    }

    pub fn zoom_out_by(&mut self, steps: i32) {
        self.zoom = self.zoom.saturating_add_signed(steps).min(FURTHEST);
    }

    /// Gives a dot for each cell or block of cells in `view`.
    fn read(&self, simulation: &mut Simulation, view: Bounds) -> Result<Bitmap> {
        let spec = simulation.spec();
        let side = self.dot_side();
        let mut dots =
            Bitmap::new(view.width.div_ceil(side) as u32, view.height.div_ceil(side) as u32, spec.rule.planes());
        let Some(live) = simulation.count(view)?.bounds else { return Ok(dots) };
        for part in live.within(live).strips_of(STRIP_ROWS).map(|strip| live.part(strip)) {
            let strip = simulation.read(part)?;
            let from = [part.x.abs_diff(view.x), part.y.abs_diff(view.y)];
            if side == 1 {
                dots.copy_from(&strip, strip.area(), Cell::new(from[0] as u32, from[1] as u32), Blend::Replace);
            } else {
                mark(&mut dots, &strip, from, side);
            }
        }
        Ok(dots)
    }

    fn character(&self, dots: &Bitmap, at: Cell) -> char {
        let bit = |(index, (across, down)): (usize, (u32, u32))| {
            let dot = Cell::new(at.column + across, at.row + down);
            u32::from(dot.column < dots.width() && dot.row < dots.height() && dots.get(dot) != 0) << index
        };
        let bits = |places: &[(u32, u32)]| places.iter().copied().enumerate().map(bit).sum::<u32>();
        let braille_order = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
        match self.zoom {
            0 => symbol(dots.get(at)),
            1 => [' ', '▀', '▄', '█'][bits(&[(0, 0), (0, 1)]) as usize],
            _ => char::from_u32(0x2800 + bits(&braille_order)).unwrap_or(' '),
        }
    }

    pub fn draw(&self, simulation: &mut Simulation, text: [&str; TEXT_ROWS as usize]) -> Result<()> {
        let mut lines = Vec::new();
        if let Some(view) = self.view().intersect(simulation.spec().reach()) {
            let dots = self.read(simulation, view)?;
            let [across, down] = self.dots().map(|count| count as usize);
            for row in (0..dots.height()).step_by(down) {
                let columns = (0..dots.width()).step_by(across);
                lines.push(columns.map(|column| self.character(&dots, Cell::new(column, row))).collect());
            }
        }
        // A full last row would make some terminals scroll.
        lines.extend(text.map(|line| line.chars().take(room()[0] as usize - 1).collect::<String>()));
        let mut frame = Vec::new();
        for (row, line) in (0..).zip(lines) {
            queue!(frame, MoveTo(0, row), Clear(ClearType::CurrentLine), Print(line))?;
        }
        queue!(frame, Clear(ClearType::FromCursorDown))?;
        io::stdout().write_all(&frame)?;
        Ok(io::stdout().flush()?)
    }
}
