//! What each place of each tube holds.

use image::RgbImage;

use crate::colour::{Lab, Rgb, contrast, median, pixel, spread};
use crate::groups::{Counts, Groups, group};
use crate::layers::{Layers, layers};
use crate::outlines::{Area, Edges};
use crate::tubes::{Rack, racks};

/// A place that is more unlike the background and the glass than this is not empty.
const FULLEST_EMPTY: f32 = 16.0;

/// What a place holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Nothing.
    Free,
    /// A ball that is marked as hidden.
    Hidden,
    /// The colour with this number in [`Reading::colours`].
    Colour(usize),
}

/// One tube.
#[derive(Clone, Debug)]
pub struct Tube {
    /// Where it is.
    pub area: Area,
    /// Its places from the bottom.
    pub places: Vec<(Area, Content)>,
}

/// What was seen.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// In reading order.
    pub tubes: Vec<Tube>,
    /// How many each row has.
    pub rows: Vec<usize>,
    /// Each as red, green and blue.
    pub colours: Vec<[u8; 3]>,
    /// Whether the tubes hold bands of liquid, and not balls.
    pub is_liquid: bool,
}

impl Reading {
    /// The balls in each tube from the bottom, given a name for each colour and one for hidden balls.
    pub fn balls<'a>(&self, names: &'a [String], hidden: &'a str) -> Vec<Vec<&'a str>> {
        let name = |(_, content): &(Area, Content)| match *content {
            Content::Free => None,
            Content::Hidden => Some(hidden),
            Content::Colour(colour) => Some(&*names[colour]),
        };
        self.tubes
            .iter()
            .map(|tube| tube.places.iter().filter_map(name).collect())
            .collect()
    }
}

/// Why a reading can't be trusted. Tubes count from 1.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Doubt {
    /// The picture is of something else.
    #[error("no tubes were found in the picture")]
    NoTubes,
    /// Something here may be a tube too.
    #[error("there may be one more, which is cut off, covered or of another size")]
    Stray(Area),
    /// Their contents don't divide into equal places.
    #[error("their contents are not in even layers")]
    NoLayers,
    /// It is unclear where this tube's contents end.
    #[error("it is unclear how full tube {0} is")]
    Level(usize),
    /// It is unclear whether a place of this tube is hidden.
    #[error("it is unclear which marks in tube {0} are a `?`")]
    Mark(usize),
    /// A colour in this tube is in doubt.
    #[error("the colours don't make whole tubes; one in tube {0} is in doubt")]
    Colour(usize),
    /// Nothing can move.
    #[error("none has room, so some were probably missed")]
    NoRoom,
}

/// A reading, and why it must not be used, if so.
#[derive(Clone, Debug)]
pub struct Seen {
    /// As far as it came.
    pub reading: Reading,
    /// `None` if it is sure.
    pub doubt: Option<Doubt>,
}

