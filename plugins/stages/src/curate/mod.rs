//! The stages that choose, order and name levels.

mod label;
mod pick;
mod select;
mod sort;
mod take;

use puzzlepipe_api::{Context, Level, Need, Pack, Product, Status};

use puzzlepipe_jinja::Seen;

pub use self::label::Label;
pub use self::pick::Pick;
pub use self::select::Select;
pub use self::sort::Sort;

fn status(level: &Level) -> Option<Status> {
    level.outcome.as_ref().map(|outcome| outcome.status)
}

/// The need that forbids comparing levels under `--shard`, where each level's results are known
/// only to its own shard.
pub(crate) fn not_in_shards(
    key: &'static str,
    products: &'static [Product],
    context: Context,
) -> Option<Need> {
    let reason = "this compares the results of all levels, so it can't run with `--shard`";
    context.settings.shard.map(|_| Need::NotAfter {
        key,
        products,
        reason,
    })
}

/// Gives each level its place among all, from 0.
pub(crate) fn rank_in_order(packs: &mut [Pack]) {
    for (level, rank) in in_order(packs).into_iter().zip(0..) {
        level.rank = rank;
    }
}

/// The levels of a pack for an expression, once they have been ranked.
pub(crate) fn seen_levels(pack: &Pack) -> impl Iterator<Item = Seen<'_>> {
    Seen::all(&pack.levels).map(|seen| Seen {
        overall: seen.level.rank + 1,
        ..seen
    })
}

/// The levels of `packs` in the order that joining them would give.
fn in_order<'a>(packs: impl IntoIterator<Item = &'a mut Pack>) -> Vec<&'a mut Level> {
    let mut levels: Vec<_> = packs
        .into_iter()
        .flat_map(|pack| &mut pack.levels)
        .collect();
    levels.sort_by_key(|level| level.rank);
    levels
}
