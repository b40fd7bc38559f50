//! Which of a census's kinds are listed, and in what order.

use std::cmp::Reverse;

use egui::Ui;
use teralife_sim::census::{Entry, Species};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Filter {
    #[default]
    All,
    StillLifes,
    Oscillators,
    Ships,
    Growing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Order {
    #[default]
    Commonest,
    Rarest,
    LongestPeriod,
    Largest,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Listing {
    filter: Filter,
    order: Order,
}

impl Filter {
    fn lets_through(self, species: &Species) -> bool {
        let is_in_place = !species.moves && !species.grows;
        match self {
            Self::All => true,
            Self::StillLifes => is_in_place && species.period == 1,
            Self::Oscillators => is_in_place && species.period > 1,
            Self::Ships => species.moves,
            Self::Growing => species.grows,
        }
    }
}

impl Listing {
    /// The indices of the entries to list. They come commonest first, and keep that order where they tie.
    pub fn rows(self, entries: &[Entry]) -> Vec<usize> {
        let mut rows: Vec<_> =
            (0..entries.len()).filter(|&row| self.filter.lets_through(&entries[row].species)).collect();
        match self.order {
            Order::Commonest => {}
            Order::Rarest => rows.sort_by_cached_key(|&row| (entries[row].count, entries[row].species.commonness())),
            Order::LongestPeriod => rows.sort_by_key(|&row| Reverse(entries[row].species.period)),
            Order::Largest => rows.sort_by_key(|&row| Reverse(entries[row].species.population)),
        }
        rows
    }

    /// Shows the choices, and returns whether one was changed.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        use {Filter::*, Order::*};
        let before = *self;
        let row = |ui: &mut Ui, add: &mut dyn FnMut(&mut Ui)| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.spacing_mut().button_padding.x = 5.0;
                add(ui);
            });
        };
        row(ui, &mut |ui| {
            let filters = [
                (All, "All"),
                (StillLifes, "Still lifes"),
                (Oscillators, "Oscillators"),
                (Ships, "Ships"),
                (Growing, "Growing"),
            ];
            filters.into_iter().for_each(|(filter, label)| _ = ui.selectable_value(&mut self.filter, filter, label));
        });
        row(ui, &mut |ui| {
            ui.weak("Sort ");
            let orders = [(Commonest, "Commonest"), (Rarest, "Rarest"), (LongestPeriod, "Period"), (Largest, "Size")];
            orders.into_iter().for_each(|(order, label)| _ = ui.selectable_value(&mut self.order, order, label));
        });
        *self != before
    }
}
