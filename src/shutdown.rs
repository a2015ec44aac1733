//! How long the process may continue after a signal. Work must stop at once, but a report that is
//! being written may finish, since half a report is worse than none.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The time allowed to work that can't notice the signal, such as waiting on a pipe.
const TIMEOUT_WHILE_WORKING: Duration = Duration::from_millis(800);

/// The time allowed to a report that is stalled because its reader has stopped reading.
const TIMEOUT_WHILE_REPORTING: Duration = Duration::from_secs(10);

static IS_REPORTING: AtomicBool = AtomicBool::new(false);
static WRITES: AtomicU64 = AtomicU64::new(0);

/// Records whether the process is reporting, until this value is dropped.
pub(crate) struct Phase {
    was_reporting: bool,
}

impl Phase {
    pub fn reporting() -> Self {
        Self::enter(true)
    }

    pub fn waiting() -> Self {
        Self::enter(false)
    }

    fn enter(is_reporting: bool) -> Self {
        WRITES.fetch_add(1, Relaxed);
        Self {
            was_reporting: IS_REPORTING.swap(is_reporting, Relaxed),
        }
    }
}

impl Drop for Phase {
    fn drop(&mut self) {
        WRITES.fetch_add(1, Relaxed);
        IS_REPORTING.store(self.was_reporting, Relaxed);
    }
}

/// A writer whose every write is a sign of life.
pub(crate) struct Watched<W>(pub W);

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        WRITES.fetch_add(1, Relaxed);
        // Writing in small pieces shows that a slow reader is still reading.
        self.0.write(&bytes[..bytes.len().min(1 << 16)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Returns once the process has shown no sign of life for too long.
pub(crate) fn wait_for_timeout() {
    let timeout = || {
        if IS_REPORTING.load(Relaxed) {
            TIMEOUT_WHILE_REPORTING
        } else {
            TIMEOUT_WHILE_WORKING
        }
    };
    let mut writes = WRITES.load(Relaxed);
    let mut last_sign = Instant::now();
    while last_sign.elapsed() < timeout() {
        std::thread::sleep(Duration::from_millis(20));
        if std::mem::replace(&mut writes, WRITES.load(Relaxed)) != writes {
            last_sign = Instant::now();
        }
    }
}
