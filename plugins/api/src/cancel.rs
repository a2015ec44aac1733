//! The one way to stop a run early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::Stop;

#[derive(Debug, Default)]
struct Flags {
    is_interrupted: AtomicBool,
    is_out_of_time: AtomicBool,
}

/// Tells a run to stop. A [`Host`](crate::Host) has one, and any thread may set a clone of it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<Flags>);

impl Cancel {
    /// Stops all work, since nobody waits for it any more. No pack is written.
    pub fn interrupt(&self) {
        self.0.is_interrupted.store(true, Relaxed);
    }

    /// Stops every search as if its time limit had run out. The run continues with what the
    /// searches have found.
    pub fn end_searches(&self) {
        self.0.is_out_of_time.store(true, Relaxed);
    }

    /// Whether [`Cancel::interrupt`] has been called.
    pub fn is_interrupted(&self) -> bool {
        self.0.is_interrupted.load(Relaxed)
    }

    /// Fails if a search must stop.
    pub fn check(&self) -> Result<(), Stop> {
        if self.is_interrupted() {
            Err(Stop::Interrupted)
        } else if self.0.is_out_of_time.load(Relaxed) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }
}
