//! Where a pack gets suddenly longer or harder.

use puzzlepipe_api::{Level, Pack};

use super::entry::levels;

/// A level is compared with the highest of this many levels before it.
const REMEMBERED: usize = 3;

/// A jump is a rise of more than this, and of more than a third of the pack's range.
const SMALLEST_JUMP: f64 = 3.0;

/// For each of `values`, whether it is a jump.
fn jumps(values: &[Option<f64>]) -> Vec<bool> {
    let known = || values.iter().flatten().copied();
    let range = known().fold(0.0, f64::max) - known().fold(f64::INFINITY, f64::min);
    let mut earlier = Vec::new();
    let is_jump = |value: &Option<f64>| {
        let Some(value) = *value else { return false };
        let highest = earlier
            .iter()
            .rev()
            .take(REMEMBERED)
            .copied()
            .reduce(f64::max);
        earlier.push(value);
        highest.is_some_and(|highest| value - highest > SMALLEST_JUMP.max(range / 3.0))
    };
    values.iter().map(is_jump).collect()
}

/// For each reported level, which of its length and difficulty jump.
pub(super) fn jumps_of(pack: &Pack) -> Vec<Option<&'static str>> {
    if levels(pack).all(|level| level.analysis.is_none()) {
        return Vec::new();
    }
    let of = |value: fn(&Level) -> Option<f64>| jumps(&levels(pack).map(value).collect::<Vec<_>>());
    let name = |jumps| match jumps {
        (true, true) => Some("length and difficulty"),
        (true, false) => Some("length"),
        (false, true) => Some("difficulty"),
        (false, false) => None,
    };
    of(|level| level.length().map(f64::from))
        .into_iter()
        .zip(of(Level::difficulty))
        .map(name)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(values: &[f64]) -> Vec<usize> {
        let jumps = jumps(&values.iter().copied().map(Some).collect::<Vec<_>>());
        (0..values.len()).filter(|&place| jumps[place]).collect()
    }

    #[test]
    fn a_jump_is_steep_for_its_pack_and_no_return_from_a_breather() {
        assert_eq!(places(&[1.0, 2.0, 12.0, 3.0, 13.0]), [2]);
        assert!(places(&[0.0, 5.0, 10.0, 15.0, 20.0]).is_empty());
        assert!(places(&[1.0, 1.0, 3.0]).is_empty());
    }
}
