//! Determining what each place of each tube holds.

use image::RgbImage;

use super::doubt::Doubt;
use crate::colour::{Lab, median};
use crate::frame::{covered_gap, may_be_cut};
use crate::groups::{Counts, Groups, PLAINLY_DIFFERENT, group};
use crate::layers::{Layers, layers};
use crate::marks::{kinds, split_hidden};
use crate::outlines::{Area, Edges};
use crate::places::{
    Sample, beside_empty_tube, fill_downwards, is_liquid, pale_tubes, sample, sample_uneven,
};
use crate::tubes::{Rack, racks};

/// A place that differs from the background and the glass by more than this is not empty.
const FULLEST_EMPTY: f32 = 16.0;

/// What a place holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// The place is empty.
    Free,
    /// A ball that is marked as hidden.
    Hidden,
    /// The colour with this number in [`Recognition::colours`].
    Colour(usize),
}

/// One tube.
#[derive(Clone, Debug)]
pub struct Tube {
    /// The tube's area in the picture.
    pub area: Area,
    /// The tube's places, from the bottom.
    pub places: Vec<(Area, Content)>,
}

/// The tubes and colours that were recognised in a picture.
#[derive(Clone, Debug, Default)]
pub struct Recognition {
    /// The tubes, in reading order.
    pub tubes: Vec<Tube>,
    /// The number of tubes in each row.
    pub rows: Vec<usize>,
    /// The colours, each as red, green and blue.
    pub colours: Vec<[u8; 3]>,
    /// Whether the pieces are stacked on bolts or pegs. The rule then can't be determined from
    /// their look.
    pub has_pegs: bool,
    /// Whether the tubes hold bands of liquid, and not balls.
    pub is_liquid: bool,
}

impl Recognition {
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

/// A reading, and why it must not be used, if so.
#[derive(Clone, Debug)]
pub struct Seen {
    /// What was recognised. If there is a doubt, this may be incomplete.
    pub reading: Recognition,
    /// Why the reading must not be used, or `None` if it can be trusted.
    pub doubt: Option<Doubt>,
}

/// The height of each tube, or none if all are equal.
fn uneven_heights(samples: &[Sample]) -> Vec<usize> {
    let heights: Vec<usize> = samples
        .chunk_by(|one, next| one.tube == next.tube)
        .map(<[_]>::len)
        .collect();
    if heights.iter().min() == heights.iter().max() {
        Vec::new()
    } else {
        heights
    }
}

/// The thresholds of fullness that clearly separate empty places from filled ones and give whole
/// tubes of balls, the clearest first.
fn levels(samples: &[Sample], height: usize) -> Vec<f32> {
    let mut fullness: Vec<f32> = samples.iter().map(|sample| sample.fullness).collect();
    fullness.sort_by(f32::total_cmp);
    let is_uneven = !uneven_heights(samples).is_empty();
    let splits = (2..fullness.len().saturating_sub(height))
        .filter(|empty| is_uneven || (fullness.len() - empty).is_multiple_of(height))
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

impl Recognition {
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
            has_pegs: rack.bare_peg.is_some(),
            ..Self::default()
        }
    }

    fn contents(&self) -> impl Iterator<Item = Content> {
        self.tubes
            .iter()
            .flat_map(|tube| &tube.places)
            .map(|place| place.1)
    }

    /// Whether this reading is close enough to a puzzle to be shown as one, despite a doubt. Any
    /// picture has some similar shapes, but those are small, or their colours don't fill whole
    /// tubes.
    fn is_near_a_puzzle(&self, picture: &RgbImage) -> bool {
        let Some(tube) = self.tubes.first() else {
            return false;
        };
        let places_of = |content| self.contents().filter(|&other| other == content).count();
        let tubefuls = (0..self.colours.len())
            .map(|colour| places_of(Content::Colour(colour)))
            .filter(|places| (2..=tube.places.len() + 1).contains(places));
        let fitting = tubefuls.sum::<usize>() + places_of(Content::Hidden);
        let filled = self.contents().count() - places_of(Content::Free);
        let is_large = tube.places.len() > 2
            && tube.area.height > 0.08 * picture.height().min(picture.width()) as f32;
        is_large && 2 * fitting > filled
    }

    fn put(&mut self, sample: &Sample, content: Content) {
        self.tubes[sample.tube].places[sample.number].1 = content;
    }

