//! Grouping places by colour. Where colours are close, the counts decide, since each colour must
//! fill whole tubes.

use crate::colour::Lab;

/// Colours that are nearer than this are always taken as one, whatever the counts say.
const NEAREST: f32 = 4.0;

/// Colours that are further apart than this are never one, whatever the counts say.
pub(crate) const PLAINLY_DIFFERENT: f32 = 20.0;
/// With hidden balls the counts prove little. Colours must then be `NEAREST_WITH_HIDDEN` apart, and
/// the places of one colour within `WIDEST_WITH_HIDDEN`.
const NEAREST_WITH_HIDDEN: f32 = 11.0;
const WIDEST_WITH_HIDDEN: f32 = 5.5;

/// A colour that fills several tubes could be two that are close, unless its places are this close
/// together.
const WIDEST_OF_SEVERAL: f32 = 3.0;

/// What the number of places of each colour must fit.
#[derive(Clone, Copy)]
pub(crate) struct Counts<'a> {
    /// The height of each tube, if those differ. Each colour then fills one tube of its own.
    pub uneven: &'a [usize],
    pub height: usize,
    pub hidden: usize,
}

/// The places of each colour.
pub(crate) type Groups = Vec<Vec<usize>>;

/// The best guess, and the place that fits it worst.
pub(crate) struct Unclear {
    pub guess: Groups,
    pub place: usize,
}

struct Grouping<'a> {
    colours: &'a [Lab],
    /// Places of different kinds are never joined.
    kinds: &'a [usize],
    groups: Groups,
    centres: Vec<Lab>,
}

