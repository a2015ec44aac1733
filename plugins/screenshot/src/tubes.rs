//! Which shapes are the tubes: the most that are alike.

use std::ops::Range;

use crate::colour::spread;
use crate::outlines::{Area, Edges};

/// A background may have a pattern, and an empty tube may be faint, so edges of several strengths
/// are tried.
const STRENGTHS: [u8; 7] = [40, 26, 60, 16, 90, 10, 7];
/// Any weaker edge is noise.
const FAINTEST_GLASS: f32 = 6.0;

const MIN_TUBES: usize = 3;
const MAX_TUBES: usize = 60;
const MAX_SETS: usize = 3;

/// The tubes of a picture.
#[derive(Clone)]
pub(crate) struct Rack {
    /// The tubes of the usual height, in reading order.
    pub rows: Vec<Vec<Area>>,
    /// Shapes that stand in those rows and are like the tubes but for their height.
    pub odd: Vec<Area>,
    /// Something that may be one more tube.
    pub stray: Option<Area>,
    /// Where the pieces are stacked on bolts or pegs, the number of one that has none.
    pub bare_peg: Option<usize>,
}

impl Rack {
    /// The rack with its odd tubes in their rows.
    pub fn with_odd(&self) -> Self {
        let mut rack = self.clone();
        for row in &mut rack.rows {
            let floor = row[0].bottom();
            row.extend(
                self.odd
                    .iter()
                    .filter(|tube| (tube.bottom() - floor).abs() < 1.0),
            );
            row.sort_by(|a, b| a.left.total_cmp(&b.left));
        }
        rack
    }
}

/// What holds the pieces.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    Tube,
    /// Stacks on pegs are squat. They are seen from above, so the rear ones are smaller, and a full one
    /// is taller than its peg.
    Peg,
}

impl Holder {
    fn may_be(self, shape: &Area) -> bool {
        let aspects = if self == Self::Tube {
            1.7..14.0
        } else {
            0.9..3.0
        };
        shape.width >= 10.0 && aspects.contains(&(shape.height / shape.width))
    }

    fn are_alike(self, a: &Area, b: &Area) -> bool {
        match self {
            Self::Tube => is_near(a.width, b.width, 0.12) && is_near(a.height, b.height, 0.04),
            Self::Peg => {
                is_near(a.width, b.width, 0.14)
                    && is_near(a.height, b.height * a.width / b.width, 0.12)
            }
        }
    }
}

