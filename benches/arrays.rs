//! The seconds that the library takes from a byte a cell to a byte a cell, which `python.py` compares Python's with.

use std::time::Instant;

use teralife::{Edges, Result, Setup};

fn main() -> Result<()> {
    let on_torus = |setup: Setup| setup.size("4096".parse()?).edges(Edges::Wrap).build();
    let soup = on_torus(Setup::soup().seed(1))?;
    let bounds = soup.bounds()?;
    let states = soup.read(bounds)?;
    let start = Instant::now();
    let mut board = on_torus(Setup::empty())?;
    board.write(bounds, &states)?;
    board.step(1000)?;
    let states = board.read(bounds)?;
    println!("{} {}", start.elapsed().as_secs_f64(), states.iter().filter(|&&state| state == 1).count());
    Ok(())
}
