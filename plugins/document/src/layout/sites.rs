//! Finding where a document has its levels.
//!
//! Values that are reached by the same path, with `[*]` for any element, are counted together. Each path
//! whose values have the shape of puzzles is a holder. The holders then give the paths to the levels.

use itertools::Itertools;

use super::Layout;
use super::places::{Fit, MAX_SAMPLES, Place, Search};
use crate::{Document, Kind, Path, Paths, Step, Syntax};

/// Holders are compared in pairs, so their number is limited.
const MAX_HOLDERS: usize = 2000;

/// Where a document may have its levels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Site {
    /// The paths from the document to the levels.
    pub levels: Paths,
    /// The paths from a level to its puzzle.
    pub puzzle: Paths,
    pub(super) fit: Fit,
    pub(super) is_native: bool,
    pub(super) needs_confirmation: bool,
}

impl Site {
    fn new(levels: Paths, puzzle: Paths) -> Self {
        Self {
            levels,
            puzzle,
            fit: Fit::Valid,
            is_native: false,
            needs_confirmation: false,
        }
    }

    /// Whether the whole file is one list. Such a file is taken as a puzzle even if it fits only
    /// faintly.
    pub(super) fn is_whole_file(&self) -> bool {
        self.levels == Path::default().into() && self.puzzle == Path(vec![Step::Any]).into()
    }
}

/// A path whose values hold puzzles in one shape.
#[derive(Clone)]
struct Holder<'p> {
    place: &'p Place,
    shape: &'p Paths,
    fit: Fit,
    /// How many steps of the holder's path lead to the level.
    level_steps: usize,
}

fn are_nested(one: &[Step], other: &[Step]) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

impl Holder<'_> {
    fn path(&self) -> &[Step] {
        &self.place.path.0
    }

    fn level(&self) -> &[Step] {
        &self.path()[..self.level_steps]
    }

    pub(super) fn puzzle(&self) -> Vec<Path> {
        let to_holder = Path(self.path()[self.level_steps..].to_vec());
        self.shape
            .0
            .iter()
            .map(|path| to_holder.then(&path.0))
            .collect()
    }

    fn is_listed(&self) -> bool {
        self.level().iter().any(Step::is_wildcard)
    }

    /// Whether the values of `inner` are within the puzzles of this holder.
    pub(super) fn contains(&self, inner: &Self) -> bool {
        let rest = inner
            .path()
            .strip_prefix(self.path())
            .and_then(<[Step]>::first);
        rest.is_some_and(|step| {
            self.shape
                .0
                .iter()
                .any(|path| path.0.first().is_none_or(|first| first == step))
        })
    }

    /// Whether `inner` is a member of an object that this holder reads as a piece of its puzzle. If
    /// `inner` is a puzzle, those objects are really levels.
    fn has_beside_pieces(&self, inner: &Self) -> bool {
        let rest = inner.path().strip_prefix(self.path()).unwrap_or_default();
        let is_on_the_way = |path: &Path| {
            are_nested(&path.0, rest) && rest.iter().skip(path.0.len()).all(Step::is_wildcard)
        };
        self.contains(inner) && !self.shape.0.iter().any(is_on_the_way)
    }

    /// Whether both holders have the same last key and the same shape, as `easy.jars` and
    /// `hard.jars` have.
    fn is_namesake(&self, other: &Self) -> bool {
        matches!(self.path().last(), Some(Step::Key(_)))
            && self.path().last() == other.path().last()
            && self.shape == other.shape
    }

    /// How many steps lead to the level. A level starts where the paths of same-named holders
    /// differ, or else at the last wildcard, or else at the map that holds the puzzle.
    fn steps_to_level(&self, all: &[Self]) -> usize {
        let path = self.path();
        let keys = path
            .iter()
            .rev()
            .take_while(|step| !step.is_wildcard())
            .count();
        let shared = |other: &Self| {
            path.iter()
                .rev()
                .zip(other.path().iter().rev())
                .take_while(|(own, other)| own == other)
                .count()
        };
        let namesakes = all
            .iter()
            .filter(|other| other.path() != path && self.is_namesake(other));
        let is_member = !matches!(
            self.shape.0[0].0[..],
            [Step::Key(_) | Step::Numbered(_), ..]
        );
        let steps_within = match namesakes.map(shared).min() {
            Some(shared) => shared.min(keys),
            None if keys < path.len() => keys,
            None => keys.min(usize::from(is_member)),
        };
        path.len() - steps_within
    }
}

