//! The progress bar.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use puzzlepipe_api::Progress;

/// A progress bar, with the bounds of the levels that are running.
pub(super) struct Bar {
    bar: ProgressBar,
    shown: bool,
    running: Mutex<BTreeMap<String, String>>,
}

impl Bar {
    pub fn new(shown: bool) -> Self {
        Self {
            bar: ProgressBar::hidden(),
            shown,
            running: Mutex::default(),
        }
    }

    fn update(&self, level: &str, bounds: Option<String>) {
        let mut running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        match bounds {
            Some(bounds) => running.insert(level.to_owned(), bounds),
            None => running.remove(level),
        };
        self.bar.set_message(
            running
                .iter()
                .map(|(level, bounds)| format!("{level}: {bounds}"))
                .collect::<Vec<_>>()
                .join(" | "),
        );
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &str, levels: usize) {
        let style =
            ProgressStyle::with_template("{prefix} [{bar:20}] {pos}/{len} {elapsed} {wide_msg}");
        if let (true, Ok(style)) = (self.shown, style) {
            self.bar.reset();
            self.bar.set_style(style.progress_chars("=> "));
            self.bar.set_prefix(stage.to_owned());
            self.bar.set_length(levels as u64);
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.bar.enable_steady_tick(Duration::from_millis(200));
        }
    }

    fn bounds(&self, level: &str, lower: u32, upper: Option<u32>) {
        if self.shown {
            self.update(
                level,
                Some(upper.map_or(format!("at least {lower}"), |upper| {
                    format!("solved in {upper}, at least {lower}")
                })),
            );
        }
    }

    fn advance(&self, level: &str) {
        if self.shown {
            self.update(level, None);
            self.bar.inc(1);
        }
    }

    fn end(&self) {
        self.bar.finish_and_clear();
    }
}