impl Grouping<'_> {
    fn kind_of(&self, group: usize) -> usize {
        self.kinds[self.groups[group][0]]
    }

    /// The distance between the two nearest groups, and their indexes. With `of_one_kind`, only
    /// groups of the same kind count.
    fn nearest(&self, of_one_kind: bool) -> Option<(f32, usize, usize)> {
        let pairs =
            (0..self.groups.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let measured = pairs
            .filter(|&(first, second)| !of_one_kind || self.kind_of(first) == self.kind_of(second))
            .map(|(first, second)| {
                (
                    self.centres[first].distance(self.centres[second]),
                    first,
                    second,
                )
            });
        measured.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn merge(&mut self, first: usize, second: usize) {
        let joining = self.groups.swap_remove(second);
        self.centres.swap_remove(second);
        self.groups[first].extend(joining);
        self.centres[first] =
            Lab::mean(self.groups[first].iter().map(|&place| self.colours[place]));
    }

    fn width(&self, group: usize) -> f32 {
        self.groups[group]
            .iter()
            .map(|&place| self.colours[place].distance(self.centres[group]))
            .fold(0.0, f32::max)
    }

    /// The place whose colour is least clear: how many times nearer it is to its own colour than to
    /// another, and its index.
    fn least_clear(&self) -> (f32, usize) {
        let mut min = (f32::INFINITY, 0);
        for (group, places) in self.groups.iter().enumerate() {
            for &place in places {
                let distances = self
                    .centres
                    .iter()
                    .map(|&centre| self.colours[place].distance(centre));
                let other = distances
                    .enumerate()
                    .filter(|&(other, _)| {
                        other != group && self.kind_of(other) == self.kind_of(group)
                    })
                    .map(|(_, distance)| distance);
                let clearness = other.fold(f32::INFINITY, f32::min)
                    / (self.colours[place].distance(self.centres[group]) + 0.5);
                if clearness < min.0 {
                    min = (clearness, place);
                }
            }
        }
        min
    }

    fn fits(&self, counts: Counts, gap: f32) -> bool {
        let mut groups = self.groups.iter().enumerate();
        let is_counted = if !counts.uneven.is_empty() {
            let fits_a_tube = |places: &Vec<usize>| {
                let colours = self
                    .groups
                    .iter()
                    .filter(|other| other.len() == places.len());
                colours.count()
                    <= counts
                        .uneven
                        .iter()
                        .filter(|&&height| height == places.len())
                        .count()
            };
            // Uneven tubes allow more groupings than even ones do, so the colours must be further
            // apart.
            counts.hidden == 0 && gap > NEAREST_WITH_HIDDEN && self.groups.iter().all(fits_a_tube)
        } else if counts.hidden == 0 {
            let is_whole = |(group, places): (usize, &Vec<usize>)| {
                places.len() == counts.height
                    || (places.len() % counts.height == 0
                        && self.width(group) < WIDEST_OF_SEVERAL
                        && gap > NEAREST_WITH_HIDDEN)
            };
            gap > NEAREST && groups.all(is_whole)
        } else {
            let has_room = self.groups.len() * counts.height <= self.colours.len() + counts.hidden;
            let is_close = |(group, places): (usize, &Vec<usize>)| {
                places.len() <= counts.height && self.width(group) < WIDEST_WITH_HIDDEN
            };
            // A sparkle on one ball must not make it a colour of its own.
            let are_apart = self
                .nearest(false)
                .is_none_or(|(gap, ..)| gap > NEAREST_WITH_HIDDEN);
            are_apart && has_room && groups.all(is_close)
        };
        is_counted && self.groups.len() >= 2 && self.least_clear().0 > 1.6
    }

    /// A place of the smallest group that has a wrong count, or else the least clear one.
    fn suspect(&self, counts: Counts) -> usize {
        let is_wrong = |places: &&Vec<usize>| {
            if counts.hidden == 0 {
                places.len() != counts.height
            } else {
                places.len() > counts.height
            }
        };
        let wrong = self
            .groups
            .iter()
            .filter(is_wrong)
            .min_by_key(|places| places.len());
        wrong.map_or(self.least_clear().1, |places| places[0])
    }
}

/// Joins the nearest colours, two at a time, until the groups fit the counts and are clearly apart.
pub(crate) fn group(colours: &[Lab], kinds: &[usize], counts: Counts) -> Result<Groups, Unclear> {
    let groups = (0..colours.len()).map(|place| vec![place]).collect();
    let mut grouping = Grouping {
        colours,
        kinds,
        groups,
        centres: colours.to_vec(),
    };
    let mut unclear = None;
    loop {
        let nearest = grouping.nearest(true);
        let gap = nearest.map_or(f32::INFINITY, |(gap, ..)| gap);
        if gap > NEAREST && grouping.fits(counts, gap) {
            return Ok(grouping.groups);
        }
        let guess = || Unclear {
            guess: grouping.groups.clone(),
            place: grouping.suspect(counts),
        };
        let Some((_, first, second)) = nearest.filter(|_| gap < PLAINLY_DIFFERENT) else {
            return Err(unclear.unwrap_or_else(guess));
        };
        if gap > NEAREST_WITH_HIDDEN && unclear.is_none() {
            unclear = Some(guess());
        }
        grouping.merge(first, second);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(lightness: &[f32], hidden: usize) -> Option<Vec<usize>> {
        let colours: Vec<Lab> = lightness
            .iter()
            .map(|&light| Lab([light, 0.0, 0.0]))
            .collect();
        let groups = group(
            &colours,
            &vec![0; colours.len()],
            Counts {
                uneven: &[],
                height: 2,
                hidden,
            },
        )
        .ok()?;
        Some(groups.iter().map(Vec::len).collect())
    }

    #[test]
    fn the_counts_part_close_colours_only_if_nothing_is_hidden() {
        let close = [10.0, 11.0, 17.0, 18.0, 60.0, 61.0];
        assert_eq!(sizes(&close, 0), Some(vec![2, 2, 2]));
        assert_eq!(sizes(&close, 2), None);
    }

    #[test]
    fn a_colour_that_shades_into_another_is_refused() {
        assert_eq!(sizes(&[10.0, 16.0, 18.0, 24.0, 60.0, 61.0], 0), None);
    }
}
