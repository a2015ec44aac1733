//! Reads a game's own rules from a document: under the key `rules`, or at the paths in a layout.

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Extra, codes};
use puzzlepipe_ballsort::{MAX_HEIGHT, MAX_TUBES, Rules};
use puzzlepipe_document::layout::first_records;
use puzzlepipe_document::{Document, Kind, Node, Path, Paths, Record, Setting, Step};
use serde_json::Value;

use super::tubes::{Tube, hex_list};
use crate::ballsort::layout::TubesLayout;
use crate::ballsort::listed::is_blank;

/// The name of a rule, both under `rules` and in a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Covered,
    Bought,
    OpensAfter,
    Only,
    WholeRun,
}

impl Key {
    const ALL: [Self; 5] = [
        Self::Covered,
        Self::Bought,
        Self::OpensAfter,
        Self::Only,
        Self::WholeRun,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Covered => "covered",
            Self::Bought => "bought",
            Self::OpensAfter => "opens-after",
            Self::Only => "only",
            Self::WholeRun => "whole-run",
        }
    }
}

/// Whether a member is `rules` in the native form. Any other `rules` is kept as plain data.
pub(super) fn is_own_member(member: &Node) -> bool {
    let is_known = |inner: Node| Key::ALL.iter().any(|key| inner.has_key(key.name()));
    member.has_key("rules") && member.kind() == Kind::Map && member.children().all(is_known)
}

/// The count that `node` gives for a rule. `false`, `null` and a negative number all count as 0.
fn count_in(node: &Node, key: Key) -> Result<usize, Diagnostic> {
    match node.as_bool() {
        Some(true) if key == Key::Covered => Ok(MAX_HEIGHT),
        Some(is_on) => Ok(is_on.into()),
        None if node.kind() == Kind::Number && node.raw().starts_with('-') => Ok(0),
        None => Ok(node
            .number(&format!("value of `{}`", key.name()))?
            .unwrap_or(0) as usize),
    }
}

/// How many of the balls of a tube are marked as covered.
fn covered_balls(marks: &[Option<Node>], tube: &Node) -> Result<usize, Diagnostic> {
    let is_marked = |mark: &Option<Node>| {
        mark.as_ref()
            .map_or(Ok(false), |mark| Ok(count_in(mark, Key::Covered)? > 0))
    };
    let marked: Vec<bool> = marks
        .iter()
        .map(is_marked)
        .collect::<Result<_, Diagnostic>>()?;
    if !marked.is_sorted() && !marked.iter().rev().is_sorted() {
        return Err(tube.error("a ball that shows lies between covered ones, or a covered one between two that show; only the lowest balls of a tube can be `covered`"));
    }
    Ok(marked.iter().filter(|&&is_marked| is_marked).count())
}

/// What a path finds for one tube.
enum Cell<'a> {
    Missing,
    One(Node<'a>),
    /// The tube, and a mark for each of its balls.
    Balls(Node<'a>, Vec<Option<Node<'a>>>),
    /// The tube's number is in a list of tubes.
    Named,
}

impl<'a> Cell<'a> {
    /// What `path` finds in `item`, which describes a tube that has this many `balls`.
    fn at(path: &Path, item: &Node<'a>, balls: Option<usize>) -> Self {
        let (to_list, to_mark) = match path.0.iter().rposition(Step::is_wildcard) {
            Some(at) => (Path(path.0[..at].to_vec()), Path(path.0[at + 1..].to_vec())),
            None => (path.clone(), Path::default()),
        };
        match to_list.first(item).map(|found| hex_list(found, balls)) {
            Some(list)
                if list.kind() == Kind::List || (list.kind() == Kind::Map && to_list != *path) =>
            {
                Self::Balls(
                    *item,
                    list.children()
                        .take(MAX_HEIGHT + 1)
                        .map(|ball| to_mark.first(&ball))
                        .collect(),
                )
            }
            found => found.map_or(Self::Missing, Self::One),
        }
    }

    pub(super) fn count(&self, key: Key) -> Result<usize, Diagnostic> {
        match self {
            Self::Missing => Ok(0),
            Self::One(node) => count_in(node, key),
            Self::Balls(tube, marks) if key == Key::Covered => covered_balls(marks, tube),
            Self::Balls(tube, _) => {
                Err(tube.error(format!("`{}` must be one value for a tube", key.name())))
            }
            Self::Named => Ok(1),
        }
    }

    fn colour(&self) -> Result<Option<String>, Diagnostic> {
        match self {
            Self::One(node) if node.as_bool() != Some(false) => Ok(node
                .string("the colour under `only`")?
                .filter(|name| !is_blank(name))),
            Self::Balls(tube, marks) if !marks.is_empty() => {
                Err(tube.error("`only` must be one colour for a tube"))
            }
            _ => Ok(None),
        }
    }
}

