//! The ways in which a node of a document could hold tubes. These are only proposals.

use itertools::Itertools;
use puzzlepipe_api::Game;
use puzzlepipe_api::keys::{PAR, SOLUTION, is_one_of};
use puzzlepipe_ballsort::{MAX_HEIGHT, MAX_TUBES, Tubes};
use puzzlepipe_document::layout::first_records;
use puzzlepipe_document::{Document, Fit, Keys, Kind, Node, Path, Paths, Setting, Shape, Step};

use super::tubes::{Tube, flat_list, is_amount, is_channels};
use crate::ballsort::candidates::readings_of;
use crate::ballsort::layout::TubesLayout;
use crate::ballsort::listed::{Listed, looks_blank};
use crate::ballsort::stated::{Fact, Stated};

/// No puzzle within the limits is longer.
const MAX_BYTES: usize = 1 << 20;
/// How many members of a tube or a ball are tried, and to what depth.
const MAX_MEMBERS: usize = 12;
const MAX_STEPS: usize = 2;

/// The paths from `node` to itself and to the members below it that are `is_wanted`.
fn paths_to(node: &Node, is_wanted: &impl Fn(&Node) -> bool, steps: usize) -> Vec<Path> {
    if node.kind() != Kind::Map || is_channels(node) {
        return Vec::from_iter(is_wanted(node).then(Path::default));
    }
    let below = |member: Node| {
        let key = Path::key(member.key());
        paths_to(&member, is_wanted, steps - 1)
            .into_iter()
            .map(move |path| key.then(&path.0))
    };
    node.children()
        .take(if steps == 0 { 0 } else { MAX_MEMBERS })
        .flat_map(below)
        .collect()
}

/// Whether `node` has a key that a level may have, but no tube.
fn is_level(node: &Node) -> bool {
    let is_of_level = |member: Node| {
        let key = member.key();
        is_one_of(&key, SOLUTION)
            || is_one_of(&key, PAR)
            || matches!(Fact::of_key(&key), Some(Fact::Total | Fact::Rule))
    };
    node.kind() == Kind::Map && node.children().any(is_of_level)
}

/// The paths from `node` to each of its tubes that are worth trying.
fn ways_to_tubes(node: &Node) -> Vec<Path> {
    let keys = node
        .children()
        .take(MAX_TUBES + 1)
        .map(|member| Step::to_key(&member.key()));
    let steps = match node.kind() {
        Kind::List => vec![Step::Any],
        _ => keys
            .filter(Step::is_wildcard)
            .unique()
            .take(MAX_MEMBERS)
            .collect(),
    };
    let may_be_balls = |node: &Node| {
        (matches!(node.kind(), Kind::List | Kind::Text | Kind::Null) && !node.is_hex_colour())
            || node.hex_digits().is_some()
    };
    let with_step = |step: Step| {
        let to_tubes = Path(vec![step]);
        let tubes = to_tubes.select(node, MAX_TUBES + 1);
        if tubes.iter().any(is_level) {
            return Vec::new();
        }
        let has_objects = tubes.iter().any(|tube| tube.kind() == Kind::Map);
        let to_balls = tubes
            .iter()
            .flat_map(|tube| paths_to(tube, &may_be_balls, MAX_STEPS));
        let to_balls = to_balls
            .filter(|path| path.0.is_empty() != has_objects)
            .unique()
            .take(MAX_MEMBERS);
        to_balls.map(|path| to_tubes.then(&path.0)).collect_vec()
    };
    steps.into_iter().flat_map(with_step).collect()
}

/// The variants of `layout` for each hex width, or each path to a ball's colour, that `tubes` could
/// have. Returns `None` if neither is open.
fn spellings_of(layout: &TubesLayout, tubes: &[Tube]) -> Option<Vec<TubesLayout>> {
    let lists = || tubes.iter().flat_map(|tube| tube.balls);
    if layout.hex_width.is_none() && lists().any(|balls| balls.hex_digits().is_some()) {
        return Some(
            [8, 4, 2]
                .map(|width| TubesLayout {
                    hex_width: Some(width),
                    ..layout.clone()
                })
                .into(),
        );
    }
    let ball = lists()
        .flat_map(|balls| balls.children())
        .find(|ball| ball.kind() == Kind::Map)
        .filter(|_| layout.colour.is_none())?;
    let ways = paths_to(
        &ball,
        &|node| is_channels(node) || (node.as_text().is_some() && !is_amount(node)),
        MAX_STEPS + 1,
    );
    let with_colour = |colour: Path| TubesLayout {
        colour: Some(colour.into()),
        ..layout.clone()
    };
    layout
        .colour_of(&ball)
        .is_none()
        .then(|| ways.into_iter().map(with_colour).collect_vec())
        .filter(|all| !all.is_empty())
}

