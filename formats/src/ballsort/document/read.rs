//! Reading a Ball Sort level of a document with a layout.

use puzzlepipe_api::text::{quoted, unknown};
use puzzlepipe_api::{Diagnostic, Level, Meaning, Puzzle, Span, codes};
use puzzlepipe_ballsort::MAX_TUBES;
use puzzlepipe_document::{Keys, Kind, Node, Path, Paths, Record, Setting};

use super::rules::is_own_member;
use super::tubes::{Tube, flat_list, hex_list};
use crate::ballsort::candidates::Sample;
use crate::ballsort::layout::{CAPACITY, TubesLayout};
use crate::ballsort::listed::{Listed, looks_blank};
use crate::ballsort::moves;
use crate::ballsort::stated::{Fact, Stated};

/// The members that state something about a level.
pub(super) type Statements<'a> = Vec<(Fact, Node<'a>)>;

fn path_of<T>(setting: &Option<Setting<T>>) -> Option<&Paths> {
    match setting {
        Some(Setting::Path(paths)) => Some(paths),
        _ => None,
    }
}

/// Records in `stated` the value of `member` for `fact`, and returns whether it was used. If
/// `must_fit`, an unusable value is an error.
fn take(
    stated: &mut Stated,
    fact: Fact,
    member: &Node,
    must_fit: bool,
) -> Result<bool, Diagnostic> {
    let member = &hex_list(*member, None);
    if fact == Fact::Capacity
        && member.kind() == Kind::List
        && stated.capacity.is_none()
        && stated.heights.is_empty()
    {
        let heights = member
            .children()
            .take(MAX_TUBES + 1)
            .map(|height| Ok(height.number("capacity")?.unwrap_or(0)));
        stated.heights = heights
            .collect::<Result<_, Diagnostic>>()
            .or_else(|error| if must_fit { Err(error) } else { Ok(Vec::new()) })?;
        return Ok(!stated.heights.is_empty());
    }
    let text = member.as_text().unwrap_or(member.raw().into());
    if stated.take(fact, &text)
        || (fact == Fact::TopFirst && must_fit && stated.take(Fact::Order, &text))
    {
        return Ok(true);
    }
    match fact {
        _ if !must_fit || member.kind() == Kind::Null || Stated::default().take(fact, &text) => {
            Ok(false)
        }
        Fact::Capacity => member
            .number("capacity")
            .map(|capacity| stated.capacity = capacity)
            .map(|()| true),
        Fact::Rule => Err(member.error(unknown("rule", &text, ["ball", "water"]))),
        Fact::TopFirst => {
            Err(member
                .error("the order must be `true`, `false`, `top-to-bottom` or `bottom-to-top`"))
        }
        _ => member.number("count of empty tubes").map(|_| false),
    }
}

impl TubesLayout {
    /// Whether the layout maps `fact`. If it does, the default keys for that fact are plain data.
    fn maps(&self, fact: Fact) -> bool {
        fn maps<T>(setting: &Option<Setting<T>>) -> bool {
            matches!(setting, Some(Setting::Path(_) | Setting::Fixed(_)))
        }
        match fact {
            Fact::Capacity => maps(&self.capacity),
            Fact::Rule => maps(&self.rule),
            // A flag overrides these keys, but they still describe the file, so edits must keep
            // them up to date.
            Fact::Empty => path_of(&self.empty).is_some(),
            Fact::TopFirst | Fact::Order => path_of(&self.top_first).is_some(),
            Fact::Total => false,
        }
    }

