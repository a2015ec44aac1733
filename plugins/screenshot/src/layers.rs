//! Dividing tubes into places. Adjacent bands of one colour have no line between them, so the
//! division is computed from all tubes together.

use image::RgbImage;

use crate::colour::{Rgb, contrast, median, pixel, spread};
use crate::outlines::Area;
use crate::tubes::Rack;

/// A tube is sampled in this many horizontal lines.
const LINES: usize = 200;

const HEIGHTS: std::ops::RangeInclusive<usize> = 2..=12;

/// The colour of each line of a tube, from the top.
type Profile = Vec<Rgb>;

/// A division of a tube into equal places. Lengths are shares of the tube's height, measured from
/// its top.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layers {
    pub count: usize,
    pub top: f32,
    pub pitch: f32,
    /// The mean change of colour within a place.
    pub unrest: f32,
    /// The share of the pitch that is a gap below each place.
    pub gap: f32,
    /// The height of the tubes that these shares are of, in pixels.
    pub height: f32,
}

impl Layers {
    /// This division with every `parts` places joined into one.
    pub fn joined(self, parts: usize) -> Self {
        Self {
            count: self.count / parts,
            pitch: self.pitch * parts as f32,
            ..self
        }
    }

    /// This division with only every second place, starting at place `first`.
    pub fn every_second(self, first: usize) -> Self {
        Self {
            count: (self.count - first).div_ceil(2),
            top: self.top + ((self.count - 1 - first) % 2) as f32 * self.pitch,
            pitch: 2.0 * self.pitch,
            gap: 0.5,
            ..self
        }
    }

    /// The layers of a tube that is taller or shorter by whole places, and at least two places tall.
    pub fn of_tube(self, tube: Area) -> Option<Self> {
        let more = (tube.height - self.height) / (self.pitch * self.height);
        let count = self.count.checked_add_signed(more.round() as isize)?;
        let bottom = self.top + self.count as f32 * self.pitch;
        let scale = self.height / tube.height;
        ((more - more.round()).abs() < 0.12 && count >= 2).then_some(Self {
            count,
            top: 1.0 - (1.0 - bottom + count as f32 * self.pitch) * scale,
            pitch: self.pitch * scale,
            height: tube.height,
            ..self
        })
    }

    /// The place of a tube that has this number, from 0 at the bottom.
    pub fn place(&self, tube: Area, number: usize) -> Area {
        let top = self.top + (self.count - 1 - number) as f32 * self.pitch;
        Area {
            top: tube.top + top * tube.height,
            height: (1.0 - self.gap) * self.pitch * tube.height,
            ..tube
        }
    }
}

fn profile(picture: &RgbImage, tube: Area) -> Profile {
    let columns = spread(
        tube.left + 0.2 * tube.width,
        tube.left + 0.8 * tube.width,
        15,
    );
    let line = |y: f32| median(columns.clone().map(|x| pixel(picture, x, y)));
    (0..LINES)
        .map(|number| line(tube.top + (number as f32 + 0.5) / LINES as f32 * tube.height))
        .collect()
}

/// For each line, how much the colour changes across it, in the mean over the tubes. Shading is
/// gentle, and is left out.
fn changes(profiles: &[Profile]) -> Vec<f32> {
    const GENTLE: u8 = 12;
    const ENOUGH: u8 = 50;
    let change = |profile: &Profile, line: usize| {
        let step = contrast(
            profile[line.saturating_sub(2)],
            profile[(line + 1).min(LINES - 1)],
        );
        f32::from(step.saturating_sub(GENTLE).min(ENOUGH))
    };
    (0..LINES)
        .map(|line| {
            profiles
                .iter()
                .map(|profile| change(profile, line))
                .sum::<f32>()
                / profiles.len() as f32
        })
        .collect()
}

/// Where the contents begin, as a share of the height. Above this point, the tubes of a row all
/// look the same.
fn brim(rows: &[Vec<Profile>]) -> Option<f32> {
    const UNLIKE: u8 = 40;
    // Rims differ in a line or two, since no two tubes are found in just the same place.
    const MIN_LINES: usize = 9;
    let differs = |line: usize| {
        rows.iter().any(|row| {
            let usual = median(row.iter().map(|profile| profile[line]));
            row.iter()
                .any(|profile| contrast(profile[line], usual) > UNLIKE)
        })
    };
    let differing: Vec<bool> = (0..LINES / 2).map(differs).collect();
    let first = differing
        .windows(MIN_LINES)
        .position(|lines| !lines.contains(&false))?;
    Some(first as f32 / LINES as f32)
}

/// Prefix sums of the changes, which give the mean change between any two lines.
struct Sums(Vec<f32>);

