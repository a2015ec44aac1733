//! The ways in which a node of a document could hold tubes.

use puzzlepipe_api::text::has_word;
use puzzlepipe_ballsort::{MAX_HEIGHT, MAX_TUBES};

use super::tubes::{Tube, chunked, is_amount, is_channels, listed, places, tubes_at};
use crate::ballsort::listed::{Listed, looks_blank};
use crate::ballsort::moves;
use crate::ballsort::stated::{Stated, TUBE_WORDS};
use crate::document::{Kind, Node};
use crate::fit::Fit;
use crate::layout::{Path, Shape, Shapes, Step};

/// No puzzle within the limits is longer.
const MAX_BYTES: usize = 1 << 20;
/// Of the members of a tube or of a ball, this many are tried, and this deep.
const MAX_MEMBERS: usize = 12;
const MAX_STEPS: usize = 2;

pub(super) struct TubeShapes;

/// The paths from `node` to itself and to the members below it that are `is_wanted`.
fn paths_to(node: &Node, is_wanted: &impl Fn(&Node) -> bool, steps: usize) -> Vec<Path> {
    if node.kind != Kind::Map || is_channels(node) {
        return Vec::from_iter(is_wanted(node).then(Path::default));
    }
    let below = |member: Node| {
        let key = Path(vec![Step::Key(member.key().into())]);
        paths_to(&member, is_wanted, steps - 1)
            .into_iter()
            .map(move |path| key.then(&path.0))
    };
    node.children()
        .take(if steps == 0 { 0 } else { MAX_MEMBERS })
        .flat_map(below)
        .collect()
}

fn distinct<T: PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in all {
        if distinct.len() < MAX_MEMBERS && !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}

/// The paths from `node` to each of its tubes that are worth trying.
fn ways_to_tubes(node: &Node) -> Vec<Path> {
    let children = || node.children().take(MAX_TUBES + 1);
    let steps = match node.kind {
        Kind::List => vec![Step::Any],
        _ => distinct(
            children()
                .map(|member| Step::to_key(&member.key()))
                .filter(Step::is_wildcard),
        ),
    };
    let may_be_balls = |node: &Node| matches!(node.kind, Kind::List | Kind::Text | Kind::Null);
    let with_step = |step: Step| {
        let to_tubes = Path(vec![step]);
        let tubes = to_tubes.select(node, MAX_TUBES + 1);
        let has_objects = tubes.iter().any(|tube| tube.kind == Kind::Map);
        let to_balls = tubes
            .iter()
            .flat_map(|tube| paths_to(tube, &may_be_balls, MAX_STEPS));
        let to_balls = distinct(to_balls.filter(|path| path.0.is_empty() != has_objects));
        to_balls.into_iter().map(move |path| to_tubes.then(&path.0))
    };
    steps.into_iter().flat_map(with_step).collect()
}

/// The paths from a ball to its colour that are worth trying.
fn ways_to_colours(tubes: &[Tube]) -> Vec<Path> {
    let mut balls = tubes
        .iter()
        .flat_map(|tube| &tube.balls)
        .flat_map(Node::children);
    let ways = balls.find(|ball| ball.kind == Kind::Map).map(|ball| {
        paths_to(
            &ball,
            &|node| is_channels(node) || node.as_text().is_some() && !is_amount(node),
            MAX_STEPS + 1,
        )
    });
    ways.filter(|ways| ways.len() > 1)
        .unwrap_or(vec![Path::default()])
}

fn fit_of(tubes: &[Tube], colour: &Path) -> Fit {
    let Ok(listed) = listed(tubes, colour, Stated::default()) else {
        return Fit::No;
    };
    // `["ab", "ba", ""]` is a puzzle, and no tube with the balls `ab` and `ba`.
    let is_puzzle = |tube: &Tube| {
        let inner = tube
            .balls
            .iter()
            .flat_map(Node::children)
            .filter(|ball| ball.kind == Kind::Text);
        let inner: Result<Vec<_>, _> = inner
            .take(MAX_TUBES)
            .map(|ball| places(&ball, colour, MAX_HEIGHT + 1))
            .collect();
        inner.is_ok_and(|inner| Listed::new(inner, Stated::default()).fit() == Fit::Valid)
    };
    let is_move = |tube: &Tube| {
        let ends = moves::ends(&tube.node).filter(|_| tube.node.children().count() == 2);
        ends.is_some_and(|[from, to]| from.raw() != to.raw())
    };
    // Any tube of three or four numbers looks like a colour.
    let has_channel_lists = tubes
        .iter()
        .flat_map(|tube| &tube.balls)
        .flat_map(Node::children)
        .any(|ball| ball.kind == Kind::List);
    match listed.fit() {
        Fit::No => Fit::No,
        fit if has_channel_lists && fit != Fit::Valid => Fit::No,
        _ if tubes.iter().all(is_puzzle) => Fit::No,
        _ if tubes.iter().all(is_move) => Fit::Faint,
        fit => fit,
    }
}

