//! Measuring the colour and the fullness of each place in each tube.

use image::RgbImage;

use crate::colour::{Lab, Rgb, contrast, median, pixel, spread};
use crate::layers::Layers;
use crate::outlines::Area;

/// A place that is this unlike an empty one is surely filled.
const SURELY_FULL: f32 = 30.0;

/// The measurements of one place.
#[derive(Clone)]
pub(crate) struct Sample {
    pub tube: usize,
    pub number: usize,
    pub area: Area,
    pub colour: Rgb,
    /// The place's colour near its sides, which a peg does not cover.
    flanks: Rgb,
    /// How much the place differs from an empty one.
    pub fullness: f32,
    /// How much the place differs from an empty one by its colour alone, ignoring any outline.
    pub contrast: f32,
    /// The share of the place's middle that has another colour.
    pub marked: f32,
}

/// The rows of a place within this share of its height around its middle.
fn middle_rows(area: Area, share: f32) -> impl Iterator<Item = f32> + Clone {
    let middle = area.top + area.height / 2.0;
    spread(
        middle - share * area.height / 2.0,
        middle + share * area.height / 2.0,
        15,
    )
}

/// Pixels of a place, within these shares of its width and height around its middle.
fn patch(
    picture: &RgbImage,
    area: Area,
    width: f32,
    height: f32,
) -> impl Iterator<Item = Rgb> + Clone {
    let columns = spread(
        area.middle() - width * area.width / 2.0,
        area.middle() + width * area.width / 2.0,
        15,
    );
    middle_rows(area, height).flat_map(move |y| columns.clone().map(move |x| pixel(picture, x, y)))
}

fn flanks(picture: &RgbImage, area: Area) -> Rgb {
    let columns = [0.13, 0.17, 0.83, 0.87].map(|share| area.left + share * area.width);
    median(middle_rows(area, 0.44).flat_map(|y| columns.map(|x| pixel(picture, x, y))))
}

/// Whether two places are one band, whose lower part is only shaded: the colour has no step between
/// them.
fn flows_into(picture: &RgbImage, upper: &Sample, lower: &Sample) -> bool {
    let line = |share: f32| {
        let area = Area {
            top: lower.area.top + share * lower.area.height - 1.0,
            height: 2.0,
            ..lower.area
        };
        Lab::of(median(patch(picture, area, 0.56, 1.0)))
    };
    let lines: Vec<Lab> = spread(-0.4, 0.4, 5).map(line).collect();
    let is_close = Lab::of(upper.colour).distance(Lab::of(lower.colour)) < 16.0;
    is_close && lines.windows(2).all(|pair| pair[0].distance(pair[1]) < 3.5)
}

/// Whether a line runs around the middle of a place. That is all that shows of a white ball on white.
fn has_outline(picture: &RgbImage, area: Area, inside: Rgb) -> bool {
    const BOLD: u8 = 30;
    let is_crossed = |across: f32, from: f32, to: f32| {
        let x = area.middle() + across * area.width;
        let rows = (area.top + from * area.height) as u32..=(area.top + to * area.height) as u32;
        rows.into_iter()
            .any(|y| contrast(pixel(picture, x, y as f32), inside) > BOLD)
    };
    [-0.26, -0.22, 0.22, 0.26]
        .into_iter()
        .all(|across| is_crossed(across, -0.05, 0.4) && is_crossed(across, 0.6, 0.97))
}

fn samples_of_tube(picture: &RgbImage, tube: usize, outline: Area, layers: Layers) -> Vec<Sample> {
    // An empty place looks like the background beside the tube, or like the glass above the top place.
    let above = layers.place(outline, layers.count - 1).top - outline.top;
    let glass = |share: f32| {
        let area = Area {
            top: outline.top + share * above - 1.0,
            height: 2.0,
            ..outline
        };
        median(patch(picture, area, 0.5, 1.0))
    };
    let has_headroom = above > 0.25 * layers.pitch * outline.height;
    let sample = |number| {
        let area = layers.place(outline, number);
        let colour = median(patch(picture, area, 0.56, 0.44));
        let beside =
            |x: f32| median(spread(area.top, area.bottom(), 15).map(|y| pixel(picture, x, y)));
        let mut backgrounds = vec![
            beside(area.left - 0.08 * area.width - 1.0),
            beside(area.right() + 0.08 * area.width + 1.0),
        ];
        backgrounds.extend([0.4, 0.55].into_iter().filter(|_| has_headroom).map(glass));
        let unlikeness = backgrounds
            .into_iter()
            .map(|background| Lab::of(background).distance(Lab::of(colour)));
        let by_colour = unlikeness.fold(f32::INFINITY, f32::min);
        let mut fullness = by_colour;
        if fullness < SURELY_FULL && has_outline(picture, area, colour) {
            fullness = SURELY_FULL;
        }
        let middle = patch(picture, area, 0.3, 0.5);
        let marked = middle
            .clone()
            .filter(|&pixel| contrast(pixel, colour) > 50)
            .count() as f32
            / middle.count() as f32;
        Sample {
            tube,
            number,
            area,
            colour,
            flanks: flanks(picture, area),
            fullness,
            contrast: by_colour,
            marked,
        }
    };
    let mut samples: Vec<Sample> = (0..layers.count).map(sample).collect();
    for place in (1..samples.len()).rev() {
        if flows_into(picture, &samples[place], &samples[place - 1]) {
            samples[place - 1].colour = samples[place].colour;
        }
    }
    samples
}

