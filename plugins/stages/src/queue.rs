//! Sharing slow work on levels between the threads.

use std::sync::{Mutex, PoisonError};

use puzzlepipe_api::text::printable;
use puzzlepipe_api::{Context, Level, RunError};

/// A level's number and title, such as `12 Kahlua`.
pub(crate) fn label(level: &Level) -> String {
    let title = printable(level.title.as_deref().unwrap_or_default());
    format!("{} {title}", level.index).trim_end().to_owned()
}

/// Runs `work` on each level, with all threads taking levels from one queue. A thread that finds
/// the queue empty can help with the levels that are still running. A thread that waits for such
/// help never starts another level.
pub(crate) fn work_through<'a>(
    levels: impl Iterator<Item = &'a mut Level> + Send,
    context: Context,
    work: impl Fn(&mut Level) -> Result<(), RunError> + Sync,
) -> Result<(), RunError> {
    let queue = Mutex::new(levels);
    let stage = tracing::Span::current();

    let next = || {
        queue
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .next()
            .filter(|_| !context.is_interrupted())
    };
    let take_turns = |_: rayon::BroadcastContext| {
        while let Some(level) = next() {
            let span = tracing::info_span!(parent: &stage, "level", index = level.index, title = level.title);
            span.in_scope(|| work(level))?;
            context.progress.advance(&label(level));
        }
        Ok(())
    };
    rayon::broadcast(take_turns).into_iter().collect()
}
