//! Matches each old pack or level with its new version.

use puzzlepipe_api::{Level, Pack};
use puzzlepipe_stages::Pairing;

/// The places of an old item and of its new one. One of them may be missing.
pub(super) type Pair = (Option<usize>, Option<usize>);

/// The pairs in the order of the new list. A removed item comes after the item that it used to follow.
fn in_order<T>(pairing: Pairing<T>) -> Vec<Pair> {
    let is_taken = &pairing.is_taken;
    let gone_from = |first: usize| {
        let places = (first..is_taken.len()).take_while(|&place| !is_taken[place]);
        places.map(|place| (Some(place), None))
    };
    let mut pairs: Vec<Pair> = gone_from(0).collect();
    for (place, &original) in pairing.originals.iter().enumerate() {
        pairs.push((original, Some(place)));
        pairs.extend(
            original
                .into_iter()
                .flat_map(|original| gone_from(original + 1)),
        );
    }
    pairs
}

/// The letters and digits of a name, which are all that every format keeps of it.
fn bare(name: &str) -> String {
    name.to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}

/// Packs are paired by their paths below the folders, then without the extension, then by name. Two
/// single packs are a pair whatever they are called.
pub(super) fn of_packs(old: &[Pack], new: &[Pack], are_files: bool) -> Vec<Pair> {
    in_order(
        Pairing::new(old, new)
            .by(|_| are_files.then_some(()))
            .by(|pack| Some((&pack.subfolder, pack.source.path().file_name()?)))
            .by(|pack| Some((&pack.subfolder, bare(&pack.source.stem()))))
            .by(|pack| Some(bare(&pack.name()))),
    )
}

/// Levels are paired by puzzle, then by title. Among levels with the same puzzle, those that also
/// share a title or a number are paired first.
pub(super) fn of_levels(old: &[Level], new: &[Level]) -> Vec<Pair> {
    let keyed = |levels: &'_ [Level]| -> Vec<_> {
        let print = |level: &Level| Some(level.puzzle.as_ref()?.normalized().fingerprint());
        levels
            .iter()
            .map(|level| (print(level), level.title.clone(), level.index))
            .collect()
    };
    in_order(
        Pairing::new(&keyed(old), &keyed(new))
            .by(|(print, title, number)| Some(((*print)?, title, number)))
            .by(|(print, title, _)| Some(((*print)?, title)))
            .by(|(print, _, number)| Some(((*print)?, number)))
            .by(|(print, ..)| *print)
            .by(|(_, title, number)| Some((title, number)))
            .by(|(_, title, _)| title.as_ref()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_that_is_gone_keeps_its_place_in_the_list() {
        let pairs = in_order(Pairing::new(b"xabyc", b"cazb").by(Some));
        let wanted = [(0, 9), (4, 0), (1, 1), (9, 2), (2, 3), (3, 9)];
        let given = |place: usize| (place != 9).then_some(place);
        assert_eq!(pairs, wanted.map(|(old, new)| (given(old), given(new))));
    }
}
