//! Which shapes are the tubes: the most that are alike.

use crate::colour::spread;
use crate::outlines::{Area, Edges};

/// A background may have a pattern, and an empty tube may be faint, so edges of several strengths
/// are tried.
const STRENGTHS: [u8; 6] = [40, 26, 60, 16, 90, 10];

const MIN_TUBES: usize = 3;
const MAX_TUBES: usize = 60;
const MAX_SETS: usize = 3;

/// Tubes of one size.
pub(crate) struct Rack {
    /// In reading order.
    pub rows: Vec<Vec<Area>>,
    /// Something that may be one more tube.
    pub stray: Option<Area>,
}

fn is_upright(shape: &Area) -> bool {
    shape.width >= 10.0 && (1.7..14.0).contains(&(shape.height / shape.width))
}

fn is_near(a: f32, b: f32, share: f32) -> bool {
    (a - b).abs() <= 2.0 + share * a.max(b)
}

fn is_alike(a: &Area, b: &Area) -> bool {
    is_near(a.width, b.width, 0.12) && is_near(a.height, b.height, 0.04)
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// The shapes that are like `model`, each once.
fn alike(model: &Area, shapes: &[Area]) -> Vec<Area> {
    let mut found: Vec<Area> = Vec::new();
    for shape in shapes.iter().filter(|shape| is_alike(model, shape)) {
        if found.len() <= MAX_TUBES && !found.iter().any(|earlier| earlier.overlaps(*shape)) {
            found.push(*shape);
        }
    }
    found
}

/// How strong the sides of a shape are between two shares of its height.
fn sides(shape: &Area, from: f32, to: f32, edges: &Edges) -> [f32; 2] {
    let side = |first: f32, last: f32| {
        let columns =
            (first.max(0.0) as usize).min(edges.width - 1)..(last as usize + 1).min(edges.width);
        let strongest = |y: f32| {
            let row = &edges.across[(y as usize).min(edges.height - 1) * edges.width..];
            f32::from(row[columns.clone()].iter().copied().max().unwrap_or(0))
        };
        median(
            spread(
                shape.top + from * shape.height,
                shape.top + to * shape.height,
                15,
            )
            .map(strongest),
        )
    };
    let reach = 0.2 * shape.width;
    [
        side(shape.left - 2.0, shape.left + reach),
        side(shape.right() - reach, shape.right() + 2.0),
    ]
}

fn has_glass(shape: &Area, glass: f32, edges: &Edges) -> bool {
    sides(shape, 0.1, 0.8, edges)
        .into_iter()
        .all(|side| side >= glass)
}

/// How strong an edge must be to be the glass of one of `tubes`, and no part of a pattern. Near
/// their rims all tubes are empty, so the glass is measured there.
fn faintest_glass(tubes: &[Area], edges: &Edges) -> f32 {
    0.35 * median(tubes.iter().flat_map(|tube| sides(tube, 0.02, 0.1, edges)))
}

/// The tubes in rows, each with the median size.
fn in_rows(mut tubes: Vec<Area>) -> Vec<Vec<Area>> {
    let width = median(tubes.iter().map(|tube| tube.width));
    let height = median(tubes.iter().map(|tube| tube.height));
    tubes.sort_by(|a, b| a.top.total_cmp(&b.top));
    let row = |row: &[Area]| {
        let floor = median(row.iter().map(|tube| tube.bottom()));
        let placed = |tube: &Area| {
            // A tube that the player has picked stands higher.
            let bottom = if (tube.bottom() - floor).abs() < 0.04 * height {
                floor
            } else {
                tube.bottom()
            };
            Area {
                left: tube.middle() - width / 2.0,
                top: bottom - height,
                width,
                height,
            }
        };
        let mut row: Vec<Area> = row.iter().map(placed).collect();
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
        row
    };
    tubes
        .chunk_by(|a, b| b.top - a.top < height / 2.0)
        .map(row)
        .collect()
}

/// For each pixel, how many above it in its column have an upright edge close by.
struct Walls {
    width: usize,
    height: usize,
    above: Vec<u32>,
}

impl Walls {
    fn new(edges: &Edges, strength: u8, reach: usize) -> Self {
        let Edges { width, height, .. } = *edges;
        let mut above = vec![0; width * (height + 1)];
        for (y, row) in edges.across.chunks(width).enumerate() {
            for x in 0..width {
                let near = &row[x.saturating_sub(reach)..(x + reach + 1).min(width)];
                above[(y + 1) * width + x] =
                    above[y * width + x] + u32::from(near.iter().any(|&step| step >= strength));
            }
        }
        Self {
            width,
            height,
            above,
        }
    }

    /// The share of the middle of `area` over which column `x` has a wall; `None` outside the
    /// picture.
    fn cover(&self, x: f32, area: Area) -> Option<f32> {
        let top = (area.top + 0.15 * area.height).max(0.0) as usize;
        let bottom = ((area.top + 0.8 * area.height).max(0.0) as usize).min(self.height);
        let x =
            Some(x as usize).filter(|&column| x >= 0.0 && column < self.width && bottom > top)?;
        Some(
            (self.above[bottom * self.width + x] - self.above[top * self.width + x]) as f32
                / (bottom - top) as f32,
        )
    }

    /// Whether `area` has a wall at each side that is in the picture, and is plain beside or
    /// between them.
    fn frame(&self, area: Area) -> bool {
        let cover = |share: f32| self.cover(area.left + share * area.width, area);
        let walls = [cover(0.02), cover(0.98)];
        let is_plain = [-0.2, 0.5, 1.2]
            .into_iter()
            .filter_map(cover)
            .any(|cover| cover < 0.4);
        walls.iter().flatten().count() > 0
            && walls.iter().flatten().all(|&cover| cover > 0.85)
            && is_plain
    }
}

/// Looks for something like a tube that is not among the rows. A missed tube that is empty would
/// leave the counts right, and the puzzle wrong.
struct Search<'a> {
    rows: &'a [Vec<Area>],
    model: Area,
    glass: f32,
    edges: &'a Edges,
}