    /// The facts that `level` states at the layout's paths and, for unmapped facts, under the
    /// default `keys`.
    pub(super) fn stated<'a>(
        &self,
        level: Option<&Node<'a>>,
        keys: Keys<'a>,
    ) -> Result<(Stated, Statements<'a>), Diagnostic> {
        let mapped = [
            (Fact::Capacity, path_of(&self.capacity)),
            (Fact::Empty, path_of(&self.empty)),
            (Fact::TopFirst, path_of(&self.top_first)),
            (Fact::Rule, path_of(&self.rule)),
        ];
        let mapped = mapped
            .into_iter()
            .filter_map(|(fact, paths)| Some((fact, paths?.first(level?)?, true)));
        let by_key = keys.nearest_first().filter_map(|member| {
            let fact = Fact::of_key(&member.key()).filter(|&fact| !self.maps(fact))?;
            Some((
                fact,
                *member,
                (member.has_key("capacity") && level.is_some())
                    || (self.paths.is_native && member.has_key("rule")),
            ))
        });
        let mut stated = Stated::default();
        let mut statements = Vec::new();
        for (fact, member, must_fit) in mapped.chain(by_key) {
            statements
                .extend(take(&mut stated, fact, &member, must_fit)?.then_some((fact, member)));
        }
        Ok((stated, statements))
    }

    pub(super) fn paths_to_tubes(&self) -> &[Path] {
        self.tubes.as_ref().map_or(&[], |paths| &paths.0)
    }

    pub(super) fn tubes_of<'a>(&self, level: &Node<'a>) -> Vec<Tube<'a>> {
        self.paths_to_tubes()
            .iter()
            .flat_map(|path| self.tubes_at(path, level))
            .collect()
    }

    fn flat<'a>(&self, list: &Node<'a>, stated: Stated) -> Result<Listed<'a>, Diagnostic> {
        if list.children().any(|child| child.kind() == Kind::List) {
            return Err(list.error("this is a list of tubes; in the layout, `tubes` must match each of them, as with `[*]`"));
        }
        let Some(height) = Setting::resolve(&self.capacity, stated.capacity) else {
            let fitting = (2..=8).filter(|&height| list.child_count().is_multiple_of(height));
            let meaning = |height| {
                Meaning::under(
                    &CAPACITY,
                    height as u64,
                    format!("Each tube holds {height}"),
                )
            };
            let message = "the tubes are one flat list, which does not say where each ends; pass `--capacity N`";
            return Err(codes::AMBIGUOUS
                .says(message)
                .with_meanings(fitting.map(meaning)));
        };
        self.chunked(list, height as usize, stated)
    }

    fn listed_with<'a>(
        &self,
        record: &Record<'a>,
        tubes: &[Tube<'a>],
        stated: Stated,
    ) -> Result<Listed<'a>, Diagnostic> {
        let mut listed = match flat_list(self, &record.node) {
            Some(list) => self.flat(&list, stated)?,
            None if tubes.iter().all(|tube| tube.balls.is_none()) => {
                let path = quoted(&self.tubes.clone().unwrap_or_default().to_string());
                let error = codes::SYNTAX.says(format!("the level has no tubes at {path}"));
                let list = self.lists_of_tubes(&record.node).next();
                list.iter().try_for_each(Node::check)?;
                return Err(error.at(list.unwrap_or(record.node).span()));
            }
            None => self.listed_tubes_of(tubes, stated)?,
        };
        let has_empty_tube = listed
            .tubes
            .iter()
            .any(|tube| tube.iter().flatten().all(|name| looks_blank(name)));
        let left_out =
            Setting::resolve(&self.empty, listed.stated.empty.filter(|_| !has_empty_tube))
                .unwrap_or(0);
        let total = listed
            .stated
            .total
            .map_or(0, |total| total as usize)
            .max(listed.tubes.len() + left_out as usize);
        listed.stated.rules = self
            .rule_paths()
            .read(record, tubes, total.min(MAX_TUBES))?;
        Ok(listed)
    }

    /// The tubes as a level lists them, with all that it states.
    pub(super) fn listed<'a>(&self, record: &Record<'a>) -> Result<Listed<'a>, Diagnostic> {
        self.listed_with(
            record,
            &self.tubes_of(&record.node),
            self.stated(Some(&record.node), record.keys())?.0,
        )
    }

    /// The lists that hold the tubes of a level.
    fn lists_of_tubes<'a>(&self, level: &Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let list = |path: &Path| {
            Path(
                path.0
                    .iter()
                    .take_while(|step| !step.is_wildcard())
                    .cloned()
                    .collect(),
            )
            .first(level)
        };
        self.paths_to_tubes().iter().filter_map(list)
    }

    pub(super) fn sample(&self, record: &Record) -> Option<Sample<'static>> {
        let moves_in = |member: &Node| moves::in_node(member).filter(|moves| !moves.is_empty());
        let moves = match (
            &self.paths.solution,
            record.solution.as_ref().and_then(moves_in),
        ) {
            (Some(paths), moves) => Vec::from_iter(paths.0.first().cloned().zip(moves)),
            (None, Some(moves)) => vec![(Path::key("solution"), moves)],
            (None, None) => {
                let with_path = |member| {
                    moves_in(member)
                        .and_then(|moves| Some((Path::between(&record.node, member)?, moves)))
                };
                record.others.iter().filter_map(with_path).collect()
            }
        };
        Some(Sample {
            listed: self.listed(record).ok()?.into_owned(),
            moves,
        })
    }

    pub(super) fn read_level(&self, record: &Record, level: &mut Level) -> Result<(), Diagnostic> {
        let lists = self
            .lists_of_tubes(&record.node)
            .map(|list| list.span().range());
        level.spans.puzzle = lists
            .reduce(|one, other| one.start.min(other.start)..one.end.max(other.end))
            .map(Span::new);
        let (stated, statements) = self.stated(Some(&record.node), record.keys())?;
        // These keys are now part of the puzzle. A key for the order would be wrong once the tubes
        // are stored from the bottom.
        let is_in_puzzle = |(fact, member): &&(Fact, Node)| match fact {
            Fact::Capacity | Fact::Rule => {
                member.has_key("capacity") || member.has_key("rule") || self.maps(*fact)
            }
            Fact::Empty => member.has_key("empty") && member.raw() == "0",
            fact => *fact == Fact::TopFirst,
        };
        let taken = statements
            .iter()
            .filter(is_in_puzzle)
            .map(|(_, member)| member);
        for member in taken.chain(record.others.iter().filter(|member| is_own_member(member))) {
            level.extra.retain(|extra| extra.key != member.key());
        }
        let tubes = self.tubes_of(&record.node);
        level.puzzle = Some(Puzzle::new(
            self.puzzle_of(&self.listed_with(record, &tubes, stated)?)?,
        ));
        if level.key("tube_keys").is_none() {
            level.extra.extend(self.tube_keys(&tubes)?);
        }
        self.rule_paths().strip(&mut level.extra);
        Ok(())
    }
}
