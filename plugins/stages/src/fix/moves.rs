//! Where each level goes when `fix` writes a new order.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use puzzlepipe_api::Pack;

/// A place for a level in a file as it was read.
#[derive(Clone)]
pub(super) struct Home {
    pub file: Arc<Pack>,
    /// The index in that file, from 0.
    pub place: usize,
}

/// A level of the run, where it was read, and where it is to be.
pub(super) struct Move {
    /// The index of the level's pack in the run, and of the level in that pack.
    pub level: (usize, usize),
    pub from: Home,
    pub to: Home,
    /// The level's number after the move.
    pub number: u32,
}

impl Move {
    pub fn stays(&self) -> bool {
        Arc::ptr_eq(&self.from.file, &self.to.file) && self.from.place == self.to.place
    }
}

/// The levels of `packs` in groups, each of which is written completely or not at all. A group is
/// one file. If the order is written, all one-level files of a folder and format form one group,
/// and exchange their contents.
pub(super) fn groups(packs: &[Pack], writes_order: bool) -> Vec<Vec<Move>> {
    let mut all = Vec::new();
    for (at, pack) in packs
        .iter()
        .enumerate()
        .filter(|(_, pack)| !pack.source.is_empty())
    {
        for (place, level) in pack
            .levels
            .iter()
            .enumerate()
            .filter(|(_, level)| !level.elsewhere)
        {
            let home = pack.home_of(level.index).map(|(file, place)| Home {
                file: file.clone(),
                place,
            });
            all.extend(home.map(|home| Move {
                level: (at, place),
                from: home.clone(),
                to: home,
                number: level.index,
            }));
        }
    }
    let trades = |file: &Pack| writes_order && file.levels.len() == 1;
    let key = |step: &Move| {
        let file = &step.from.file;
        let path = Some(file.source.path())
            .filter(|_| !trades(file))
            .or(file.source.path().parent());
        (
            path.map(Path::to_owned),
            file.source.extension(),
            file.format.clone(),
        )
    };
    let mut groups = all
        .into_iter()
        .into_group_map_by(key)
        .into_values()
        .sorted_by_key(|group| group[0].level)
        .collect_vec();
    for group in groups.iter_mut().filter(|_| writes_order) {
        let by_place = |one: &Home, other: &Home| {
            alphanumeric_sort::compare_path(one.file.source.path(), other.file.source.path())
                .then(one.place.cmp(&other.place))
        };
        let homes = group
            .iter()
            .map(|step| step.from.clone())
            .sorted_by(by_place);
        group.sort_by_key(|step| packs[step.level.0].levels[step.level.1].rank);
        for ((step, home), position) in group.iter_mut().zip(homes).zip(1..) {
            step.number = if trades(&home.file) {
                position
            } else {
                home.place as u32 + 1
            };
            step.to = home;
        }
    }
    groups
}
