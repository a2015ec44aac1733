//! What is drawn on a ball or a layer: the `?` of a hidden one, or an icon.

use image::RgbImage;

use crate::colour::{Lab, Rgb, contrast, median, pixel, spread};
use crate::doubt::Doubt;
use crate::groups::PLAINLY_DIFFERENT;
use crate::places::Sample;

/// The middle of a place is compared at this many points across and down.
const SIDE: usize = 20;
/// The most points by which a place may be off from where it was found.
const MAX_SHIFT: usize = 3;
/// Two icons are plainly different if more than this share of the points differ.
const MOST_UNLIKE: f32 = 0.06;

/// Splits the filled places into those that show their colour and those that are hidden. A top ball
/// is never hidden, so a mark counts only if it is bolder than any highlight on a top ball.
pub(crate) fn split_hidden<'a>(
    filled: &[&'a Sample],
) -> Result<(Vec<&'a Sample>, Vec<&'a Sample>), Doubt> {
    let tops = filled
        .chunk_by(|a, b| a.tube == b.tube)
        .filter_map(|tube| tube.last());
    let highlight = tops.map(|top| top.marked).fold(0.0, f32::max);
    let (hidden, shown): (Vec<&Sample>, Vec<&Sample>) = filled
        .iter()
        .partition(|sample| sample.marked > 1.3 * highlight + 0.07);
    let background = median(hidden.iter().map(|sample| sample.colour));
    let is_like_background = |sample: &&&Sample, within: f32| {
        Lab::of(sample.colour).distance(Lab::of(background)) < within
    };
    let odd_one = hidden
        .iter()
        .find(|sample| !is_like_background(sample, 16.0));
    let unmarked = shown
        .iter()
        .find(|sample| !hidden.is_empty() && is_like_background(sample, 7.0));
    // If the places were found correctly, every mark has the same position in its place.
    let boldest = hidden
        .iter()
        .map(|sample| sample.marked)
        .fold(0.0, f32::max);
    let cut_one = hidden.iter().find(|sample| sample.marked < 0.35 * boldest);
    match odd_one.or(unmarked).or(cut_one) {
        Some(sample) => Err(Doubt::Mark(sample.tube + 1)),
        None => Ok((shown, hidden)),
    }
}

/// The middle of a place, with room for the shifts.
fn middle(picture: &RgbImage, sample: &Sample) -> Vec<Rgb> {
    let area = sample.area;
    let reach = 0.25 * area.width.min(area.height) * (SIDE + 2 * MAX_SHIFT) as f32 / SIDE as f32;
    let around = |middle: f32| spread(middle - reach, middle + reach, SIDE + 2 * MAX_SHIFT);
    around(area.top + area.height / 2.0)
        .flat_map(|y| around(area.middle()).map(move |x| pixel(picture, x, y)))
        .collect()
}

/// Whether the middles of two places with similar colours show the same picture, under some shift.
fn show_the_same(one: &[Rgb], other: &[Rgb]) -> bool {
    const ROW: usize = SIDE + 2 * MAX_SHIFT;
    let is_alike_at = |shift: usize| {
        let points = (0..SIDE * SIDE).map(|point| point / SIDE * ROW + point % SIDE);
        let differing = points.filter(|point| {
            contrast(
                one[point + MAX_SHIFT * ROW + MAX_SHIFT],
                other[point + shift],
            ) > 90
        });
        differing.count() as f32 <= MOST_UNLIKE * (SIDE * SIDE) as f32
    };
    let offsets = || {
        (0..=2 * MAX_SHIFT)
            .cycle()
            .skip(MAX_SHIFT)
            .take(2 * MAX_SHIFT + 1)
    };
    offsets().any(|down| offsets().any(|across| is_alike_at(down * ROW + across)))
}

/// A number for each place. Places with different numbers certainly differ, by colour or by icon.
pub(crate) fn kinds(picture: &RgbImage, shown: &[&Sample]) -> Vec<usize> {
    let middles: Vec<Vec<Rgb>> = shown.iter().map(|sample| middle(picture, sample)).collect();
    let colours: Vec<Lab> = shown.iter().map(|sample| Lab::of(sample.colour)).collect();
    let mut kinds: Vec<usize> = (0..shown.len()).collect();
    for later in 0..shown.len() {
        for earlier in 0..later {
            let (old, new) = (kinds[later], kinds[earlier]);
            if old != new
                && colours[later].distance(colours[earlier]) < PLAINLY_DIFFERENT
                && show_the_same(&middles[later], &middles[earlier])
            {
                kinds
                    .iter_mut()
                    .filter(|kind| **kind == old)
                    .for_each(|kind| *kind = new);
            }
        }
    }
    kinds
}
