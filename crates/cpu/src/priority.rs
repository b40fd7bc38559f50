//! Lets the window's thread come first when every core is busy.

use thread_priority::{ThreadPriority, ThreadPriorityValue, set_current_thread_priority};

/// Lowers the priority of the calling thread. A system that refuses only costs the window some smoothness.
pub fn yield_to_window() {
    // Priorities go from 0 to 99, and 24 is a niceness of about 10 on Linux, and below normal on Windows.
    let low = ThreadPriorityValue::try_from(24u8).map_or(ThreadPriority::Min, ThreadPriority::Crossplatform);
    if let Err(error) = set_current_thread_priority(low) {
        tracing::debug!(%error, "a worker keeps its priority");
    }
}
