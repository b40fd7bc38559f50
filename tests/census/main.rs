//! Apgcodes, `identify` and the census. Values that are said to be lifelib's were confirmed with python-lifelib 2.5.6.

mod boards;
mod codes;
mod command_line;
mod counting;
mod edges;
mod extremes;
mod files;
mod growing;
mod identify;
mod long_periods;
mod rules;
mod search;
mod settling;