/// The holders of one document.
struct Holders<'p> {
    places: &'p [Place],
    kept: Vec<Holder<'p>>,
}

impl<'p> Holders<'p> {
    fn retain(&mut self, is_kept: impl Fn(&Holder<'p>, &[Holder<'p>]) -> bool) {
        self.kept = self
            .kept
            .iter()
            .filter(|holder| is_kept(holder, &self.kept))
            .cloned()
            .collect();
    }

    /// The holders that fit. If one is within another, the one that fits better is kept, or else the outer.
    fn find(places: &'p [Place]) -> Self {
        let of_place = |place: &'p Place| {
            place.shapes.iter().map(move |(shape, fits)| Holder {
                place,
                shape,
                fit: place.fit(*fits),
                level_steps: 0,
            })
        };
        let min = places
            .iter()
            .flat_map(of_place)
            .map(|holder| holder.fit)
            .fold(Fit::Solved, Fit::max)
            .min(Fit::Near);
        let fitting = places
            .iter()
            .flat_map(of_place)
            .filter(|holder| holder.fit >= min);
        let mut holders = Self {
            places,
            kept: fitting.take(MAX_HOLDERS).collect(),
        };
        holders.retain(|holder, all| {
            let is_inner = |other: &Holder| {
                (other.fit > holder.fit && holder.contains(other))
                    || (other.fit == holder.fit && holder.has_beside_pieces(other))
            };
            let is_outer = |other: &Holder| {
                other.fit >= holder.fit
                    && other.contains(holder)
                    && !(other.fit == holder.fit && other.has_beside_pieces(holder))
            };
            !all.iter().any(|other| {
                is_inner(other)
                    || is_outer(other)
                    || (other.fit > holder.fit && other.path() == holder.path())
            })
        });
        holders
    }

    fn place_at(&self, path: &[Step]) -> Option<&'p Place> {
        self.places.iter().find(|place| place.path.0 == path)
    }

    /// Whether both holders claim the same levels. They don't if some levels use one key and the
    /// rest use another.
    fn compete(&self, one: &Holder, other: &Holder) -> bool {
        let take_turns = || {
            one.level() == other.level()
                && self
                    .place_at(one.level())
                    .is_some_and(|level| one.place.visits + other.place.visits <= level.visits)
        };
        (one.path(), one.shape) != (other.path(), other.shape)
            && are_nested(one.level(), other.level())
            && !take_turns()
    }

    /// Decides for each holder where its level starts. `outermost` steps are outside any level.
    fn assign_levels(&mut self, outermost: usize) {
        // A same-named value that fits less well is a level too, so that its error is reported.
        let mut all = self.kept.clone();
        for place in self
            .places
            .iter()
            .filter(|place| self.kept.iter().all(|holder| holder.path() != place.path.0))
        {
            let as_namesake = |holder: &Holder<'p>| {
                let own = place.shapes.iter().find(|(shape, _)| shape == holder.shape);
                let is_broken = own
                    .map_or(place.shapes.is_empty() && !place.is_text, |(_, fits)| {
                        place.fit(*fits) != Fit::Solved
                    });
                Some(Holder {
                    place,
                    fit: Fit::No,
                    ..holder.clone()
                })
                .filter(|broken| is_broken && holder.is_namesake(broken))
            };
            all.extend(
                self.kept
                    .iter()
                    .find_map(as_namesake)
                    .filter(|_| all.len() < 2 * MAX_HOLDERS),
            );
        }
        let placed = |holder: &Holder<'p>| Holder {
            level_steps: holder
                .steps_to_level(&all)
                .max(outermost.min(holder.path().len())),
            ..holder.clone()
        };
        let all: Vec<Holder> = all.iter().map(placed).collect();

        // Puzzles side by side in one map are levels by themselves, named by their keys.
        let bare = |holder: &Holder<'p>| {
            let is_beside = |other: &Holder| {
                other.fit > Fit::No
                    && other.path() != holder.path()
                    && self.compete(holder, other)
                    && (holder.fit == Fit::Valid || !other.is_listed())
            };
            let is_bare = holder.fit > Fit::No && !holder.is_listed() && all.iter().any(is_beside);
            Holder {
                level_steps: if is_bare {
                    holder.path().len()
                } else {
                    holder.level_steps
                },
                ..holder.clone()
            }
        };
        self.kept = all.iter().map(bare).collect();
    }

    /// Drops each holder whose levels a better holder claims, and each invalid holder that is
    /// unlike the valid ones.
    fn drop_weaker(&mut self) {
        let best = self.kept.iter().map(|holder| holder.fit).max();
        let is_kept = |holder: &&Holder| {
            let is_like_best = |other: &Holder| {
                Some(other.fit) == best
                    && (other.puzzle() == holder.puzzle() || other.level() == holder.level())
            };
            self.kept.iter().any(is_like_best)
                && !self
                    .kept
                    .iter()
                    .any(|other| other.fit > holder.fit && self.compete(holder, other))
        };
        self.kept = self.kept.iter().filter(is_kept).cloned().collect();
    }

    /// The paths to the siblings of named levels that share a key with those levels.
    fn siblings(&self, levels: &[Path]) -> Vec<Path> {
        let named = levels
            .iter()
            .filter(|level| matches!(level.0.last(), Some(Step::Key(_))));
        let groups = named.into_group_map_by(|level| &level.0[..level.0.len() - 1]);
        let is_sibling = |place: &&Place| {
            let group = place
                .path
                .0
                .split_last()
                .and_then(|(_, parent)| groups.get(parent))
                .filter(|group| group.len() > 1);
            let level = group.and_then(|group| self.place_at(&group[0].0));
            let shares_key = |level: &Place| place.keys.iter().any(|key| level.keys.contains(key));
            level.is_some_and(shares_key)
                && levels
                    .iter()
                    .all(|level| !are_nested(&level.0, &place.path.0))
        };
        self.places
            .iter()
            .filter(is_sibling)
            .map(|place| place.path.clone())
            .collect()
    }

    fn site(&self, mut holders: Vec<&Holder>, document: &Document) -> Site {
        holders.sort_by_key(|holder| holder.place.offset);
        let mut levels: Vec<Path> = holders
            .iter()
            .map(|holder| Path(holder.level().to_vec()))
            .unique()
            .collect();
        if !document.is_code() {
            levels.extend(self.siblings(&levels));
        }
        Site {
            fit: holders
                .iter()
                .map(|holder| holder.fit)
                .max()
                .unwrap_or(Fit::No),
            needs_confirmation: holders.iter().any(|holder| holder.shape.0.len() > 1),
            ..Site::new(
                generalised(Paths(levels), document),
                Paths(
                    holders
                        .iter()
                        .flat_map(|holder| holder.puzzle())
                        .unique()
                        .collect(),
                ),
            )
        }
    }

    /// One site, or one for each kind of holder among those that compete.
    fn sites(&self, document: &Document) -> Vec<Site> {
        let (rivals, sure): (Vec<&Holder>, Vec<&Holder>) = self
            .kept
            .iter()
            .partition(|holder| self.kept.iter().any(|other| self.compete(holder, other)));
        if rivals.is_empty() {
            return Vec::from_iter((!sure.is_empty()).then(|| self.site(sure, document)));
        }
        let kind = |holder: &Holder| (holder.puzzle(), holder.level_steps);
        let with_kind = |wanted| {
            rivals
                .iter()
                .filter(|rival| kind(rival) == wanted)
                .chain(&sure)
                .copied()
                .collect()
        };
        rivals
            .iter()
            .map(|rival| kind(rival))
            .unique()
            .take(8)
            .map(|wanted| self.site(with_kind(wanted), document))
            .collect()
    }
}