/// One place as it looks.
struct Sample {
    tube: usize,
    number: usize,
    area: Area,
    colour: Rgb,
    /// How unlike an empty place it looks, or one above it does.
    fullness: f32,
    /// The share of its middle that is of another colour.
    marked: f32,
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
    let middle = area.top + area.height / 2.0;
    let rows = spread(
        middle - height * area.height / 2.0,
        middle + height * area.height / 2.0,
        15,
    );
    rows.flat_map(move |y| columns.clone().map(move |x| pixel(picture, x, y)))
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

fn sample(picture: &RgbImage, tubes: &[Area], layers: Layers) -> Vec<Sample> {
    let mut samples = Vec::new();
    for (tube, &outline) in tubes.iter().enumerate() {
        // An empty place looks like the background beside the tube, or like the glass above the top
        // place.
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
        let first = samples.len();
        for number in 0..layers.count {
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
            let fullness = unlikeness.fold(f32::INFINITY, f32::min);
            let middle = patch(picture, area, 0.3, 0.5);
            let marked = middle
                .clone()
                .filter(|&pixel| contrast(pixel, colour) > 50)
                .count() as f32
                / middle.count() as f32;
            samples.push(Sample {
                tube,
                number,
                area,
                colour,
                fullness,
                marked,
            });
        }
        // Whatever lies under a ball is one too, however much it looks like the background.
        for place in (first + 1..samples.len()).rev() {
            samples[place - 1].fullness = samples[place - 1].fullness.max(samples[place].fullness);
            if flows_into(picture, &samples[place], &samples[place - 1]) {
                samples[place - 1].colour = samples[place].colour;
            }
        }
    }
    samples
}

/// The least fullness of a place that is not empty, for each clear way to take whole tubes of
/// places as empty. The clearest is first.
fn levels(samples: &[Sample], height: usize) -> Vec<f32> {
    let mut fullness: Vec<f32> = samples.iter().map(|sample| sample.fullness).collect();
    fullness.sort_by(f32::total_cmp);
    let splits = (height..fullness.len() - height)
        .step_by(height)
        .filter(|&empty| fullness[empty - 1] < FULLEST_EMPTY);
    let mut splits: Vec<(f32, f32)> = splits
        .map(|empty| {
            (
                fullness[empty] / (fullness[empty - 1] + 3.0),
                fullness[empty],
            )
        })
        .collect();
    splits.retain(|(clearness, _)| *clearness > 1.25);
    splits.sort_by(|a, b| b.0.total_cmp(&a.0));
    splits.into_iter().map(|(_, min)| min).collect()
}

/// Splits the places that are filled into those that show their colour and those that are hidden. A
/// top ball is never hidden, so a mark is what stands out more than any highlight on those.
fn split_hidden<'a>(filled: &[&'a Sample]) -> Result<(Vec<&'a Sample>, Vec<&'a Sample>), Doubt> {
    let tops = filled
        .chunk_by(|a, b| a.tube == b.tube)
        .filter_map(|tube| tube.last());
    let highlight = tops.map(|top| top.marked).fold(0.0, f32::max);
    let (hidden, shown): (Vec<&Sample>, Vec<&Sample>) = filled
        .iter()
        .partition(|sample| sample.marked > 1.3 * highlight + 0.07);
    let ground = median(hidden.iter().map(|sample| sample.colour));
    let is_like_ground =
        |sample: &&&Sample, within: f32| Lab::of(sample.colour).distance(Lab::of(ground)) < within;
    let odd_one = hidden.iter().find(|sample| !is_like_ground(sample, 16.0));
    let unmarked = shown
        .iter()
        .find(|sample| !hidden.is_empty() && is_like_ground(sample, 7.0));
    // Where the places are right, every mark lies alike in its own.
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

/// Whether most places are filled as widely near an end as in their middle. `glass` is the colour
/// of an empty one.
fn is_liquid(picture: &RgbImage, shown: &[&Sample], glass: Rgb) -> bool {
    let is_band = |sample: &&&Sample| {
        let Sample { area, colour, .. } = **sample;
        let width_at = |share: f32| {
            let pixels = spread(
                area.left + 0.12 * area.width,
                area.right() - 0.12 * area.width,
                60,
            )
            .map(|x| pixel(picture, x, area.top + share * area.height));
            // From edge to edge, since a ball may have a sign in its middle.
            let is_filled = |pixel| contrast(pixel, *colour) < contrast(pixel, glass);
            let mut filled = (0..).zip(pixels).filter(|&(_, pixel)| is_filled(pixel));
            let first = filled.next().map_or(0, |(at, _)| at);
            filled.last().map_or(0.0, |(last, _)| (last - first) as f32)
        };
        width_at(0.12).max(width_at(0.88)) > 0.85 * width_at(0.5)
    };
    let above_bottom = || shown.iter().filter(|sample| sample.number > 0);
    2 * above_bottom().filter(is_band).count() > above_bottom().count()
}

impl Reading {
    fn of(rack: &Rack) -> Self {
        let tubes = rack
            .rows
            .iter()
            .flatten()
            .map(|&area| Tube {
                area,
                places: Vec::new(),
            })
            .collect();
        Self {
            tubes,
            rows: rack.rows.iter().map(Vec::len).collect(),
            ..Self::default()
        }
    }

    fn put(&mut self, sample: &Sample, content: Content) {
        self.tubes[sample.tube].places[sample.number].1 = content;
    }

    /// Colours are numbered in the order that they are met.
    fn colour(&mut self, mut groups: Groups, shown: &[&Sample]) {
        groups.sort_by_key(|places| places.iter().copied().min());
        for (number, places) in groups.iter().enumerate() {
            self.colours
                .push(median(places.iter().map(|&place| shown[place].colour)));
            places
                .iter()
                .for_each(|&place| self.put(shown[place], Content::Colour(number)));
        }
    }

    /// Fills in the places that are at least as full as `level`.
    fn fill(
        &mut self,
        picture: &RgbImage,
        samples: &[Sample],
        height: usize,
        level: f32,
    ) -> Result<(), Doubt> {
        for sample in samples {
            self.tubes[sample.tube]
                .places
                .push((sample.area, Content::Free));
        }
        let filled: Vec<&Sample> = samples
            .iter()
            .filter(|sample| sample.fullness >= level)
            .collect();
        let (shown, hidden) = split_hidden(&filled)?;
        hidden
            .iter()
            .for_each(|sample| self.put(sample, Content::Hidden));
        let empty = samples.iter().filter(|sample| sample.fullness < level);
        self.is_liquid = is_liquid(picture, &shown, median(empty.map(|sample| sample.colour)));
        let colours: Vec<Lab> = shown.iter().map(|sample| Lab::of(sample.colour)).collect();
        match group(
            &colours,
            Counts {
                height,
                hidden: hidden.len(),
            },
        ) {
            Ok(groups) => self.colour(groups, &shown),
            Err(unclear) => {
                self.colour(unclear.guess, &shown);
                return Err(Doubt::Colour(
                    shown.get(unclear.place).map_or(0, |sample| sample.tube) + 1,
                ));
            }
        }
        Ok(())
    }
}

fn read_layers(picture: &RgbImage, rack: &Rack, layers: Layers) -> Seen {
    /// Without a clear level, this one gives a guess to show.
    const PLAINLY_FULL: f32 = 12.0;
    let samples = sample(picture, &rack.rows.concat(), layers);
    let mut reading = Reading::of(rack);
    let level = levels(&samples, layers.count).first().copied();
    let filled = reading.fill(
        picture,
        &samples,
        layers.count,
        level.unwrap_or(PLAINLY_FULL),
    );
    let unclearest = samples.iter().min_by(|a, b| {
        (a.fullness - PLAINLY_FULL)
            .abs()
            .total_cmp(&(b.fullness - PLAINLY_FULL).abs())
    });
    let doubt = match (level, unclearest) {
        (Some(_), _) => filled.err(),
        _ if samples.iter().all(|sample| sample.fullness >= PLAINLY_FULL) => Some(Doubt::NoRoom),
        (None, sample) => Some(Doubt::Level(sample.map_or(0, |sample| sample.tube) + 1)),
    };
    Seen { reading, doubt }
}

/// A sign on each ball can cut it into slices that pass for places. Those are much flatter than a
/// ball, and come in equal runs in every tube. They are read again as whole balls.
fn read_whole_places(picture: &RgbImage, rack: &Rack, layers: Layers) -> Seen {
    const FLATTEST_BALL: f32 = 0.6;
    let seen = read_layers(picture, rack, layers);
    let places = || seen.reading.tubes.iter().map(|tube| &tube.places);
    let is_flat = places()
        .flatten()
        .all(|(area, _)| area.height < FLATTEST_BALL * area.width);
    let comes_in = |parts: &usize| {
        let mut runs = places().flat_map(|places| places.chunks(*parts));
        layers.count.is_multiple_of(*parts)
            && runs.all(|run| run.iter().all(|place| place.1 == run[0].1))
    };
    match (2..=layers.count / 2).rev().find(comes_in) {
        Some(parts) if is_flat && matches!(seen.doubt, None | Some(Doubt::NoRoom)) => {
            read_layers(picture, rack, layers.joined(parts))
        }
        _ => seen,
    }
}

fn read_rack(picture: &RgbImage, rack: &Rack) -> Seen {
    let divisions = layers(picture, &rack.rows).unwrap_or_default();
    let mut tries: Vec<Seen> = divisions
        .into_iter()
        .map(|layers| read_whole_places(picture, rack, layers))
        .collect();
    tries.sort_by_key(|seen| seen.doubt.is_some());
    let height = |seen: &Seen| seen.reading.tubes.first().map(|tube| tube.places.len());
    let is_ambiguous = tries
        .iter()
        .any(|other| other.doubt.is_none() && height(other) != height(&tries[0]));
    let mut seen = match tries.into_iter().next() {
        Some(seen) if !is_ambiguous => seen,
        _ => Seen {
            reading: Reading::of(rack),
            doubt: Some(Doubt::NoLayers),
        },
    };
    if let Some(stray) = rack.stray {
        seen.doubt = Some(Doubt::Stray(stray));
    }
    seen
}

/// Reads a picture from [`decode`](crate::decode).
pub fn read(picture: &RgbImage) -> Seen {
    let nothing = Seen {
        reading: Reading::default(),
        doubt: Some(Doubt::NoTubes),
    };
    if picture.width() < 2 || picture.height() < 2 {
        return nothing;
    }
    let edges = Edges::of(picture);
    let mut tries = racks(&edges).map(|rack| read_rack(picture, &rack));
    let Some(first) = tries.next() else {
        return nothing;
    };
    if first.doubt.is_none() {
        return first;
    }
    // Another set of shapes counts only if it has as many tubes, since a missed empty one would not
    // show.
    tries
        .find(|seen| seen.doubt.is_none() && seen.reading.tubes.len() >= first.reading.tubes.len())
        .unwrap_or(first)
}
