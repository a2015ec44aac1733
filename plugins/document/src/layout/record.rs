//! A level's members, matched to the fields of the model.

use std::sync::Arc;

use puzzlepipe_api::keys::{self, KeyNames};
use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Field, Level, codes};

use super::Layout;
use crate::errors::duplicate_key;
use crate::path::advance;
use crate::{Kind, Node, Paths, Step};

/// The members of a level and of the maps around it. Keys with a default meaning are looked up
/// here.
#[derive(Clone, Copy, Default)]
pub struct Keys<'a> {
    pub(super) own: &'a [Node<'a>],
    /// The scalars in the maps around the level, outermost first.
    pub(super) around: &'a [Node<'a>],
}

impl<'a> Keys<'a> {
    /// The keys of a level that is not inside any map.
    pub fn of(members: &'a [Node<'a>]) -> Self {
        Self {
            own: members,
            around: &[],
        }
    }

    /// All the members, starting with those of the level itself.
    pub fn nearest_first(self) -> impl Iterator<Item = &'a Node<'a>> {
        self.own.iter().chain(self.around.iter().rev())
    }
}

/// One level of a document, split into the fields of the model and its other members.
#[non_exhaustive]
pub struct Record<'a> {
    /// The whole level.
    pub node: Node<'a>,
    /// The level's title.
    pub title: Option<Node<'a>>,
    /// The level's par.
    pub par: Option<Node<'a>>,
    /// The level's stored solution.
    pub solution: Option<Node<'a>>,
    /// All members except the title, par, solution and puzzle. If the puzzle is nested, the members
    /// beside it are included.
    pub others: Vec<Node<'a>>,
    around: &'a [Node<'a>],
}

fn beside_puzzle<'a>(
    map: &Node<'a>,
    puzzle: &[&[Step]],
    others: &mut Vec<Node<'a>>,
) -> Result<(), Diagnostic> {
    let leads_on = |path: &&[Step]| matches!(path, [Step::Key(_) | Step::Numbered(_), ..]);
    let is_one_of_several = puzzle
        .iter()
        .any(|path| path.first().is_some_and(Step::is_wildcard));
    for member in map.members("a level")? {
        let left = advance(puzzle, 0, &member);
        if left.is_empty() {
            others.push(member);
        } else if member.kind() == Kind::Map && left.iter().all(leads_on) && !is_one_of_several {
            beside_puzzle(&member, &left, others)?;
        }
    }
    Ok(())
}

