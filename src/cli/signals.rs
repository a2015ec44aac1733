//! Ctrl-C, and the signals that mean the same.

use std::time::{Duration, Instant};

use puzzlepipe_api::Cancel;

use crate::exit::Exit;
use crate::{disk, shutdown};

/// `timeout` and some shells send a signal twice. A repeat within this time does not count as a
/// second signal.
const ECHO: Duration = Duration::from_millis(250);

/// The first signal asks the run to stop and report. The process ends if it does not, or at a
/// second signal.
pub(super) fn listen(cancel: Cancel) {
    let mut first: Option<Instant> = None;
    _ = ctrlc::set_handler(move || match first {
        Some(first) if first.elapsed() > ECHO => disk::abandon(Exit::Interrupted as i32),
        Some(_) => {}
        None => {
            first = Some(Instant::now());
            cancel.interrupt();
            std::thread::spawn(|| {
                shutdown::wait_for_timeout();
                disk::abandon(Exit::Interrupted as i32)
            });
        }
    });
}
