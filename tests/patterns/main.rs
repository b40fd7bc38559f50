//! Pattern files on their way to a board and back.

mod archives;
mod library;
mod losses;
mod planning;
mod refusing;
mod writing;
