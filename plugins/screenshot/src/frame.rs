//! Checking that a picture shows the whole level. Counting colours does not detect an empty tube
//! that is cut off or covered. With hidden balls, it may not detect any missing tube.

use image::RgbImage;

use crate::colour::{Lab, median, pixel, spread};
use crate::outlines::Area;
use crate::tubes::Rack;

/// The largest ratio of height to width of any phone. The outer screens of folding phones come near
/// it.
const TALLEST_SCREEN: f32 = 2.75;
/// With hidden balls the counts can't show a missing tube, so only the usual screens are trusted.
const TALLEST_USUAL_SCREEN: f32 = 2.45;

/// The distance from one tube of a row to the next.
fn pitch(rows: &[Vec<Area>]) -> Option<f32> {
    rows.iter()
        .flat_map(|row| row.windows(2))
        .map(|pair| pair[1].left - pair[0].left)
        .min_by(f32::total_cmp)
}

/// Whether the picture ends so close to the tubes that a further tube could be outside it. Games
/// centre their tubes, and so do people who crop a picture, so two equal margins don't count as a
/// cut.
pub(crate) fn may_be_cut(picture: &RgbImage, rack: &Rack, has_hidden: bool) -> bool {
    let rows = &rack.rows;
    let (Some(model), Some(pitch)) = (rows.concat().first().copied(), pitch(rows)) else {
        return false;
    };
    let nearest = |distance: &dyn Fn(&Area) -> f32| {
        rows.iter()
            .flatten()
            .map(distance)
            .fold(f32::INFINITY, f32::min)
    };
    let across = [
        nearest(&|tube| tube.left),
        nearest(&|tube| picture.width() as f32 - tube.right()),
    ];
    let down = [
        nearest(&|tube| tube.top),
        nearest(&|tube| picture.height() as f32 - tube.bottom()),
    ];
    let is_lopsided = |[one, other]: [f32; 2], needed: f32, leeway: f32| {
        one.min(other) < needed && (one - other).abs() > leeway
    };

    let gap = match rack.bare_peg {
        // A peg has no wall that would show at the edge of the picture.
        Some(_) => pitch,
        None => pitch - model.width + if has_hidden { 2.0 } else { 0.0 },
    };
    let between_rows = rows
        .get(1)
        .map_or(0.3 * model.height, |second| second[0].top - model.bottom());
    let tallest = if has_hidden {
        TALLEST_USUAL_SCREEN
    } else {
        TALLEST_SCREEN
    };
    let is_narrower_than_a_screen = picture.height() as f32 > tallest * picture.width() as f32;

    is_lopsided(
        across,
        gap,
        if is_narrower_than_a_screen {
            -1.0
        } else {
            1.5 + 0.05 * model.width
        },
    ) || down[0].min(down[1]) < 1.5
        || (has_hidden && is_lopsided(down, between_rows + 0.05 * model.height, 0.1 * model.height))
}

/// A gap among the tubes that has room for one more, and that shows something other than the
/// background.
pub(crate) fn covered_gap(picture: &RgbImage, rack: &Rack) -> Option<Area> {
    let rows = &rack.rows;
    // Among pegs, the lower half of a gap may show the stump of a peg that is not in play.
    let depth = if rack.bare_peg.is_some() { 0.5 } else { 1.0 };
    const UNLIKE: f32 = 25.0;
    let pitch = pitch(rows)?;
    let all = rows.concat();
    let left = all
        .iter()
        .map(|tube| tube.left)
        .fold(f32::INFINITY, f32::min);
    let right = all.iter().map(|tube| tube.right()).fold(0.0, f32::max);
    // The tubes would reach as far on both sides, if some were not covered.
    let margin = left.min(picture.width() as f32 - right) - 0.1 * pitch;

    rows.iter().find_map(|row| {
        let is_unlike_background = |gap: &Area, y: f32| {
            let beside = row
                .iter()
                .flat_map(|tube| [tube.left - 2.0, tube.right() + 2.0]);
            let background = median(beside.map(|x| pixel(picture, x, y)));
            let seen = median(spread(gap.left, gap.right(), 9).map(|x| pixel(picture, x, y)));
            Lab::of(seen).distance(Lab::of(background)) > UNLIKE
        };
        let is_covered = |gap: &Area| {
            spread(gap.top, gap.top + depth * gap.height, 20)
                .filter(|&y| is_unlike_background(gap, y))
                .count()
                > 4
        };
        let is_free = |gap: &Area| {
            gap.left > margin
                && gap.right() < picture.width() as f32 - margin
                && !all.iter().any(|tube| tube.overlaps(*gap))
        };
        let next_to = |tube: &Area| {
            [-pitch, pitch].map(|step| Area {
                left: tube.left + step,
                ..*tube
            })
        };
        row.iter()
            .flat_map(next_to)
            .find(|gap| is_free(gap) && is_covered(gap))
    })
}