    /// Assigns the colours of `groups`, numbered in the order of their first places.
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
        self.is_liquid = is_liquid(picture, &filled, median(empty.map(|sample| sample.colour)));
        let colours: Vec<Lab> = shown.iter().map(|sample| Lab::of(sample.colour)).collect();
        match group(
            &colours,
            &kinds(picture, &shown),
            Counts {
                uneven: &uneven_heights(samples),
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

fn read_samples(picture: &RgbImage, rack: &Rack, mut samples: Vec<Sample>, height: usize) -> Seen {
    /// Without a clear threshold, this one gives a guess that can be shown.
    const PLAINLY_FULL: f32 = 12.0;
    fill_downwards(&mut samples);
    let mut reading = Recognition::of(rack);
    let level = levels(&samples, height).first().copied();
    let filled = reading.fill(picture, &samples, height, level.unwrap_or(PLAINLY_FULL));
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

/// The one reading in `tries` that has no doubt. If several have none and they differ, or all have
/// a doubt, the result is the first, with a doubt.
fn only_sure(mut tries: Vec<Seen>, doubt_if_several: Doubt) -> Option<Seen> {
    tries.sort_by_key(|seen| seen.doubt.is_some());
    let first = tries.first()?;
    let has_rival = tries.iter().any(|other| {
        other.doubt.is_none() && !other.reading.contents().eq(first.reading.contents())
    });
    let mut first = tries.swap_remove(0);
    first.doubt = first.doubt.or(has_rival.then_some(doubt_if_several));
    Some(first)
}

/// Reads tubes of several heights.
fn read_uneven(picture: &RgbImage, rack: &Rack, layers: Layers) -> Seen {
    let whole = rack.with_odd();
    let refused = |stray| Seen {
        doubt: Some(Doubt::Stray(stray)),
        ..read_even(picture, rack, layers)
    };
    let seen = match sample_uneven(picture, &whole.rows.concat(), layers) {
        Ok(samples) => read_samples(picture, &whole, samples, layers.count),
        Err(stray) => return refused(stray),
    };
    // A small empty tube among even ones is often one that has to be bought.
    let is_odd_and_in_play =
        |tube: &Tube| tube.places.len() != layers.count && tube.places[0].1 != Content::Free;
    if seen.reading.tubes.iter().any(is_odd_and_in_play) {
        seen
    } else {
        refused(rack.odd[0])
    }
}

/// Reads tubes of one height. An empty place usually shows the background. If no place does, empty
/// tubes are taken to have a look of their own.
fn read_even(picture: &RgbImage, rack: &Rack, layers: Layers) -> Seen {
    let samples = sample(picture, &rack.rows.concat(), layers);
    let seen = read_samples(picture, rack, samples.clone(), layers.count);
    let empties = match rack.bare_peg {
        Some(peg) => Vec::from_iter(samples.chunks(layers.count).nth(peg)),
        None if seen.doubt == Some(Doubt::NoRoom) => pale_tubes(&samples, layers.count),
        None => return seen,
    };
    let beside = |empty| {
        read_samples(
            picture,
            rack,
            beside_empty_tube(&samples, empty),
            layers.count,
        )
    };
    let tries = empties.into_iter().map(beside);
    only_sure(tries.collect(), Doubt::NoRoom).unwrap_or(Seen {
        doubt: Some(Doubt::NoRoom),
        ..seen
    })
}

/// Corrects a division that is too fine. An icon on each ball can cut it into slices that look like
/// places. Such slices are much flatter than a ball, and come in equal runs in every tube.
fn whole_places(picture: &RgbImage, rack: &Rack, layers: Layers) -> Layers {
    const FLATTEST_BALL: f32 = 0.6;
    let samples = sample(picture, &rack.rows.concat(), layers);
    // The gaps between widely spaced balls can look like places too. They are empty in every tube.
    let shows_a_ball = |number: usize| {
        samples
            .iter()
            .any(|place| place.number == number && place.contrast >= FULLEST_EMPTY)
    };
    let are_gaps = |first: &usize| {
        (0..layers.count).all(|number| shows_a_ball(number) == (number % 2 == *first))
    };
    if let Some(first) = [0, 1]
        .into_iter()
        .filter(|_| layers.count > 4)
        .find(are_gaps)
    {
        return layers.every_second(first);
    }
    let is_flat = samples
        .iter()
        .all(|Sample { area, .. }| area.height < FLATTEST_BALL * area.width);
    let is_one_colour = |run: &[Sample]| {
        run.iter()
            .all(|slice| Lab::of(slice.colour).distance(Lab::of(run[0].colour)) < PLAINLY_DIFFERENT)
    };
    let comes_in = |parts: &usize| {
        layers.count.is_multiple_of(*parts) && samples.chunks(*parts).all(is_one_colour)
    };
    match (2..=layers.count / 2).rev().find(comes_in) {
        Some(parts) if is_flat && rack.bare_peg.is_none() => layers.joined(parts),
        _ => layers,
    }
}

/// Reads one set of shapes. Returns `None` if they have no contents in even layers, and so are not
/// tubes.
fn read_rack(picture: &RgbImage, rack: &Rack) -> Option<Seen> {
    let read_layers = if rack.odd.is_empty() {
        read_even
    } else {
        read_uneven
    };
    let tries = layers(picture, rack)?
        .into_iter()
        .map(|layers| read_layers(picture, rack, whole_places(picture, rack, layers)));
    let mut seen = only_sure(tries.collect(), Doubt::NoLayers)?;
    let has_hidden = seen
        .reading
        .contents()
        .any(|content| content == Content::Hidden);
    let rack = &rack.with_odd();
    let stray = rack.stray.or_else(|| covered_gap(picture, rack));
    seen.doubt = stray
        .map(Doubt::Stray)
        .or(may_be_cut(picture, rack, has_hidden).then_some(Doubt::Cut))
        .or(seen.doubt);
    Some(seen)
}

/// Reads a picture from [`decode`](crate::decode).
pub fn read(picture: &RgbImage) -> Seen {
    let nothing = Seen {
        reading: Recognition::default(),
        doubt: Some(Doubt::NoTubes),
    };
    if picture.width() < 2 || picture.height() < 2 {
        return nothing;
    }
    let edges = Edges::of(picture);
    let mut tries = racks(&edges).filter_map(|rack| read_rack(picture, &rack));
    let Some(first) = tries.next() else {
        return nothing;
    };
    if first.doubt.is_none() {
        return first;
    }
    // Another set of shapes counts only if it has as many tubes, since a missed empty one would not
    // show. Much smaller ones are parts of the first.
    let size = |seen: &Seen| {
        seen.reading
            .tubes
            .first()
            .map_or(0.0, |tube| tube.area.width * tube.area.height)
    };
    let may_replace = |seen: &Seen| {
        seen.reading.tubes.len() >= first.reading.tubes.len() && size(seen) > 0.5 * size(&first)
    };
    match tries.find(|seen| seen.doubt.is_none() && may_replace(seen)) {
        Some(sure) => sure,
        None if first.reading.is_near_a_puzzle(picture) => first,
        None => nothing,
    }
}