/// The variants of `layout` for the first level of `document` that leaves the hex width or the path
/// to a ball's colour open.
pub(super) fn spellings(layout: &TubesLayout, document: &Document) -> Vec<TubesLayout> {
    let of_levels = first_records(layout, document, MAX_MEMBERS, |record| {
        let flat = flat_list(layout, &record.node).map(|list| vec![Tube::bare(list)]);
        spellings_of(
            layout,
            &flat.unwrap_or_else(|| layout.tubes_of(&record.node)),
        )
    });
    of_levels
        .into_iter()
        .flatten()
        .next()
        .unwrap_or_else(|| vec![layout.clone()])
}

/// Looks for tubes in one node.
struct Probe<'a> {
    layout: TubesLayout,
    node: &'a Node<'a>,
    /// What the keys beside the node and the flags say.
    stated: Stated,
}

impl<'a> Probe<'a> {
    fn new(layout: &TubesLayout, node: &'a Node<'a>, keys: Keys) -> Self {
        let mut stated = layout
            .stated(None, keys)
            .map(|(stated, _)| stated)
            .unwrap_or_default();
        stated.capacity = Setting::resolve(&layout.capacity, stated.capacity);
        stated.empty = Setting::resolve(&layout.empty, stated.empty);
        Self {
            layout: TubesLayout {
                fill_gaps: Some(false),
                ..layout.clone()
            },
            node,
            stated,
        }
    }

    /// The best fit that `fit` gives for any spelling of `tubes`.
    fn best(&self, tubes: &[Tube], fit: impl Fn(&TubesLayout) -> Fit) -> Fit {
        match spellings_of(&self.layout, tubes) {
            Some(layouts) => layouts.iter().map(fit).max().unwrap_or(Fit::No),
            None => fit(&self.layout),
        }
    }

    /// Tubes are valid if they can be read, and are neither sorted, as a goal is, nor all alike.
    fn fit_of_listed(&self, listed: &Listed) -> Fit {
        if !(2..=MAX_HEIGHT).contains(&listed.longest())
            || !(2..=MAX_TUBES).contains(&listed.tubes.len())
        {
            return Fit::No;
        }
        let is_mixed = |tubes: &Tubes| tubes.named().iter().any(|tube| !tube.iter().all_equal());
        // Any list with even counts can be read as very tall tubes.
        let readings = readings_of(&self.layout, listed)
            .into_iter()
            .filter(|tubes| tubes.height() <= 2 * listed.longest())
            .collect_vec();
        match listed.fit() {
            _ if readings.iter().any(is_mixed)
                && !listed.may_be_pairs()
                && !listed.tubes.iter().all_equal() =>
            {
                Fit::Valid
            }
            _ if readings.iter().any(Tubes::is_won) => Fit::Solved,
            // Each tube has one colour, as in a tutorial.
            _ if !readings.is_empty()
                && !listed.may_be_pairs()
                && !listed.tubes.iter().all_equal() =>
            {
                Fit::Near
            }
            _ if !readings.is_empty() => Fit::Faint,
            Fit::Near | Fit::Valid
                if (listed.longest() == 2 && listed.is_rectangle())
                    || listed.tubes.iter().all_equal() =>
            {
                Fit::Faint
            }
            fit => fit.min(Fit::Near),
        }
    }

    fn fit_of(&self, paths: &[Path]) -> Fit {
        let tubes = |layout: &TubesLayout| {
            paths
                .iter()
                .flat_map(|path| layout.tubes_at(path, self.node))
                .collect_vec()
        };
        self.best(&tubes(&self.layout), |layout| {
            let tubes = tubes(layout);
            let Ok(listed) = layout.listed_tubes_of(&tubes, self.stated.clone()) else {
                return Fit::No;
            };
            // Any tube of three or four numbers looks like the channels of a colour.
            let has_lists_for_balls = || {
                tubes
                    .iter()
                    .flat_map(|tube| tube.balls)
                    .flat_map(|balls| balls.children())
                    .any(|ball| ball.kind() == Kind::List)
            };
            match self.fit_of_listed(&listed) {
                Fit::Near | Fit::Faint if has_lists_for_balls() => Fit::No,
                fit => fit,
            }
        })
    }

