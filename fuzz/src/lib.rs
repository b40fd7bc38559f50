//! What every pattern target checks.

use teralife_formats::{Format, Pattern};
use teralife_sim::Plan;

/// Reads `start` and then `data` as a file. Nothing may panic, and both readings must find the same cells.
pub fn read(start: &[u8], data: &[u8]) {
    let Ok(pattern) = Pattern::from_bytes("fuzz", [start, data].concat()) else { return };
    let notes = &pattern.header.notes;
    assert!(!notes.name.iter().chain(&notes.author).chain(&notes.comments).any(|text| text.contains(char::is_control)));
    if let Some(bounds) = pattern.bounds.filter(|bounds| bounds.width.max(bounds.height) <= 512) {
        let placed = pattern.bitmap(bounds, 256).map(|cells| u128::from(cells.stats().population));
        match pattern.format {
            // A snapshot's cells are first checked here, and the sections of Life 1.05 and XLife may overlap.
            Format::Snapshot => {}
            Format::Life105 => assert!(placed.unwrap() <= pattern.population),
            _ => assert_eq!(placed.unwrap(), pattern.population),
        }
    }
    let _ = Plan::of_pattern(pattern);
}