/// The tube numbers in `list`. Returns `None` if the list gives one value for each of the `tubes`
/// instead.
pub(super) fn tube_numbers(list: &Node, key: Key, tubes: usize) -> Option<Vec<usize>> {
    let numbers = list
        .children()
        .take(MAX_TUBES + 1)
        .map(|number| number.as_number().map(|number| number as usize));
    let numbers: Vec<usize> = numbers.collect::<Option<_>>()?;
    let has_twins = numbers
        .iter()
        .enumerate()
        .any(|(at, number)| numbers[..at].contains(number));
    (matches!(key, Key::Bought | Key::OpensAfter) && numbers.len() < tubes && !has_twins)
        .then_some(numbers)
}

/// The paths from a level to its rules, as a layout maps them.
pub(super) struct RulePaths<'l> {
    pub mapped: Vec<(Key, &'l Paths)>,
    layout: &'l TubesLayout,
    /// The number of the first tube in a list of tubes.
    pub count_from: usize,
}

impl TubesLayout {
    pub(super) fn rule_paths(&self) -> RulePaths<'_> {
        let whole_run = match &self.whole_run {
            Some(Setting::Path(paths)) => Some(paths),
            _ => None,
        };
        let all = [
            self.covered.as_ref(),
            self.bought.as_ref(),
            self.opens_after.as_ref(),
            self.only.as_ref(),
            whole_run,
        ];
        let mapped = Key::ALL
            .into_iter()
            .zip(all)
            .filter_map(|(key, paths)| Some((key, paths?)));
        RulePaths {
            mapped: mapped.collect(),
            layout: self,
            count_from: self.first_in_rules as usize,
        }
    }

    /// A note for each rule whose path matches in no level of a pack, since the path may have a
    /// typo.
    pub(super) fn unmatched_rules(&self, document: &Document) -> Vec<Diagnostic> {
        let note = |(key, paths): (Key, &Paths)| {
            let lists = Paths(paths.0.iter().map(without_last_wildcard).collect());
            let matches = first_records(self, document, usize::MAX, |record| {
                lists.first(&record.node).map(drop)
            });
            let message = format!(
                "no level has {}, so none has the rule `{}`",
                quoted(&paths.to_string()),
                key.name()
            );
            (matches.len() > 1 && matches.iter().all(Option::is_none))
                .then(|| codes::ASSUMED.says(message))
        };
        self.rule_paths()
            .mapped
            .into_iter()
            .filter_map(note)
            .collect()
    }
}

pub(super) fn without_last_wildcard(path: &Path) -> Path {
    Path(
        path.0
            .strip_suffix(&[Step::Any])
            .unwrap_or(&path.0)
            .to_vec(),
    )
}

