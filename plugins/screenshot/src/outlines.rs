//! Finding edges in a picture, and the upright shapes that they form.

use image::RgbImage;

use crate::colour::contrast;

/// A box of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    /// The first column.
    pub left: f32,
    /// The first row.
    pub top: f32,
    /// The number of columns.
    pub width: f32,
    /// The number of rows.
    pub height: f32,
}

impl Area {
    pub(crate) fn right(self) -> f32 {
        self.left + self.width
    }

    pub(crate) fn bottom(self) -> f32 {
        self.top + self.height
    }

    pub(crate) fn middle(self) -> f32 {
        self.left + self.width / 2.0
    }

    /// Whether the two areas overlap by more than their rims.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        let across = self.right().min(other.right()) - self.left.max(other.left);
        let down = self.bottom().min(other.bottom()) - self.top.max(other.top);
        across > 0.3 * self.width.min(other.width) && down > 0.3 * self.height.min(other.height)
    }
}

/// For each pixel, how much it differs from the next to its right, and from the next below.
pub(crate) struct Edges {
    pub width: usize,
    pub height: usize,
    pub across: Vec<u8>,
    down: Vec<u8>,
}

impl Edges {
    pub fn of(picture: &RgbImage) -> Self {
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        let (pixels, _) = picture.as_chunks::<3>();
        let step = |at: usize, by: usize| {
            pixels
                .get(at + by)
                .map_or(0, |next| contrast(pixels[at], *next))
        };
        let across = (0..pixels.len())
            .map(|at| {
                if (at + 1) % width == 0 {
                    0
                } else {
                    step(at, 1)
                }
            })
            .collect();
        Self {
            width,
            height,
            across,
            down: (0..pixels.len()).map(|at| step(at, width)).collect(),
        }
    }

    /// The pixels on an edge of at least this strength. Long level lines are left out, since a
    /// shelf would join all tubes.
    fn mask(&self, strength: u8) -> Vec<bool> {
        let mut level: Vec<bool> = self.down.iter().map(|&step| step >= strength).collect();
        for row in level.chunks_mut(self.width) {
            for line in row
                .chunk_by_mut(|a, b| a == b)
                .filter(|line| 3 * line.len() > self.width)
            {
                line.fill(false);
            }
        }
        level
            .into_iter()
            .zip(&self.across)
            .map(|(is_level, &step)| is_level || step >= strength)
            .collect()
    }

    /// Removes the connected pixels around `first` from `mask`, and returns them as column and row.
    fn take_connected(&self, mask: &mut [bool], first: usize) -> Vec<(usize, usize)> {
        mask[first] = false;
        let mut found = vec![(first % self.width, first / self.width)];
        let mut done = 0;
        while let Some(&(x, y)) = found.get(done) {
            done += 1;
            for y in y.saturating_sub(1)..(y + 2).min(self.height) {
                for x in x.saturating_sub(1)..(x + 2).min(self.width) {
                    if std::mem::take(&mut mask[y * self.width + x]) {
                        found.push((x, y));
                    }
                }
            }
        }
        found
    }

    /// The boxes around the shapes whose edges have at least this strength.
    pub fn shapes(&self, strength: u8) -> Vec<Area> {
        const MIN_PIXELS: usize = 60;
        let mut mask = self.mask(strength);
        let mut shapes = Vec::new();
        for first in 0..mask.len() {
            if mask[first] {
                let pixels = self.take_connected(&mut mask, first);
                if pixels.len() >= MIN_PIXELS {
                    shapes.extend(parts(&pixels));
                }
            }
        }
        shapes
    }
}

/// The parts of one connected shape that reach into its lower half. Tubes that touch at their rims
/// come apart there.
fn parts(pixels: &[(usize, usize)]) -> Vec<Area> {
    let left = pixels.iter().map(|&(x, _)| x).min().unwrap_or(0);
    let right = pixels.iter().map(|&(x, _)| x).max().unwrap_or(0);
    let mut columns = vec![(usize::MAX, 0); right - left + 1];
    for &(x, y) in pixels {
        let (top, bottom) = &mut columns[x - left];
        *top = y.min(*top);
        *bottom = y.max(*bottom);
    }
    let extent = |columns: &[(usize, usize)]| {
        columns.iter().fold((usize::MAX, 0), |all, one| {
            (all.0.min(one.0), all.1.max(one.1))
        })
    };
    let (top, bottom) = extent(&columns);
    let is_low = |column: &(usize, usize)| column.1 > (top + bottom) / 2;
    let mut parts = Vec::new();
    let mut start = left;
    for run in columns.chunk_by(|a, b| is_low(a) == is_low(b)) {
        if is_low(&run[0]) {
            let (top, bottom) = extent(run);
            // An edge is marked on its upper or left side.
            parts.push(Area {
                left: start as f32 + 0.5,
                top: top as f32 + 0.5,
                width: run.len() as f32,
                height: (bottom - top + 1) as f32,
            });
        }
        start += run.len();
    }
    parts
}