fn is_near(a: f32, b: f32, share: f32) -> bool {
    (a - b).abs() <= 2.0 + share * a.max(b)
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// The shapes that are like `model`, each once.
fn alike(model: &Area, shapes: &[Area], holder: Holder) -> Vec<Area> {
    let mut found: Vec<Area> = Vec::new();
    for shape in shapes.iter().filter(|shape| holder.are_alike(model, shape)) {
        if found.len() <= MAX_TUBES && !found.iter().any(|earlier| earlier.overlaps(*shape)) {
            found.push(*shape);
        }
    }
    found
}

/// How strong an upright edge within `columns` is, over these `shares` of the height of a shape.
fn strongest_edge(columns: Range<f32>, shape: &Area, shares: Range<f32>, edges: &Edges) -> f32 {
    let columns = (columns.start.max(0.0) as usize).min(edges.width - 1)
        ..(columns.end as usize + 1).min(edges.width);
    let strongest = |share: f32| {
        let y = (shape.top + share * shape.height) as usize;
        let row = &edges.across[y.min(edges.height - 1) * edges.width..];
        f32::from(row[columns.clone()].iter().copied().max().unwrap_or(0))
    };
    median(spread(shares.start, shares.end, 15).map(strongest))
}

/// How strong the sides of a shape are between two shares of its height.
fn sides(shape: &Area, from: f32, to: f32, edges: &Edges) -> [f32; 2] {
    let reach = 0.2 * shape.width;
    [
        shape.left - 2.0..shape.left + reach,
        shape.right() - reach..shape.right() + 2.0,
    ]
    .map(|columns| strongest_edge(columns, shape, from..to, edges))
}

fn has_glass(shape: &Area, glass: f32, edges: &Edges) -> bool {
    sides(shape, 0.1, 0.8, edges)
        .into_iter()
        .all(|side| side >= glass)
}

/// How strong the sides of a thin post in the middle of a shape are.
fn peg(shape: &Area, edges: &Edges) -> f32 {
    let side = |from: f32, to: f32| {
        let columns = shape.left + from * shape.width..shape.left + to * shape.width;
        strongest_edge(columns, shape, 0.1..0.4, edges)
    };
    side(0.2, 0.5).min(side(0.5, 0.8))
}

fn is_bare_peg(shape: &Area, edges: &Edges) -> bool {
    let [left, right] = sides(shape, 0.1, 0.4, edges);
    peg(shape, edges) >= FAINTEST_GLASS.max(3.0 * left.min(right))
}

/// How strong an edge must be to be the glass of one of `tubes`, and no part of a pattern. Near
/// their rims all tubes are empty, so the glass is measured there.
fn faintest_glass(tubes: &[Area], edges: &Edges) -> f32 {
    let near_rim = |from, to| median(tubes.iter().flat_map(|tube| sides(tube, from, to, edges)));
    let glass = near_rim(0.02, 0.1);
    // Some games fill their tubes almost to the rim, which an open tube does not have.
    let rim = Some(near_rim(0.01, 0.04)).filter(|&rim| rim >= FAINTEST_GLASS);
    (0.35 * glass.min(rim.unwrap_or(glass))).max(FAINTEST_GLASS)
}

/// The tubes in rows, each with the median size. Pegs get that of the fullest in their row.
fn in_rows(mut tubes: Vec<Area>, holder: Holder) -> Vec<Vec<Area>> {
    let width = median(tubes.iter().map(|tube| tube.width));
    let height = median(tubes.iter().map(|tube| tube.height));
    tubes.sort_by(|a, b| a.top.total_cmp(&b.top));
    let row = |row: &[Area]| {
        let floor = median(row.iter().map(|tube| tube.bottom()));
        let (width, height) = match holder {
            Holder::Tube => (width, height),
            Holder::Peg => (
                median(row.iter().map(|tube| tube.width)),
                row.iter().map(|tube| tube.height).fold(0.0, f32::max),
            ),
        };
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
    odd: Vec<Area>,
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
            .chain(&self.odd)
            .any(|tube| tube.overlaps(widened))
    }

    /// Finds the shapes that are as wide as a tube and stand on the floor of a row. Of several in one
    /// place the tallest is the tube, and the others are its contents.
    fn find_odd(&mut self, shapes: &[Area]) {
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

    /// A peg of another height, about as bold as those in the rows. A much fainter one is not in play.
    fn is_another_peg(&self, shape: &Area, boldest: f32) -> bool {
        let is_level =
            |row: &Vec<Area>| (row[0].bottom() - shape.bottom()).abs() < 0.05 * self.model.height;
        is_near(shape.width, self.model.width, 0.15)
            && self.rows.iter().any(is_level)
            && self.is_apart(shape, 0.0)
            && peg(shape, self.edges) > 0.6 * boldest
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

    /// The end of a tube of another row, at the top or the bottom of the picture.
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

fn stray(search: &Search, shapes: &[Area], peg: Option<f32>) -> Option<Area> {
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

fn cover(set: &[Area]) -> f32 {
    set.iter().map(|tube| tube.width * tube.height).sum()
}

/// The largest sets of like shapes.
fn sets(shapes: &[Area], holder: Holder, edges: &Edges) -> Vec<Vec<Area>> {
    const MAX_MODELS: usize = 600;
    let models: Vec<Area> = shapes
        .iter()
        .copied()
        .filter(|shape| holder.may_be(shape))
        .take(MAX_MODELS)
        .collect();
    let mut sets: Vec<Vec<Area>> = models
        .iter()
        .map(|model| alike(model, &models, holder))
        .collect();
    sets.retain(|set| (MIN_TUBES..=MAX_TUBES).contains(&set.len()));
    let size = |set: &[Area]| set.len() as f32 * cover(set);
    sets.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let mut distinct: Vec<Vec<Area>> = Vec::new();
    for set in sets {
        if distinct.len() < MAX_SETS
            && !distinct
                .iter()
                .any(|earlier| holder.are_alike(&earlier[0], &set[0]))
        {
            distinct.push(set);
        }
    }
    // Only a bare peg beside stacks tells them from buttons.
    let shows_pegs = |set: &[Area]| {
        (1..set.len() - 1).contains(&set.iter().filter(|shape| is_bare_peg(shape, edges)).count())
    };
    distinct.retain(|set| holder == Holder::Tube || shows_pegs(set));
    distinct
}

fn rack(mut tubes: Vec<Area>, holder: Holder, shapes: &[Area], edges: &Edges) -> Rack {
    let mut glass = faintest_glass(&tubes, edges);
    if holder == Holder::Tube {
        tubes.retain(|tube| has_glass(tube, glass, edges));
    }
    let rows = in_rows(tubes, holder);
    let bare_peg = rows
        .iter()
        .flatten()
        .position(|tube| holder == Holder::Peg && is_bare_peg(tube, edges));
    let peg = bare_peg.map(|at| peg(&rows.concat()[at], edges));
    glass = glass.max(0.35 * peg.unwrap_or(0.0));
    let (mut odd, mut found) = (Vec::new(), None);
    if let Some(&model) = rows.iter().flatten().next() {
        let mut search = Search {
            rows: &rows,
            odd,
            model,
            glass,
            edges,
        };
        if holder == Holder::Tube {
            search.find_odd(shapes);
        }
        found = stray(&search, shapes, peg);
        odd = search.odd;
    }
    Rack {
        stray: found,
        odd,
        bare_peg,
        rows,
    }
}

/// The sets of like shapes that may be the tubes, the likeliest first.
pub(crate) fn racks(edges: &Edges) -> impl Iterator<Item = Rack> {
    let shapes: Vec<Area> = STRENGTHS
        .into_iter()
        .flat_map(|strength| edges.shapes(strength))
        .collect();
    let tubes = sets(&shapes, Holder::Tube, edges);
    let mut stacks = sets(&shapes, Holder::Peg, edges);
    // Squat shapes that cover much less than the tubes do are their balls.
    stacks.retain(|stacks| {
        tubes
            .first()
            .is_none_or(|tubes| cover(stacks) > 0.85 * cover(tubes))
    });
    let all = stacks
        .into_iter()
        .map(|set| (set, Holder::Peg))
        .chain(tubes.into_iter().map(|set| (set, Holder::Tube)));
    all.map(move |(set, holder)| rack(set, holder, &shapes, edges))
}