impl RulePaths<'_> {
    /// The steps of `path` that follow a tube, if it leads through the tubes.
    pub(super) fn within_tube<'p>(&self, path: &'p Path) -> Option<&'p [Step]> {
        let mut to_tubes = self
            .layout
            .paths_to_tubes()
            .iter()
            .filter_map(Path::split_after_wildcard);
        to_tubes.find_map(|(to_tubes, _)| path.0.strip_prefix(&to_tubes.0[..]))
    }

    /// What one path gives for each of the `tubes` of a level.
    fn cells<'a>(
        &self,
        key: Key,
        path: &Path,
        level: &Node<'a>,
        listed: &[Tube],
        tubes: usize,
    ) -> Result<Vec<Cell<'a>>, Diagnostic> {
        let cells = |items: Vec<Node<'a>>, rest: &[Step]| {
            let balls = |place: usize| Some(listed.get(place)?.balls?.child_count());
            let cell = |(place, item): (usize, &Node<'a>)| {
                Cell::at(&Path(rest.to_vec()), item, balls(place))
            };
            Ok(items.iter().enumerate().map(cell).collect())
        };
        let first_wildcard = path
            .0
            .iter()
            .position(Step::is_wildcard)
            .map(|at| &path.0[at + 1..]);
        if let Some(rest) = self.within_tube(path).or(first_wildcard) {
            let to_items = Path(path.0[..path.0.len() - rest.len()].to_vec());
            let packed = without_last_wildcard(&to_items)
                .first(level)
                .filter(|list| list.hex_digits().is_some());
            return match packed {
                Some(list) => cells(hex_list(list, Some(tubes)).children().collect(), rest),
                None => cells(to_items.select(level, MAX_TUBES + 1), rest),
            };
        }
        let Some(found) = path.first(level).map(|found| hex_list(found, None)) else {
            return Ok(Vec::new());
        };
        let named = |is_named: &dyn Fn(usize) -> bool| {
            (0..tubes)
                .map(|tube| {
                    if is_named(tube) {
                        Cell::Named
                    } else {
                        Cell::Missing
                    }
                })
                .collect()
        };
        match (found.kind(), tube_numbers(&found, key, tubes)) {
            (Kind::List, Some(numbers)) => {
                let known = self.count_from..self.count_from + tubes;
                if let Some(stranger) = numbers.iter().find(|number| !known.contains(number)) {
                    return Err(found.error(format!(
                        "there is no tube {stranger}, counted from {}; `count-from` sets that",
                        self.count_from
                    )));
                }
                Ok(named(&|tube| numbers.contains(&(tube + self.count_from))))
            }
            (Kind::List, None) => cells(found.children().take(MAX_TUBES + 1).collect(), &[]),
            _ if key == Key::Bought => {
                let last = count_in(&found, key)?;
                Ok(named(&|tube| tube + last >= tubes))
            }
            _ => Ok((0..tubes).map(|_| Cell::One(found)).collect()),
        }
    }

    /// Reads the rules of a level. `tubes` includes the empty tubes that the level leaves out.
    pub fn read(
        &self,
        record: &Record,
        listed: &[Tube],
        tubes: usize,
    ) -> Result<Rules, Diagnostic> {
        let mut columns = Vec::new();
        let own = record
            .others
            .iter()
            .filter(|member| is_own_member(member))
            .flat_map(Node::children);
        for (member, key) in own
            .flat_map(|member| Key::ALL.map(|key| (member, key)))
            .filter(|(member, key)| member.has_key(key.name()))
        {
            let cells = match member.kind() {
                Kind::List if key != Key::WholeRun => member
                    .children()
                    .take(MAX_TUBES + 1)
                    .map(Cell::One)
                    .collect(),
                Kind::Null => Vec::new(),
                _ if key == Key::WholeRun => vec![Cell::One(member)],
                _ => {
                    return Err(member.error(format!(
                        "`{}` must be a list with one value for each tube",
                        key.name()
                    )));
                }
            };
            columns.push((key, cells));
        }
        for (key, paths) in &self.mapped {
            let mut cells = Vec::new();
            for path in &paths.0 {
                cells.extend(self.cells(*key, path, &record.node, listed, tubes)?);
            }
            cells.resize_with(cells.len().max(tubes), || Cell::Missing);
            columns.push((*key, cells));
        }

        let mut rules = Rules::default();
        for (key, cells) in columns {
            let counts = || {
                cells
                    .iter()
                    .map(|cell| cell.count(key))
                    .collect::<Result<Vec<_>, _>>()
            };
            match key {
                Key::Covered => rules.covered = counts()?,
                Key::OpensAfter => rules.opens_after = counts()?,
                Key::Bought => {
                    rules.bought = counts()?.into_iter().map(|count| count > 0).collect()
                }
                Key::Only => {
                    rules.only = cells.iter().map(Cell::colour).collect::<Result<_, _>>()?
                }
                Key::WholeRun => rules.whole_run = counts()?.into_iter().any(|count| count > 0),
            }
        }
        Ok(rules)
    }

    /// Whether a member with this key is one that the layout maps.
    pub fn maps(&self, key: &str) -> bool {
        let last_key = |path: &Path| {
            let step = path.0.iter().rfind(|step| matches!(step, Step::Key(_)));
            matches!(step, Some(Step::Key(own)) if own.eq_ignore_ascii_case(key))
        };
        self.mapped
            .iter()
            .flat_map(|(_, paths)| &paths.0)
            .any(last_key)
    }

    /// Removes the mapped keys from a level's other keys, at any depth, since they are now part of
    /// the puzzle.
    pub fn strip(&self, extras: &mut Vec<Extra>) {
        fn strip(value: &mut Value, paths: &RulePaths) {
            match value {
                Value::Array(items) => items.iter_mut().for_each(|item| strip(item, paths)),
                Value::Object(members) => {
                    members.retain(|key, _| !paths.maps(key));
                    members.values_mut().for_each(|member| strip(member, paths));
                }
                _ => {}
            }
        }
        extras.retain(|extra| !self.maps(&extra.key));
        for extra in extras
            .iter_mut()
            .filter(|extra| !self.mapped.is_empty() && extra.value.get().contains('{'))
        {
            let Ok(old) = serde_json::from_str::<Value>(extra.value.get()) else {
                continue;
            };
            let mut new = old.clone();
            strip(&mut new, self);
            if new != old {
                *extra = Extra::new(&*extra.key, &new);
            }
        }
    }
}