impl Sums {
    fn mean(&self, first: f32, last: f32) -> f32 {
        let line = |share: f32| ((share * LINES as f32).round().max(0.0) as usize).min(LINES);
        let first = line(first).min(LINES - 1);
        let last = line(last).max(first + 1);
        (self.0[last] - self.0[first]) / (last - first) as f32
    }
}

/// How far the places reach, in shares of the height.
#[derive(Clone, Copy)]
enum Reach {
    /// The places reach from `brim` to the bottom.
    Tube { brim: f32 },
    /// The places leave out the top of a stack and the foot of its peg.
    Stack,
}

impl Reach {
    /// The tops and bottoms that `count` places may have in a shape that is `aspect` widths tall.
    fn ends(self, count: usize, aspect: f32) -> impl Iterator<Item = (f32, f32)> {
        let (tops, bottoms) = match self {
            Self::Tube { brim } => {
                // A ball is seen only from where it is wide, and the surface of a liquid may bulge.
                let leeway = (0.2 * (1.0 - brim) / count as f32).min(0.04);
                (
                    spread(brim - leeway, brim + leeway, 21),
                    spread(0.88, 1.06, 37),
                )
            }
            Self::Stack => (spread(0.1, 0.33, 47), spread(0.78, 0.95, 35)),
        };
        let ends = tops.flat_map(move |top| bottoms.clone().map(move |bottom| (top, bottom)));
        ends.filter(move |(top, bottom)| {
            let pitch = (bottom - top) / count as f32;
            match self {
                Self::Tube { .. } => {
                    (0.3..2.2).contains(&(pitch * aspect))
                        && (-0.25 * pitch..0.5 * pitch).contains(&(1.0 - bottom))
                }
                Self::Stack => (0.15..0.5).contains(&(pitch * aspect)),
            }
        })
    }
}

/// The division into `count` places that best puts the changes between the places, and none within
/// them.
fn divide(sums: &Sums, count: usize, reach: Reach, tube: Area) -> Option<(f32, Layers)> {
    let aspect = tube.height / tube.width;
    let mut best: Option<(f32, Layers)> = None;
    for (top, bottom) in reach.ends(count, aspect) {
        let pitch = (bottom - top) / count as f32;
        let starts = || (0..count).map(|number| top + number as f32 * pitch);
        let over = |from: f32, to: f32| {
            starts().map(move |start| sums.mean(start + from * pitch, start + to * pitch))
        };
        let unrest = over(0.25, 0.7).sum::<f32>() / count as f32;
        // Balls have two edges around each gap, and bands one in its middle.
        let between =
            (over(-0.17, 0.17).sum::<f32>() + 0.3 * over(-0.04, 0.04).sum::<f32>()) / count as f32;
        let merit = between - 3.0 * unrest;
        if best.is_none_or(|(max, _)| merit > max) {
            best = Some((
                merit,
                Layers {
                    count,
                    top,
                    pitch,
                    unrest,
                    gap: 0.0,
                    height: tube.height,
                },
            ));
        }
    }
    best
}

/// The divisions of the tubes of `rack` whose places have little change of colour inside, with the
/// largest places first.
pub(crate) fn layers(picture: &RgbImage, rack: &Rack) -> Option<Vec<Layers>> {
    let rows = &rack.rows;
    let profiles = |row: &Vec<Area>| row.iter().map(|&tube| profile(picture, tube)).collect();
    let profiles: Vec<Vec<Profile>> = rows.iter().map(profiles).collect();
    let reach = match rack.bare_peg {
        Some(_) => Reach::Stack,
        None => Reach::Tube {
            brim: brim(&profiles)?,
        },
    };
    let mut sums = vec![0.0];
    for change in changes(&profiles.concat()) {
        sums.push(sums[sums.len() - 1] + change);
    }
    let sums = Sums(sums);
    let tube = rows.first()?.first()?;
    let found: Vec<(f32, Layers)> = HEIGHTS
        .filter_map(|count| divide(&sums, count, reach, *tube))
        .collect();
    let calmest = found
        .iter()
        .map(|(_, layers)| layers.unrest)
        .fold(f32::INFINITY, f32::min);
    let mut calm: Vec<Layers> = Vec::new();
    for &(merit, layers) in &found {
        let is_outdone = found
            .iter()
            .any(|(other, finer)| finer.count % layers.count == 0 && *other > 1.8 * merit);
        // Halves of uniform places are uniform too, and are not a further candidate.
        let is_part = calm.iter().any(|larger| {
            layers.count % larger.count == 0
                || (1.85..2.15).contains(&(larger.pitch / layers.pitch))
        });
        if merit > 0.0 && layers.unrest <= 2.0 * calmest + 0.5 && !is_outdone && !is_part {
            calm.push(layers);
        }
    }
    Some(calm)
}