/// Replaces paths that differ in one key with a single path that has a `*`, if that matches nothing
/// more. The layout then also covers groups that are added later.
fn generalised(paths: Paths, document: &Document) -> Paths {
    let [first, _, ..] = &paths.0[..] else {
        return paths;
    };
    let step = |(at, step): (usize, &Step)| {
        if paths.0.iter().all(|path| path.0.get(at) == Some(step)) {
            step.clone()
        } else {
            Step::Any
        }
    };
    let general = Paths::from(Path(first.0.iter().enumerate().map(step).collect()));
    let matches = |paths: &Paths| {
        document
            .values()
            .flat_map(|value| paths.select(&value, usize::MAX))
            .map(|node| node.span())
            .collect_vec()
    };
    let names_variables = document.is_code() && general.0[0].0.first() == Some(&Step::Any);
    if !names_variables && matches(&general) == matches(&paths) {
        general
    } else {
        paths
    }
}

/// The site of a native file: JSON that is a level, a list of levels, or a level on each line.
pub(super) fn native(layout: &impl Layout, document: &Document) -> Option<Site> {
    let first = document
        .values()
        .next()
        .filter(|_| document.syntax() == Syntax::Json)?;
    let levels = Path(Vec::from_iter(
        (first.kind() == Kind::List).then_some(Step::Any),
    ));
    let sample = document
        .values()
        .flat_map(|value| levels.select(&value, MAX_SAMPLES))
        .take(MAX_SAMPLES)
        .collect_vec();
    let puzzles = sample
        .iter()
        .filter_map(|level| layout.native_puzzle(level))
        .collect_vec();
    let readable = sample
        .iter()
        .filter(|level| level.kind() != Kind::Unread)
        .count();
    let starts_native = layout.native_puzzle(sample.first()?).is_some();
    let puzzle = puzzles
        .first()
        .filter(|_| starts_native || 2 * puzzles.len() >= readable)?;
    Some(Site {
        is_native: true,
        ..Site::new(levels.into(), puzzle.clone())
    })
}

