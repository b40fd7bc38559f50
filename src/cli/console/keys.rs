//! Commands from a terminal's keys, or from a pipe's lines.

use std::{
    io::{self, IsTerminal},
    time::Duration,
};

use crossterm::{
    event::{self, Event, KeyCode, KeyModifiers},
    terminal,
};
use teralife_sim::Result;

use super::typing::read_line;

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Step,
    Randomise,
    TypeIn,
    Quit,
    /// This order and the later ones come only from a terminal.
    RunOrStop,
    Pan(i64, i64),
    ZoomIn,
    ZoomOut,
    Fit,
    Redraw,
}

/// Keeps the terminal in raw mode until it is dropped.
pub struct RawMode;

impl Drop for RawMode {
    fn drop(&mut self) {
        let _ = terminal::disable_raw_mode();
    }
}

impl RawMode {
    pub fn enter() -> Result<Self> {
        Ok(terminal::enable_raw_mode().map(|()| Self)?)
    }
}

fn order_of(letter: char) -> Order {
    match letter.to_ascii_lowercase() {
        'q' | 'x' => Order::Quit,
        'r' => Order::Randomise,
        'n' => Order::TypeIn,
        _ => Order::Step,
    }
}

/// Waits for the next key, in raw mode. If `patience` runs out first, the order is to step.
pub fn from_terminal(patience: Option<Duration>) -> Result<Order> {
    loop {
        if let Some(patience) = patience
            && !event::poll(patience)?
        {
            return Ok(Order::Step);
        }
        let key = match event::read()? {
            Event::Key(key) if key.is_press() => key,
            Event::Resize(..) => return Ok(Order::Redraw),
            _ => continue,
        };
        return Ok(match key.code {
            KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => Order::Quit,
            KeyCode::Char('g' | 'G') => Order::RunOrStop,
            KeyCode::Char('f' | 'F') => Order::Fit,
            KeyCode::Char('+' | '=' | ']') => Order::ZoomIn,
            KeyCode::Char('-' | '[') => Order::ZoomOut,
            KeyCode::Char(letter) => order_of(letter),
            KeyCode::Left => Order::Pan(-1, 0),
            KeyCode::Right => Order::Pan(1, 0),
            KeyCode::Up => Order::Pan(0, -1),
            KeyCode::Down => Order::Pan(0, 1),
            _ => Order::Step,
        });
    }
}

/// Reads the next order when the output is not a terminal. The end of input quits.
pub fn without_screen() -> Result<Order> {
    if io::stdin().is_terminal() {
        let _raw = RawMode::enter()?;
        let order = from_terminal(None)?;
        return Ok(if matches!(order, Order::Randomise | Order::TypeIn | Order::Quit) { order } else { Order::Step });
    }
    Ok(read_line()?.map_or(Order::Quit, |line| line.trim().chars().next().map_or(Order::Step, order_of)))
}
