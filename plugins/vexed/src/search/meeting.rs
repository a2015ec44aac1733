//! The lower bound: the fewest moves that clear one colour, if other blocks never blocked it and
//! always supported it.
//!
//! A move slides one block, so the sum over the colours is an admissible bound.
//!
//! Blocks vanish in connected groups, and every connected group splits into stars: a centre that
//! touches one to four leaves. So a colour costs at least its cheapest split into stars, where a
//! star costs the slides that bring its blocks to their places. Falls are free, and nothing rises.

use std::cmp::Ordering;

use multiversion::multiversion;
use puzzlepipe_api::Meter;

use super::bits::Bits;
use super::engine::Engine;
use super::memo::Memo;

/// The bound of a position that can't be cleared. A sum of live bounds stays below it.
pub(super) const DEAD: u32 = 1 << 14;

const UNREACHABLE: u8 = 255;

/// Distances are capped so that five add up to less than [`UNREACHABLE`].
const FAR: u8 = 50;

/// Past this many blocks of a colour there are too many splits to try.
const MAX_TO_SPLIT: u32 = 8;

const LEFT: usize = 0;
const RIGHT: usize = 1;
const BELOW: usize = 2;
const ABOVE: usize = 3;

/// For a block in one cell: the slides that it needs to take each role in a star, for every cell as
/// the centre.
#[derive(Clone)]
struct Reach<B: Bits> {
    centre: B::Bytes,
    /// The slides to become the centre, arriving by a fall.
    falling_centre: B::Bytes,
    /// The slides to become the leaf on each side. For `ABOVE`, the block must fall with the
    /// centre, with a block between them that vanishes.
    leaf: [B::Bytes; 4],
    /// The slides to become the leaf on each side, arriving by a fall. No block can fall to `BELOW`
    /// a centre that stays.
    falling_leaf: [B::Bytes; 4],
    /// The slides to become the only leaf, on any side.
    partner: B::Bytes,
}

/// Distances on one board.
pub(super) struct Distances<B: Bits> {
    reach: Vec<Reach<B>>,
    width: u32,
    edges: B,
}

#[inline(always)]
fn combine<B: Bits>(mut a: B::Bytes, b: &B::Bytes, how: impl Fn(u8, u8) -> u8) -> B::Bytes {
    for (a, &b) in a.as_mut().iter_mut().zip(b.as_ref()) {
        *a = how(*a, b);
    }
    a
}

#[inline(always)]
fn add<B: Bits>(a: B::Bytes, b: &B::Bytes) -> B::Bytes {
    combine::<B>(a, b, u8::saturating_add)
}

#[inline(always)]
fn lesser<B: Bits>(a: B::Bytes, b: &B::Bytes) -> B::Bytes {
    combine::<B>(a, b, u8::min)
}

/// Calls `take` with every set of `LEAVES` sides, as bits, and the fewest slides that put one of
/// `leaves` on each side.
#[inline(always)]
fn for_each_seating<B: Bits, const LEAVES: usize>(
    leaves: [&[B::Bytes; 4]; LEAVES],
    mut take: impl FnMut(usize, B::Bytes),
) {
    let two = |first: usize, a: usize, b: usize| {
        let (one, other) = (leaves[first], leaves[first + 1]);
        lesser::<B>(add::<B>(one[a], &other[b]), &add::<B>(one[b], &other[a]))
    };
    for [a, b, c, d] in [
        [0, 1, 2, 3],
        [0, 2, 1, 3],
        [0, 3, 1, 2],
        [1, 2, 0, 3],
        [1, 3, 0, 2],
        [2, 3, 0, 1],
    ] {
        let (sides, slides) = (1 << a | 1 << b, two(0, a, b));
        match LEAVES {
            2 => take(sides, slides),
            3 => [c, d]
                .into_iter()
                .for_each(|side| take(sides | 1 << side, add::<B>(slides, &leaves[2][side]))),
            _ => take(0b1111, add::<B>(slides, &two(2, c, d))),
        }
    }
}

#[inline(always)]
fn min<B: Bits>(bytes: B::Bytes) -> u32 {
    match bytes.as_ref().iter().copied().fold(UNREACHABLE, u8::min) {
        UNREACHABLE => DEAD,
        slides => slides.into(),
    }
}