    /// Any list of numbers resembles a flat list of places, so only an exact fit counts.
    fn fit_as_flat_list(&self) -> Fit {
        self.best(&[Tube::bare(*self.node)], |layout| {
            let list = layout.unpacked(*self.node);
            if list.kind() != Kind::List
                || list.child_count() < 4
                || !list.children().all(|child| child.is_scalar())
            {
                return Fit::No;
            }
            let all = layout
                .places(&list, "", MAX_TUBES * MAX_HEIGHT)
                .unwrap_or_default();
            let is_free =
                |place: &Option<std::borrow::Cow<str>>| place.as_deref().is_none_or(looks_blank);
            let counts = all.iter().filter(|place| !is_free(place)).counts();
            let height = self
                .stated
                .capacity
                .map(|height| height as usize)
                .or(counts.into_values().min());
            match height.and_then(|height| layout.chunked(&list, height, self.stated.clone()).ok())
            {
                Some(listed) => match self.fit_of_listed(&listed) {
                    Fit::Valid if self.stated.capacity.is_some() => Fit::Valid,
                    Fit::Valid if all.iter().any(is_free) => Fit::Near,
                    Fit::Valid => Fit::Faint,
                    Fit::Faint if listed.fit() == Fit::Valid => Fit::Faint,
                    Fit::Solved => Fit::Solved,
                    _ => Fit::No,
                },
                None => Fit::No,
            }
        })
    }

    /// The tubes of a level that are in several lists of one shape, as on shelves.
    fn in_several_lists(&self) -> Vec<Shape> {
        let lists = self
            .node
            .children()
            .filter(|member| member.kind() == Kind::List)
            .take(MAX_MEMBERS)
            .collect_vec();
        let ways = lists
            .iter()
            .filter(|_| lists.len() > 1)
            .map(ways_to_tubes)
            .collect_vec();
        let joined = |way: &Path| {
            let alike = lists
                .iter()
                .zip(&ways)
                .filter(|(_, own)| own.contains(way))
                .map(|(list, _)| list)
                .collect_vec();
            let longest = |path: &Path| {
                let lists = self
                    .layout
                    .tubes_at(path, self.node)
                    .into_iter()
                    .flat_map(|tube| tube.balls);
                lists
                    .map(|balls| {
                        self.layout
                            .places(&balls, "", MAX_HEIGHT)
                            .map_or(1, |places| places.len())
                    })
                    .max()
                    .unwrap_or(0)
            };
            let part = |list: &&Node| {
                let path = Path::key(list.key()).then(&way.0);
                // A goal position is not part of the puzzle, and neither is a list that has one
                // empty entry for each tube.
                let is_for_each_tube = way.0.len() == 1
                    && alike
                        .iter()
                        .any(|other| !other.is(list) && other.child_count() == list.child_count());
                let fit = if longest(&path) == 0 {
                    Some(Fit::No).filter(|_| !is_for_each_tube)
                } else {
                    Some(self.fit_of(std::slice::from_ref(&path)))
                };
                Some((
                    path,
                    fit.filter(|&fit| fit != Fit::Faint && fit != Fit::Solved)?,
                ))
            };
            let (paths, fits): (Vec<Path>, Vec<Fit>) = alike
                .iter()
                .filter(|_| alike.len() > 1)
                .filter_map(part)
                .unzip();
            let is_one_puzzle = paths.len() > 1
                && paths
                    .iter()
                    .map(longest)
                    .filter(|&places| places > 0)
                    .all_equal()
                && (!fits.contains(&Fit::Valid)
                    || paths.iter().filter(|path| longest(path) > 0).count() == 1)
                && self.fit_of(&paths) == Fit::Valid;
            is_one_puzzle.then_some(Shape {
                puzzle: Paths(paths),
                fit: Fit::Valid,
            })
        };
        ways.iter()
            .flatten()
            .unique()
            .take(MAX_MEMBERS)
            .filter_map(joined)
            .collect()
    }
}

pub(super) fn shapes(layout: &TubesLayout, node: &Node, keys: Keys) -> Vec<Shape> {
    if node.raw().len() > MAX_BYTES || (!node.is_container() && node.hex_digits().is_none()) {
        return Vec::new();
    }
    let probe = Probe::new(layout, node, keys);
    let in_one_list = |path: Path| Shape {
        fit: probe.fit_of(std::slice::from_ref(&path)),
        puzzle: path.into(),
    };
    let mut shapes = ways_to_tubes(node)
        .into_iter()
        .map(in_one_list)
        .collect_vec();
    if node.kind() == Kind::Map {
        shapes.extend(probe.in_several_lists());
    } else {
        shapes.push(Shape::whole(probe.fit_as_flat_list()));
    }
    shapes
}

/// The path to the tubes of a level that has `tubes` with lists or strings.
pub(super) fn native(layout: &TubesLayout, level: &Node) -> Option<Paths> {
    let list = level
        .get("tubes")
        .filter(|list| list.kind() == Kind::List)?;
    let is_tube = |tube: Node| matches!(tube.kind(), Kind::List | Kind::Text);
    let members = level.children().collect_vec();
    let is_flat = || {
        list.children().all(|tube| tube.is_scalar())
            && Probe::new(layout, &list, Keys::of(&members)).fit_as_flat_list() > Fit::Solved
    };
    let is_native = list.children().next().is_none_or(is_tube)
        && list.children().all(|tube| tube.kind() != Kind::Map)
        && !is_flat();
    is_native.then(|| Path::key("tubes").then(&[Step::Any]).into())
}