/// Any list of numbers comes near a flat list, so it fits wholly or not at all.
fn fit_as_flat_list(node: &Node) -> Fit {
    let is_flat = node.kind == Kind::List && node.children().all(|child| child.is_scalar());
    let all = is_flat
        .then(|| places(node, &Path::default(), MAX_TUBES * MAX_HEIGHT).ok())
        .flatten()
        .unwrap_or_default();
    let first = all.iter().flatten().find(|name| !looks_blank(name));
    let height = all
        .iter()
        .flatten()
        .filter(|name| Some(*name) == first)
        .count();
    // Any row of a Vexed board might pass for tubes of two.
    let is_valid = height >= 3
        && chunked(node, height, Stated::default()).is_ok_and(|listed| listed.fit() == Fit::Valid);
    if is_valid { Fit::Valid } else { Fit::No }
}

fn in_one_list(node: &Node) -> Vec<Shape> {
    let shapes = |path: Path| {
        let tubes = tubes_at(&path, node);
        let colours = ways_to_colours(&tubes).into_iter();
        colours.map(move |colour| Shape {
            fit: fit_of(&tubes, &colour),
            colour,
            ..Shape::new(path.clone(), Fit::No)
        })
    };
    ways_to_tubes(node).into_iter().flat_map(shapes).collect()
}

/// The tubes of a level that stand in several lists of one shape, as on shelves.
fn in_several_lists(map: &Node) -> Vec<Shape> {
    let lists: Vec<Node> = map
        .children()
        .filter(|member| member.kind == Kind::List)
        .take(MAX_MEMBERS)
        .collect();
    let ways: Vec<Vec<Path>> = lists
        .iter()
        .filter(|_| lists.len() > 1)
        .map(ways_to_tubes)
        .collect();
    let joined = |way: &Path| {
        let mut parts = Vec::new();
        let mut tubes = Vec::new();
        let mut fits = Vec::new();
        for (list, _) in lists.iter().zip(&ways).filter(|(_, own)| own.contains(way)) {
            let own = tubes_at(way, list);
            let is_empty = own.iter().flat_map(|tube| &tube.balls).all(|balls| {
                places(balls, &Path::default(), 1).is_ok_and(|places| places.is_empty())
            });
            // Empty lists are as likely to be flags for each tube, unless their key or their shape tells.
            if !is_empty
                || way.0.len() > 1
                || has_word(&list.key(), &TUBE_WORDS)
                || has_word(&list.key(), &["empty", "row"])
            {
                parts.push(Path(vec![Step::Key(list.key().into())]).then(&way.0));
                fits.push(fit_of(&own, &Path::default()));
                tubes.extend(own);
            }
        }
        let fit = fit_of(&tubes, &Path::default());
        let whole_parts = fits
            .iter()
            .filter(|&&own| own == Fit::Valid || own >= fit)
            .count();
        // Lists that are each a puzzle or a goal are no parts of one.
        let is_one_puzzle = parts.len() > 1
            && (whole_parts == 0
                || fit == Fit::Valid && fits.iter().filter(|&&own| own > Fit::No).count() == 1);
        is_one_puzzle.then(|| Shape {
            parts,
            ..Shape::new(Path::default(), fit)
        })
    };
    distinct(ways.iter().flatten())
        .into_iter()
        .filter_map(joined)
        .collect()
}

impl Shapes for TubeShapes {
    const KEY: &'static str = "tubes";
    const ABOUT: &'static str = "From a level, each match is a tube.";
    const OWN_PATH: &'static str = "$.tubes[*]";

    fn is_named(&self, member: &Node) -> bool {
        let is_numbered = || {
            member
                .children()
                .next()
                .is_some_and(|first| Step::to_key(&first.key()).is_wildcard())
        };
        (member.has_key("tubes") || member.has_key("bottles"))
            && (member.kind == Kind::List || is_numbered())
    }

    fn shapes(&self, node: &Node) -> Vec<Shape> {
        let mut shapes = Vec::new();
        if node.is_container() && node.raw().len() < MAX_BYTES {
            shapes = in_one_list(node);
            if node.kind == Kind::Map {
                shapes.extend(in_several_lists(node));
            }
            if fit_as_flat_list(node) == Fit::Valid {
                shapes.push(Shape {
                    is_flat: true,
                    ..Shape::new(Path::default(), Fit::Valid)
                });
            }
        }
        if shapes.is_empty() && self.is_named(node) {
            shapes.push(Shape::new(Path(vec![Step::Any]), Fit::No));
        }
        shapes
    }
}
