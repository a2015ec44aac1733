//! The first step in finding levels: counting the values at each path, and how well they fit a game.

use puzzlepipe_api::keys::{SOLUTION, is_one_of};
use rustc_hash::FxHashMap;

use super::walk::MAX_AROUND;
use super::{Keys, Layout};
use crate::{Kind, Node, Path, Paths, Step};

/// Limits of the search: its depth, the number of paths, and the values sampled at each path.
const MAX_DEPTH: usize = 8;

const MAX_PATHS: usize = 50_000;

pub(super) const MAX_SAMPLES: usize = 60;

/// A map with more members is a table of levels, whatever their keys are.
const MAX_NAMED_MEMBERS: usize = 200;

/// How well some part of a file fits a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The value is not a puzzle.
    No,
    /// The value is a puzzle that is already solved, such as a goal position.
    Solved,
    /// The value could be a puzzle, but also a list of moves or of screen positions.
    Faint,
    /// The value is clearly a puzzle, but has a mistake or needs an option.
    Near,
    /// The value is a valid puzzle.
    Valid,
}

/// One way in which a node could hold a puzzle.
#[derive(Clone, Debug)]
pub struct Shape {
    /// The path from the node to the puzzle. Several paths join several lists, which the user must
    /// confirm.
    pub puzzle: Paths,
    /// How well the puzzle fits.
    pub fit: Fit,
}

impl Shape {
    /// The node itself is the puzzle.
    pub fn whole(fit: Fit) -> Self {
        Self {
            puzzle: Path::default().into(),
            fit,
        }
    }
}

/// The values at one path.
#[derive(Default)]
pub(super) struct Place {
    pub path: Path,
    children: FxHashMap<Step, usize>,
    pub visits: usize,
    /// Where the first value starts.
    pub offset: usize,
    pub is_text: bool,
    /// The first keys of the first value.
    pub keys: Vec<String>,
    /// For each shape, how many of the sampled values have each [`Fit`].
    pub shapes: Vec<(Paths, [usize; 5])>,
}

impl Place {
    /// How well most of the values fit. Faint and solved values count neither for nor against.
    pub(super) fn fit(&self, [_, solved, faint, near, valid]: [usize; 5]) -> Fit {
        let samples = self.visits.min(MAX_SAMPLES);
        match samples - faint - solved {
            clear if valid > 0 && 2 * valid >= clear => Fit::Valid,
            clear if valid > 0 || (near > 0 && 2 * near >= clear) => Fit::Near,
            _ if solved == samples => Fit::Solved,
            _ if 2 * (faint + solved) >= samples => Fit::Faint,
            _ => Fit::No,
        }
    }
}

pub(super) struct Search<'a, L> {
    pub layout: &'a L,
    pub places: Vec<Place>,
    pub around: Vec<Node<'a>>,
}

impl<'a, L: Layout> Search<'a, L> {
    fn child(&mut self, parent: usize, step: Step, node: &Node) -> Option<usize> {
        let key = match &step {
            Step::Key(key) => Step::Key(key.to_lowercase()),
            step => step.clone(),
        };
        if let Some(&known) = self.places[parent].children.get(&key) {
            return Some(known);
        }
        let new = Some(self.places.len()).filter(|&new| new < MAX_PATHS)?;
        self.places[parent].children.insert(key, new);
        self.places.push(Place {
            path: self.places[parent].path.then(&[step]),
            offset: node.span().range().start,
            is_text: node.kind() == Kind::Text,
            keys: node
                .children()
                .take(if node.kind() == Kind::Map {
                    MAX_AROUND
                } else {
                    0
                })
                .map(|member| member.key().into())
                .collect(),
            ..Place::default()
        });
        Some(new)
    }

    fn sample(&mut self, node: &Node, at: usize) {
        let shapes = match self.layout.puzzle() {
            Some(puzzle) => Vec::from_iter(puzzle.first(node).map(|_| Shape {
                puzzle: puzzle.clone(),
                fit: Fit::Valid,
            })),
            None => self.layout.shapes(
                node,
                Keys {
                    own: &[],
                    around: &self.around,
                },
            ),
        };
        let known = &mut self.places[at].shapes;
        for shape in shapes {
            let place = known
                .iter()
                .position(|(puzzle, _)| *puzzle == shape.puzzle)
                .unwrap_or(known.len());
            known.extend((place == known.len()).then_some((shape.puzzle, [0; 5])));
            known[place].1[shape.fit as usize] += 1;
        }
    }

    /// Records `node` and its descendants. Every map is visited, so that no group of levels is
    /// missed, but only the first values at each path are sampled.
    pub(super) fn visit(&mut self, node: Node<'a>, at: usize) {
        self.places[at].visits += 1;
        let is_sampled = self.places[at].visits <= MAX_SAMPLES;
        let outer = self.around.len();
        if node.kind() == Kind::Map {
            self.around.extend(
                node.children()
                    .filter(Node::is_scalar)
                    .take(MAX_AROUND - outer),
            );
        }
        let is_field = is_one_of(&node.key(), SOLUTION)
            || (node.is_scalar() && is_one_of(&node.key(), &["title", "name"]));
        if is_sampled && !is_field {
            self.sample(&node, at);
        }
        let is_named =
            |member: &Node| member.is_container() && !Step::to_key(&member.key()).is_wildcard();
        let is_list = node.kind() == Kind::List
            || (node.child_count() > MAX_NAMED_MEMBERS
                && node.children().filter(is_named).count() > MAX_NAMED_MEMBERS);
        let is_deep = self.places[at].path.0.len() == MAX_DEPTH;
        for child in node
            .children()
            .take_while(|_| !is_deep && !node.document.is_interrupted())
        {
            if child.is_scalar() && child.kind() != Kind::Text && child.hex_digits().is_none() {
                continue;
            }
            let step = if is_list {
                Step::Any
            } else {
                Step::to_key(&child.key())
            };
            match self.child(at, step, &child) {
                Some(place)
                    if self.places[place].visits < MAX_SAMPLES || child.raw().contains(':') =>
                {
                    self.visit(child, place)
                }
                Some(place) => self.places[place].visits += 1,
                None => {}
            }
        }
        self.around.truncate(outer);
    }
}
