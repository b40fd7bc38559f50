//! Runs Catagolue's soups to their end, and counts what they leave. `docs/search.md` describes the method.
//!
//! A soup takes the quickest of three ways that can prove what becomes of it: a card, a field on the CPU, or the census on the
//! plane. The first two only ever give up, so the counts do not depend on which it was.

mod ash;
mod card;
mod culture;
mod haul;
mod known;
mod queue;
mod schedule;
mod searcher;
mod ships;
mod slow;
mod soups;
mod threads;
mod trial;

pub use card::{CardWork, card_kernels};
pub use haul::{Find, Haul, MOST_SAMPLES, is_note};
pub use queue::Numbers;
pub use schedule::{Ending, News, Search};
pub use soups::{Soups, fresh_root};
pub use trial::ship_of_settling_soups;
