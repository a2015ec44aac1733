//! Finding the tubes, which are the largest set of similar shapes.

use std::ops::Range;

use super::strays::{Search, stray};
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
    /// Shapes in those rows that are like the tubes except for their height.
    pub odd: Vec<Area>,
    /// Something that may be one more tube.
    pub stray: Option<Area>,
    /// If the pieces are stacked on bolts or pegs, the index of an empty peg.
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
pub(super) enum Holder {
    Tube,
    /// Stacks on pegs are squat. They are seen from above, so the rear ones are smaller, and a full one
    /// is taller than its peg.
    Peg,
}

impl Holder {
    pub(super) fn may_be(self, shape: &Area) -> bool {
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

pub(super) fn is_near(a: f32, b: f32, share: f32) -> bool {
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
pub(super) fn sides(shape: &Area, from: f32, to: f32, edges: &Edges) -> [f32; 2] {
    let reach = 0.2 * shape.width;
    [
        shape.left - 2.0..shape.left + reach,
        shape.right() - reach..shape.right() + 2.0,
    ]
    .map(|columns| strongest_edge(columns, shape, from..to, edges))
}

pub(super) fn has_glass(shape: &Area, glass: f32, edges: &Edges) -> bool {
    sides(shape, 0.1, 0.8, edges)
        .into_iter()
        .all(|side| side >= glass)
}

/// How strong the sides of a thin post in the middle of a shape are.
pub(super) fn peg(shape: &Area, edges: &Edges) -> f32 {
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

/// How strong an edge must be to count as the glass of one of `tubes`, and not as a background
/// pattern. The glass is measured near the rims, where all tubes are empty.
fn faintest_glass(tubes: &[Area], edges: &Edges) -> f32 {
    let near_rim = |from, to| median(tubes.iter().flat_map(|tube| sides(tube, from, to, edges)));
    let glass = near_rim(0.02, 0.1);
    // Some games fill their tubes almost to the rim, which an open tube does not have.
    let rim = Some(near_rim(0.01, 0.04)).filter(|&rim| rim >= FAINTEST_GLASS);
    (0.35 * glass.min(rim.unwrap_or(glass))).max(FAINTEST_GLASS)
}

/// Arranges the tubes in rows, and gives each the median size. Pegs get the size of the fullest in
/// their row.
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
            // A tube that the player has selected is raised.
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

pub(super) fn cover(set: &[Area]) -> f32 {
    set.iter().map(|tube| tube.width * tube.height).sum()
}

/// The largest sets of similar shapes.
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
    // Only an empty peg beside them distinguishes stacks from buttons.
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

/// The sets of similar shapes that may be the tubes, the likeliest first.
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