impl<'a> Record<'a> {
    pub(super) fn new<L: Layout>(
        layout: &L,
        node: Node<'a>,
        around: &'a [Node<'a>],
    ) -> Result<Self, Diagnostic> {
        node.check()?;
        let mut record = Self {
            node,
            title: None,
            par: None,
            solution: None,
            others: Vec::new(),
            around,
        };
        if node.kind() == Kind::Map {
            let puzzle = layout.puzzle().map(Paths::steps).unwrap_or_default();
            beside_puzzle(&node, &puzzle, &mut record.others)?;
        }
        let paths = layout.paths();
        let titles = &["title", "name", "mName"][..if paths.is_native && !L::NAME_IS_TITLE {
            1
        } else {
            3
        }];
        record.title = record.take(&paths.title, titles, Node::is_scalar)?;
        record.par = record.take(&paths.par, keys::PAR, |par| {
            par.as_number().is_some() || par.kind() == Kind::Null
        })?;
        record.solution = record.take(&paths.solution, &["solution"], |_| true)?;
        Ok(record)
    }

    /// Removes the member at `paths` from the other members, and returns it. Without paths, looks
    /// for the first of `names`, and then for a later name whose value `fits`.
    fn take(
        &mut self,
        paths: &Option<Paths>,
        names: &[&str],
        fits: fn(&Node<'a>) -> bool,
    ) -> Result<Option<Node<'a>>, Diagnostic> {
        let has_name = |member: &Node, name: &str| keys::is_one_of(&member.key(), &[name]);
        let by_name = |(place, name): (usize, &&str)| {
            self.others
                .iter()
                .find(|member| has_name(member, name) && (place == 0 || fits(member)))
                .copied()
        };
        let found = match paths {
            Some(paths) => paths.first(&self.node),
            None => names.iter().enumerate().find_map(by_name),
        };
        let Some(found) = found else { return Ok(None) };
        self.others.retain(|member| !member.is(&found));
        match self
            .others
            .iter()
            .find(|member| paths.is_none() && member.has_key(&found.key()))
        {
            Some(twin) => Err(duplicate_key(&twin.key()).at(twin.span())),
            None => Ok(Some(found)),
        }
    }

    /// The other members of the level, and the scalars in the maps around it.
    pub fn keys(&self) -> Keys<'_> {
        Keys {
            own: &self.others,
            around: self.around,
        }
    }

    /// The first match of `paths`, or an error that says that the level has no `what`.
    pub fn require(&self, paths: Option<&Paths>, what: &str) -> Result<Node<'a>, Diagnostic> {
        paths
            .and_then(|paths| paths.first(&self.node))
            .ok_or_else(|| {
                let path = paths.map(Paths::to_string).unwrap_or_default();
                self.node
                    .error(format!("the level has no {what} at {}", quoted(&path)))
            })
    }

    pub(super) fn field(&self, field: Field) -> Option<&Node<'a>> {
        match field {
            Field::Title => self.title.as_ref(),
            Field::Par => self.par.as_ref(),
            Field::Solution => self.solution.as_ref(),
            _ => None,
        }
    }

    fn key_names(&self, layout: &impl Layout) -> Result<Option<Arc<KeyNames>>, Diagnostic> {
        let name = |member: Option<Node<'_>>, usual: &str| {
            member
                .map(|member| member.key())
                .filter(|key| key != usual)
                .map(Box::from)
        };
        let is_limit = |member: &&Node| {
            keys::is_one_of(&member.key(), keys::LIMIT) && member.as_number().is_some()
        };
        let mut names = KeyNames::default();
        names.title = name(self.title, "title");
        names.par = name(self.par, "par");
        names.solution = name(self.solution, "solution");
        names.limit = match &layout.paths().limit {
            Some(paths) => Some(match paths.first(&self.node) {
                Some(limit) => (limit.key().into(), limit.number("limit")?.unwrap_or(0)),
                None => Default::default(),
            }),
            None if self.others.iter().any(|member| is_limit(&member)) => None,
            None => self
                .around
                .iter()
                .rfind(is_limit)
                .and_then(|limit| Some((limit.key().into(), limit.as_number()?))),
        };
        Ok((names != KeyNames::default()).then(|| Arc::new(names)))
    }

    /// Reads every field and the puzzle into `level`.
    pub(super) fn read(&self, layout: &impl Layout, level: &mut Level) -> Result<(), Diagnostic> {
        let mut keys = rustc_hash::FxHashSet::default();
        let distinct = self
            .others
            .iter()
            .filter(|member| self.others.len() == 1 || keys.insert(member.key()));
        level.extra = distinct
            .map(|member| member.to_extra(member.key()))
            .collect();
        level.key_names = self.key_names(layout)?;
        if let Some(title) = &self.title {
            level.spans.title = Some(title.inner_span());
            level.title = title.string("a title")?.filter(|title| !title.is_empty());
        }
        if let Some(par) = &self.par {
            level.spans.par = Some(par.inner_span());
            // Under a key such as `minMoves`, games write 0 for "not known yet".
            level.par = par
                .number("par")?
                .filter(|&par| par > 0 || !level.par_is_shortest());
        }
        if let Some(solution) = &self.solution {
            level.spans.solution = Some(solution.inner_span());
            match layout.read_solution(solution) {
                Some(moves) => level.solution = Some(moves).filter(|moves| !moves.is_empty()),
                None if solution.kind() == Kind::Null => {}
                None => {
                    let message = "the solution is not a list of moves, so it is kept as `other_solution` and not checked";
                    level
                        .diagnostics
                        .push(codes::ASSUMED.says(message).at(solution.span()));
                    level.extra.push(solution.to_extra("other_solution"));
                }
            }
        }
        layout.read(self, level)
    }
}
