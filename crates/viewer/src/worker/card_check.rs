//! Moves the board to a new card once the card has passed its check.

use std::time::Duration;

use super::Worker;
use crate::Result;

/// How often to look whether the check is over.
const POLL: Duration = Duration::from_millis(100);

impl Worker {
    /// Whether the card is being timed against the CPU, so that nothing else may step.
    pub(super) fn is_timing_card(&self) -> bool {
        self.trial.as_ref().is_some_and(|trial| trial.is_timing())
    }

    /// Acts on the check's outcome if there is one. Returns how long to wait before the next call, if one is needed.
    pub(super) fn follow_card_check(&mut self) -> Result<Option<Duration>> {
        let can_move = !self.shading.holds_the_board() && !self.editor.is_drawing();
        let Some(trial) = self.trial.take_if(|trial| can_move && trial.outcome().is_some()) else {
            return Ok(self.trial.is_some().then_some(POLL));
        };
        self.report.has_news = true;
        let notice = match trial.outcome() {
            Some(Some(objection)) => format!("the CPU goes on stepping: {objection}"),
            _ => {
                self.editor.change_engine(&self.mailbox.go_on_with_chore("Moving to the card"))?;
                let engine = self.editor.simulation.engine_info();
                format!("the card has passed its check; the board is on the {} engine ({})", engine.kind, engine.method)
            }
        };
        self.editor.notify(notice);
        Ok(None)
    }
}