/// The places where `document` may have its levels. Paths that `layout` has already are kept.
pub(super) fn search(layout: &impl Layout, document: &Document) -> Vec<Site> {
    let given = layout.paths().levels.as_ref();
    if let Some((levels, puzzle)) = given.zip(layout.puzzle()) {
        return vec![Site::new(levels.clone(), puzzle.clone())];
    }
    let mut search = Search {
        layout,
        places: vec![Place::default()],
        around: Vec::new(),
    };
    for value in document.values() {
        let starts = given.map_or(vec![value], |levels| levels.select(&value, MAX_SAMPLES));
        starts.into_iter().for_each(|start| search.visit(start, 0));
    }
    let mut holders = Holders::find(&search.places);
    if let Some(puzzle) = layout.puzzle() {
        holders
            .kept
            .iter_mut()
            .for_each(|holder| holder.level_steps = holder.path().len());
        holders.retain(|holder, all| {
            all.iter().all(|other| {
                other.path() == holder.path() || !holder.path().starts_with(other.path())
            })
        });
        let levels = holders
            .sites(document)
            .pop()
            .map_or(Path::default().into(), |site| site.levels);
        return vec![Site::new(levels, puzzle.clone())];
    }
    if given.is_none() {
        // A variable's name is not a key of a level.
        holders.assign_levels(usize::from(document.is_code()));
    }
    holders.drop_weaker();
    let with_given = |site: Site| Site {
        levels: given.cloned().unwrap_or(site.levels),
        ..site
    };
    holders
        .sites(document)
        .into_iter()
        .map(with_given)
        .collect()
}