/// The places of all tubes, each tube from the bottom.
pub(crate) fn sample(picture: &RgbImage, tubes: &[Area], layers: Layers) -> Vec<Sample> {
    let of_tube = |(tube, &outline)| samples_of_tube(picture, tube, outline, layers);
    tubes.iter().enumerate().flat_map(of_tube).collect()
}

/// The places of tubes whose heights differ by whole places. The error is a tube whose height does
/// not fit.
pub(crate) fn sample_uneven(
    picture: &RgbImage,
    tubes: &[Area],
    layers: Layers,
) -> Result<Vec<Sample>, Area> {
    let mut samples = Vec::new();
    for (tube, &outline) in tubes.iter().enumerate() {
        samples.extend(samples_of_tube(
            picture,
            tube,
            outline,
            layers.of_tube(outline).ok_or(outline)?,
        ));
    }
    Ok(samples)
}

/// The tubes that are one pale or grey colour throughout. One of them may be empty, in a game whose
/// empty tubes are not transparent.
pub(crate) fn pale_tubes(samples: &[Sample], height: usize) -> Vec<&[Sample]> {
    const MOST_COLOURFUL: f32 = 16.0;
    let is_pale = |tube: &&[Sample]| {
        let colours = || tube.iter().map(|sample| Lab::of(sample.colour));
        let mean = Lab::mean(colours());
        mean.chroma() < MOST_COLOURFUL && colours().all(|colour| colour.distance(mean) < 10.0)
    };
    samples.chunks(height).filter(is_pale).collect()
}

/// `samples` with their fullness measured against the tube `empty`.
pub(crate) fn beside_empty_tube(samples: &[Sample], empty: &[Sample]) -> Vec<Sample> {
    let unlikeness = |sample: &Sample, part: fn(&Sample) -> Rgb| {
        Lab::of(part(sample)).distance(Lab::of(part(&empty[sample.number])))
    };
    let with_fullness = |sample: &Sample| Sample {
        fullness: unlikeness(sample, |sample| sample.colour)
            .max(unlikeness(sample, |sample| sample.flanks)),
        ..sample.clone()
    };
    samples.iter().map(with_fullness).collect()
}

/// Marks each place under a ball as filled, however much it looks like an empty place.
pub(crate) fn fill_downwards(samples: &mut [Sample]) {
    for tube in samples.chunk_by_mut(|one, next| one.tube == next.tube) {
        for place in (1..tube.len()).rev() {
            tube[place - 1].fullness = tube[place - 1].fullness.max(tube[place].fullness);
        }
    }
}

/// Whether the contents of the tubes are about as wide between two places as in them. Balls have a
/// waist there. `glass` is the colour of an empty place.
pub(crate) fn is_liquid(picture: &RgbImage, filled: &[&Sample], glass: Rgb) -> bool {
    const LINES: usize = 20;
    let has_waist = |pair: &&[&Sample]| {
        let area = pair[1].area;
        let is_filled = |pixel: Rgb| {
            pair.iter()
                .any(|place| contrast(pixel, place.colour) < contrast(pixel, glass))
        };
        let width_at = |y: f32| {
            let columns = spread(
                area.left + 0.12 * area.width,
                area.right() - 0.12 * area.width,
                60,
            );
            let row: Vec<bool> = columns.map(|x| is_filled(pixel(picture, x, y))).collect();
            // From edge to edge, since a ball may have a sign in its middle. A thin line is a wall.
            let is_broad = |run: &[bool]| !run.contains(&false);
            let ends = row
                .windows(6)
                .position(is_broad)
                .zip(row.windows(6).rposition(is_broad));
            ends.map_or(0, |(first, last)| last + 6 - first)
        };
        let mut widths: Vec<usize> = spread(
            area.top + 0.5 * area.height,
            area.bottom() + 0.4 * area.height,
            LINES,
        )
        .map(width_at)
        .collect();
        widths.sort_unstable();
        // A line between two bands is thinner than a waist.
        5 * widths[LINES / 5] < 4 * widths[LINES - 2]
    };
    let pairs = || {
        filled
            .windows(2)
            .filter(|pair| pair[0].tube == pair[1].tube)
    };
    2 * pairs().filter(has_waist).count() < pairs().count()
}
