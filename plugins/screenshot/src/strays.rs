//! Looking for a tube that was missed: one that is cut off, covered or of another size.

use super::tubes::{Holder, has_glass, is_near, peg, sides};
use crate::outlines::{Area, Edges};

/// For each pixel, how many pixels above it have a vertical edge nearby.
struct Walls {
    width: usize,
    height: usize,
    above: Vec<u32>,
}

impl Walls {
    pub(super) fn new(edges: &Edges, strength: u8, reach: usize) -> Self {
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
pub(super) struct Search<'a> {
    pub rows: &'a [Vec<Area>],
    pub odd: Vec<Area>,
    pub model: Area,
    pub glass: f32,
    pub edges: &'a Edges,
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
            .chain(&self.odd)
            .any(|tube| tube.overlaps(widened))
    }

    /// Finds the shapes that are as wide as a tube and rest on the floor of a row. If several
    /// overlap, the tallest is the tube and the others are its contents.
    pub(super) fn find_odd(&mut self, shapes: &[Area]) {
        let mut tallest_first = shapes.to_vec();
        tallest_first.sort_by(|a, b| b.height.total_cmp(&a.height));
        for shape in tallest_first
            .iter()
            .filter(|shape| Holder::Tube.may_be(shape))
        {
            let mut floors = self.rows.iter().map(|row| row[0].bottom());
            let Some(floor) =
                floors.find(|floor| (floor - shape.bottom()).abs() < 0.02 * self.model.height)
            else {
                continue;
            };
            let tube = Area {
                left: shape.middle() - self.model.width / 2.0,
                top: floor - shape.height,
                width: self.model.width,
                height: shape.height,
            };
            if is_near(shape.width, tube.width, 0.08)
                && self.is_apart(&tube, 0.0)
                && has_glass(shape, self.glass, self.edges)
            {
                self.odd.push(tube);
            }
        }
    }

    /// Whether `shape` is as wide as a tube, and is level with a row or nearly as tall.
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

    /// Whether `shape` is a peg of another height that is about as bold as those in the rows. A
    /// much fainter peg is not in play.
    fn is_another_peg(&self, shape: &Area, boldest: f32) -> bool {
        let is_level =
            |row: &Vec<Area>| (row[0].bottom() - shape.bottom()).abs() < 0.05 * self.model.height;
        is_near(shape.width, self.model.width, 0.15)
            && self.rows.iter().any(is_level)
            && self.is_apart(shape, 0.0)
            && peg(shape, self.edges) > 0.6 * boldest
    }

    /// Whether `shape` is as tall as a tube and touches the side of the picture.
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

    /// Whether `shape` is the end of a tube in a further row, at the top or the bottom of the
    /// picture.
    fn is_stub(&self, shape: &Area) -> bool {
        let is_close = |between: f32| (0.0..0.7 * self.model.height).contains(&between);
        let floor = self.rows.last().map_or(0.0, |row| row[0].bottom());
        let is_above = shape.top < 2.0 && is_close(self.model.top - shape.bottom());
        let is_below =
            shape.bottom() > self.edges.height as f32 - 2.0 && is_close(shape.top - floor);
        (is_above || is_below)
            && (0.4..1.15).contains(&(shape.width / self.model.width))
            && has_glass(shape, self.glass, self.edges)
    }

    /// A pair of walls in a row, or where another row would be.
    fn walls(&self) -> Option<Area> {
        let model = self.model;
        let walls = Walls::new(self.edges, self.glass as u8, 1 + model.width as usize / 16);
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

pub(super) fn stray(search: &Search, shapes: &[Area], peg: Option<f32>) -> Option<Area> {
    // One such shape may be a button.
    let stubs = || shapes.iter().filter(|shape| search.is_stub(shape));
    if let Some(stub) = stubs()
        .find(|stub| stubs().any(|other| (other.left - stub.left).abs() > search.model.width))
    {
        return Some(*stub);
    }
    let shape = shapes.iter().find(|shape| {
        search.is_of_another_size(shape)
            || search.is_cut_off(shape)
            || peg.is_some_and(|peg| search.is_another_peg(shape, peg))
    });
    shape.copied().or_else(|| search.walls())
}