impl Search<'_> {
    /// Whether no tube is within `margin` of `area`, as a share of a tube's width.
    fn is_apart(&self, area: &Area, margin: f32) -> bool {
        let margin = margin * self.model.width;
        let widened = Area {
            left: area.left - margin,
            width: area.width + 2.0 * margin,
            ..*area
        };
        !self
            .rows
            .iter()
            .flatten()
            .any(|tube| tube.overlaps(widened))
    }

    /// A shape as wide as a tube that is level with a row, or nearly as tall.
    fn is_of_another_size(&self, shape: &Area) -> bool {
        let is_close = |a: f32, b: f32| (a - b).abs() < 0.05 * self.model.height;
        let is_level = |row: &Vec<Area>| {
            is_close(row[0].bottom(), shape.bottom()) || is_close(row[0].top, shape.top)
        };
        let is_in_line = shape.height > 0.9 * shape.width && self.rows.iter().any(is_level);
        is_near(shape.width, self.model.width, 0.15)
            && (is_in_line || is_near(shape.height, self.model.height, 0.35))
            && self.is_apart(shape, 0.0)
            && has_glass(shape, self.glass, self.edges)
    }

    /// A shape as tall as a tube, at the side of the picture.
    fn is_cut_off(&self, shape: &Area) -> bool {
        let is_at_side = shape.left < 2.0 || shape.right() > self.edges.width as f32 - 2.0;
        let is_in_row = |row: &Vec<Area>| {
            is_near(row[0].height, shape.height, 0.2)
                && (row[0].top - shape.top).abs() < 0.1 * row[0].height
        };
        is_at_side
            && shape.width < 1.2 * self.model.width
            && self.rows.iter().any(is_in_row)
            && self.is_apart(shape, 0.1)
            && sides(shape, 0.1, 0.8, self.edges)
                .into_iter()
                .any(|side| side >= self.glass)
    }

    /// A pair of walls in a row, or where another row would be.
    fn walls(&self) -> Option<Area> {
        let model = self.model;
        let walls = Walls::new(
            self.edges,
            self.glass.max(6.0) as u8,
            1 + model.width as usize / 16,
        );
        let last = self.rows.last()?[0];
        let pitches = match self.rows.get(1) {
            Some(second) => vec![second[0].top - model.top],
            None => [1.15, 1.3, 1.45, 1.6]
                .map(|share| share * model.height)
                .to_vec(),
        };
        let beyond = pitches
            .into_iter()
            .flat_map(|pitch| [model.top - pitch, last.top + pitch]);
        let is_in_sight = |top: &f32| {
            top + 0.33 * model.height < self.edges.height as f32 && top + 0.62 * model.height > 0.0
        };
        let tops = self
            .rows
            .iter()
            .map(|row| row[0].top)
            .chain(beyond)
            .filter(is_in_sight);
        let lefts =
            (0..self.edges.width.saturating_sub(model.width as usize)).map(|left| left as f32);
        let mut places =
            tops.flat_map(|top| lefts.clone().map(move |left| Area { left, top, ..model }));
        places.find(|area| walls.frame(*area) && self.is_apart(area, 0.35))
    }
}

fn stray(rows: &[Vec<Area>], shapes: &[Area], glass: f32, edges: &Edges) -> Option<Area> {
    let search = Search {
        rows,
        model: *rows.first()?.first()?,
        glass,
        edges,
    };
    let shape = shapes
        .iter()
        .find(|shape| search.is_of_another_size(shape) || search.is_cut_off(shape));
    shape.copied().or_else(|| search.walls())
}

/// The sets of like shapes that may be the tubes, the likeliest first.
pub(crate) fn racks(edges: &Edges) -> impl Iterator<Item = Rack> {
    const MAX_MODELS: usize = 600;
    let shapes: Vec<Area> = STRENGTHS
        .into_iter()
        .flat_map(|strength| edges.shapes(strength))
        .collect();
    let upright: Vec<Area> = shapes
        .iter()
        .copied()
        .filter(is_upright)
        .take(MAX_MODELS)
        .collect();
    let mut sets: Vec<Vec<Area>> = upright.iter().map(|model| alike(model, &upright)).collect();
    sets.retain(|set| (MIN_TUBES..=MAX_TUBES).contains(&set.len()));
    let size = |set: &Vec<Area>| {
        set.len() as f32 * set.iter().map(|tube| tube.width * tube.height).sum::<f32>()
    };
    sets.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let mut distinct: Vec<Vec<Area>> = Vec::new();
    for set in sets {
        if distinct.len() < MAX_SETS
            && !distinct
                .iter()
                .any(|earlier| is_alike(&earlier[0], &set[0]))
        {
            distinct.push(set);
        }
    }
    distinct.into_iter().map(move |mut tubes| {
        let glass = faintest_glass(&tubes, edges);
        tubes.retain(|tube| has_glass(tube, glass, edges));
        let rows = in_rows(tubes);
        Rack {
            stray: stray(&rows, &shapes, glass, edges),
            rows,
        }
    })
}