impl<B: Bits> Distances<B> {
    pub fn new<const P: usize>(engine: &Engine<B, P>) -> Self {
        let (width, open, edges) = (engine.width, engine.open, engine.edges);
        let down = |set: B| set << width & open;
        let sides = [
            |set: B, _, edges: B, _| (set & edges) << 1,
            |set: B, _, edges: B, _| set >> 1 & edges,
            |set: B, open: B, _, width: u32| set >> width & open,
        ];
        let reach = |from: u32| {
            let none = B::ALL_255;
            let mut reach = Reach {
                centre: none,
                falling_centre: none,
                leaf: [none; 4],
                falling_leaf: [none; 4],
                partner: none,
            };
            let (mut seen, mut front, mut slides) = (B::NONE, B::cell(from) & open, 0);
            while front.any() {
                while (down(front) & !front & !seen).any() {
                    front = front | down(front) & !seen;
                }
                let mark = |bytes: &mut B::Bytes, centres: B| {
                    centres
                        .cells()
                        .for_each(|cell| bytes.as_mut()[cell as usize] = slides)
                };
                mark(&mut reach.centre, front);
                mark(&mut reach.falling_centre, down(front));
                for side in [LEFT, RIGHT, BELOW] {
                    mark(
                        &mut reach.leaf[side],
                        sides[side](front, open, edges, width),
                    );
                }
                for side in [LEFT, RIGHT] {
                    mark(
                        &mut reach.falling_leaf[side],
                        sides[side](down(front), open, edges, width),
                    );
                }
                mark(&mut reach.falling_leaf[ABOVE], down(down(front)));
                mark(&mut reach.leaf[ABOVE], down(down(down(front))));
                seen = seen | front;
                front = ((front & edges) << 1 | front >> 1 & edges) & !seen;
                slides = (slides + 1).min(FAR);
            }
            let around = [reach.leaf[RIGHT], reach.leaf[BELOW], reach.falling_centre];
            reach.partner = around
                .iter()
                .fold(reach.leaf[LEFT], |best, side| lesser::<B>(best, side));
            reach
        };
        Self {
            reach: (0..width * engine.height).map(reach).collect(),
            width,
            edges,
        }
    }

    /// The cost of a star of three to five blocks.
    ///
    /// Two blocks that touch did not touch when the board was last looked at, so one of them has
    /// just arrived. That leaves three cases. The centre fell; then a leaf above it fell too, and
    /// from three rows up, since something lay between them. Or the centre stayed and every leaf
    /// fell: one that slid in would start falls only in its own two columns, and none can arrive
    /// under a block. Or the centre slid in, with nothing above it and nothing where it came from
    /// (that would have lain on it), so its leaves are below it and ahead.
    #[inline(always)]
    fn star<const LEAVES: usize>(&self, blocks: B) -> u32 {
        let mut best = B::ALL_255;
        for cell in blocks.cells() {
            let (centre, mut others) =
                (&self.reach[cell as usize], (blocks ^ B::cell(cell)).cells());
            let leaves: [_; LEAVES] =
                std::array::from_fn(|_| &self.reach[others.next().unwrap_or(cell) as usize]);
            for_each_seating::<B, LEAVES>(
                leaves.map(|reach| &reach.falling_leaf),
                #[inline(always)]
                |_, slides| {
                    best = lesser::<B>(best, &add::<B>(slides, &centre.centre));
                },
            );
            for_each_seating::<B, LEAVES>(
                leaves.map(|reach| &reach.leaf),
                #[inline(always)]
                |sides, slides| {
                    let mut arriving = centre.falling_centre;
                    for (from, ahead) in [(LEFT, RIGHT), (RIGHT, LEFT)] {
                        if sides == 1 << BELOW | 1 << ahead {
                            arriving = combine::<B>(arriving, &centre.leaf[from], |fell, slid| {
                                fell.min(slid.saturating_add(1))
                            });
                        }
                    }
                    best = lesser::<B>(best, &add::<B>(slides, &arriving));
                },
            );
        }
        min::<B>(best)
    }

    fn pair(&self, a: u32, b: u32) -> u32 {
        min::<B>(add::<B>(
            self.reach[a as usize].centre,
            &self.reach[b as usize].partner,
        ))
    }

    /// A weaker bound for a colour with many blocks: each block needs some partner, and a group
    /// spans no empty column.
    fn crowd(&self, blocks: B) -> u32 {
        let nearest = |a: u32| {
            blocks
                .cells()
                .filter(|&b| b != a)
                .map(|b| self.pair(a, b))
                .min()
                .unwrap_or(DEAD)
        };
        let mut columns: Vec<u32> = blocks.cells().map(|cell| cell % self.width).collect();
        columns.sort_unstable();
        // Gaps may stay open only between groups, so never two in a row, nor the first or the last.
        let (mut last_closed, mut last_open) = (DEAD, 0);
        for gap in columns
            .windows(2)
            .map(|pair| (pair[1] - pair[0]).saturating_sub(1))
        {
            (last_closed, last_open) = (last_closed.min(last_open) + gap, last_closed);
        }
        blocks.cells().map(nearest).fold(last_closed, u32::max)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn star<B: Bits>(distances: &Distances<B>, blocks: B) -> u32 {
    match blocks.count() {
        3 => distances.star::<2>(blocks),
        4 => distances.star::<3>(blocks),
        _ => distances.star::<4>(blocks),
    }
}

/// Slides of one colour's blocks, by their edges.
#[derive(Clone, Copy)]
pub(super) struct Slides<B> {
    /// The slides that lower the colour's bound.
    pub closer: B,
    /// The slides that raise the colour's bound.
    pub farther: B,
}

impl<B: Bits> Slides<B> {
    const NONE: Self = Self {
        closer: B::NONE,
        farther: B::NONE,
    };

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self {
            closer: self.closer | other.closer,
            farther: self.farther | other.farther,
        }
    }
}

/// [`Distances`] with caches of the results. Each thread has its own.
pub(super) struct Meetings<'a, B: Bits> {
    distances: &'a Distances<B>,
    costs: Memo<B, u32>,
    slides: Memo<B, Slides<B>>,
}

impl<'a, B: Bits> Meetings<'a, B> {
    pub fn new(distances: &'a Distances<B>, meter: &Meter) -> Self {
        Self {
            distances,
            costs: Memo::new(0, meter),
            slides: Memo::new(Slides::NONE, meter),
        }
    }

    /// The bound for the blocks of one colour, or [`DEAD`].
    #[inline(always)]
    pub fn cost(&mut self, blocks: B) -> u32 {
        self.costs
            .get(blocks)
            .unwrap_or_else(|| self.work_out_cost(blocks))
    }

    /// The sum of [`Meetings::cost`] over several colours.
    #[inline(always)]
    pub fn total_cost(&mut self, colours: [B; 8]) -> u32 {
        self.costs
            .fold(colours, |sum, cost| sum + cost)
            .unwrap_or_else(|| self.work_out_total_cost(colours))
    }

    /// How each slide changes the bound, before anything falls. The result does not apply to a
    /// slide that makes a match.
    #[inline(always)]
    pub fn slides(&mut self, colours: [B; 8]) -> Slides<B> {
        self.slides
            .fold(colours, Slides::union)
            .unwrap_or_else(|| self.work_out_all_slides(colours))
    }

    #[cold]
    fn work_out_total_cost(&mut self, colours: [B; 8]) -> u32 {
        colours.into_iter().map(|blocks| self.cost(blocks)).sum()
    }

    #[cold]
    fn work_out_all_slides(&mut self, colours: [B; 8]) -> Slides<B> {
        let slides = |blocks| {
            self.slides
                .get(blocks)
                .unwrap_or_else(|| self.work_out_slides(blocks))
        };
        colours
            .into_iter()
            .map(slides)
            .fold(Slides::NONE, Slides::union)
    }

    #[cold]
    fn work_out_slides(&mut self, blocks: B) -> Slides<B> {
        let (before, mut slides) = (self.cost(blocks), Slides::NONE);
        for edge in ((blocks ^ blocks >> 1) & self.distances.edges)
            .cells()
            .map(B::cell)
        {
            match self.cost(blocks ^ edge ^ edge << 1).cmp(&before) {
                Ordering::Less => slides.closer = slides.closer | edge,
                Ordering::Greater => slides.farther = slides.farther | edge,
                Ordering::Equal => {}
            }
        }
        self.slides.put(blocks, slides)
    }

    #[cold]
    fn work_out_cost(&mut self, blocks: B) -> u32 {
        let cost = match blocks.count() {
            0 => 0,
            1 => DEAD,
            2 => self
                .distances
                .pair(blocks.first(), blocks.without_first().first()),
            3 => star(self.distances, blocks),
            4..=MAX_TO_SPLIT => self.cheapest_split(blocks),
            _ => self.distances.crowd(blocks),
        };
        self.costs.put(blocks, cost)
    }

    fn cheapest_split(&mut self, blocks: B) -> u32 {
        let (first, others) = (B::cell(blocks.first()), blocks.without_first());
        let mut best = DEAD;
        for choice in (1..(1_u32 << others.count()) - 1).filter(|choice| choice.count_ones() <= 4) {
            if choice.count_ones() + 1 < others.count() {
                let chosen = others
                    .cells()
                    .enumerate()
                    .filter(|(place, _)| choice >> place & 1 == 1);
                let group = chosen.fold(first, |group, (_, cell)| group | B::cell(cell));
                best = best.min(self.cost(group) + self.cost(blocks ^ group));
            }
        }
        // A star without one of its leaves is still a star, and costs no more.
        let may_beat = |meetings: &mut Self, best| {
            let cheap = blocks
                .cells()
                .filter(|&cell| meetings.cost(blocks ^ B::cell(cell)) < best);
            cheap.count() as u32 >= blocks.count() - 1
        };
        if blocks.count() <= 5 && may_beat(self, best) {
            best.min(star(self.distances, blocks))
        } else {
            best
        }
    }
}
