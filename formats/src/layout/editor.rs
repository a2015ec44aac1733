//! Editing the levels of a document.

use puzzlepipe_api::{Edit, EditError, Editor, Field, Level, Mend, Pack, Puzzle, Slots};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Places, Record, Step};
use crate::document::edit::spelled;
use crate::document::{Document, Kind, Node, Syntax};

/// How one game's puzzles and solutions are written into a document.
pub(crate) trait Spelling {
    /// Whether a member `name` may be a level's title.
    fn takes_name(&self) -> bool;

    /// See [`Editor::adapt`].
    fn adapt(&self, _level: &mut Level, _like: &Record) -> Result<(), EditError> {
        Ok(())
    }

    /// The edits for another puzzle. Members that it needs and the level lacks go into `added`.
    fn puzzle(
        &self,
        record: &Record,
        puzzle: &Puzzle,
        added: &mut Vec<(String, String)>,
    ) -> Result<Vec<Edit>, EditError>;

    /// A solution as the file writes them, in place of `old` or under a new key.
    fn solution(
        &self,
        moves: &str,
        old: Option<&Node>,
        syntax: Syntax,
    ) -> Result<String, EditError> {
        Ok(old.map_or_else(
            || spelled(&moves.into(), syntax),
            |old| old.spell(&moves.into()),
        ))
    }

    /// The member that a level keeps its other keys under, if it is not the level itself.
    fn holder_of_keys(&self) -> Option<&'static str> {
        None
    }
}

/// A level, and the list or the map that it is in.
struct Placed<'a> {
    node: Node<'a>,
    parent: Option<Node<'a>>,
}

pub(crate) struct DocumentEditor<'a, S> {
    pack: &'a Pack,
    places: Places,
    root: Option<Node<'a>>,
    levels: Vec<Placed<'a>>,
    spelling: S,
}

/// The editor of a pack that could not be read.
pub(crate) struct NoEditor<'a>(pub &'a Pack);

impl Editor for NoEditor<'_> {
    fn pack(&self) -> &Pack {
        self.0
    }

    fn edit(&self, _: &Level, _: &Mend) -> Result<Vec<Edit>, EditError> {
        Err(EditError::no_place("any change, since it can't be read"))
    }
}

/// The text of a numbered key, and its number with as many digits as it has.
pub(crate) fn renumbered(key: &str, change: isize) -> Option<String> {
    let Step::Numbered(stem) = Step::to_key(key) else {
        return None;
    };
    let digits = &key[stem.len()..];
    let width = if digits.starts_with('0') {
        digits.len()
    } else {
        1
    };
    Some(format!(
        "{stem}{:0width$}",
        digits.parse::<usize>().ok()?.checked_add_signed(change)?
    ))
}

/// Changes to the members of one map.
#[derive(Default)]
struct Members {
    edits: Vec<Edit>,
    added: Vec<(String, String)>,
    removed: Vec<puzzlepipe_api::Span>,
}

impl Members {
    fn set(&mut self, old: Option<&Node>, key: &str, value: &Value, syntax: Syntax) {
        match old {
            Some(old) => self.edits.push(old.replace(&old.spell(value))),
            None => self.added.push((key.to_owned(), spelled(value, syntax))),
        }
    }

    fn finish(mut self, map: &Node) -> Result<Vec<Edit>, EditError> {
        if let Some((key, _)) = self.added.first() {
            self.edits.extend(
                map.add_members(&self.added)
                    .ok_or_else(|| EditError::no_place(format!("the key `{key}`")))?,
            );
        }
        if !self.removed.is_empty() {
            let removals = map.remove(|member| {
                self.removed
                    .contains(&member.key_span?)
                    .then_some(usize::MAX)
            });
            self.edits
                .extend(removals.ok_or_else(|| EditError::no_place("a level without that key"))?);
        }
        Ok(self.edits)
    }

    fn set_keys(&mut self, existing: &[Node], mend: &Mend, syntax: Syntax) {
        let find = |key: &str| existing.iter().find(|member| member.key() == key);
        for extra in &mend.keys {
            let value = serde_json::from_str(extra.value.get()).unwrap_or_default();
            self.set(find(&extra.key), &extra.key, &value, syntax);
        }
        self.removed.extend(
            mend.removed_keys
                .iter()
                .filter_map(|key| find(key)?.key_span),
        );
    }
}

impl<'a, S: Spelling> DocumentEditor<'a, S> {
    pub fn new(pack: &'a Pack, document: &Document<'a>, places: Places, spelling: S) -> Self {
        let placed = |entry: super::Entry<'a, '_>| Placed {
            node: entry.node.unparsed(),
            parent: entry.parent.cloned(),
        };
        let levels = places.first_levels(document, usize::MAX, placed);
        Self {
            pack,
            root: document.values().next(),
            places,
            levels,
            spelling,
        }
    }

    fn placed(&self, level: &Level) -> Result<&Placed<'a>, EditError> {
        self.levels
            .get(level.index as usize - 1)
            .ok_or_else(|| EditError::no_place("this level"))
    }

    fn record(&self, level: &Level) -> Result<Record<'a>, EditError> {
        let record = self
            .places
            .record(&self.placed(level)?.node, self.spelling.takes_name());
        record.map_err(|error| EditError::Misfit(error.message))
    }

    /// The key that a level gets for a field which it lacks.
    fn new_key(&self, field: Field) -> Result<String, EditError> {
        let (paths, usual) = match field {
            Field::Title => (&self.places.title, "title"),
            Field::Par => (&self.places.par, "par"),
            Field::Solution => (&self.places.solution, "solution"),
            _ => (&None, "shorter"),
        };
        match paths
            .as_ref()
            .and_then(|paths| paths.0.first())
            .map(|path| &path.0[..])
        {
            None => Ok(usual.to_owned()),
            Some([Step::Key(key)]) => Ok(key.clone()),
            Some(_) => Err(EditError::no_place(field)),
        }
    }

    fn set_field(
        &self,
        level: &Level,
        record: &Record,
        field: Field,
        text: &str,
        members: &mut Members,
    ) -> Result<(), EditError> {
        let syntax = record.node.syntax;
        let shorter = record
            .others
            .iter()
            .find(|member| field == Field::Shorter && member.has_key("shorter"));
        let old = record.field(field).or(shorter);
        match (field, old) {
            (Field::Title, None) if level.spans.title.is_some() => {
                members.edits.extend(record.node.rename(text))
            }
            (_, None) if text.is_empty() => {}
            (_, Some(old)) if text.is_empty() && self.places.is_own => {
                members.removed.extend(old.key_span)
            }
            (Field::Solution, Some(old)) => members
                .edits
                .push(old.replace(&self.spelling.solution(text, Some(old), syntax)?)),
            (Field::Solution, None) => members.added.push((
                self.new_key(field)?,
                self.spelling.solution(text, None, syntax)?,
            )),
            _ => {
                let number = || text.parse::<u32>().map_or(Value::Null, Value::from);
                let value = if field == Field::Par {
                    number()
                } else {
                    text.into()
                };
                let key = if old.is_some() {
                    String::new()
                } else {
                    self.new_key(field)?
                };
                members.set(old, &key, &value, syntax);
            }
        }
        Ok(())
    }

    /// The edits that close the gaps which removed levels leave in the numbers of the keys.
    fn renumbering(&self, is_kept: &[bool]) -> Vec<Edit> {
        let mut removed_before: FxHashMap<_, isize> = FxHashMap::default();
        let mut edits = Vec::new();
        for (placed, &is_kept) in self.levels.iter().zip(is_kept) {
            let removed = removed_before
                .entry(placed.parent.as_ref().map(|parent| parent.span.range()))
                .or_default();
            if !is_kept {
                *removed += 1;
            } else if *removed > 0 {
                edits.extend(
                    renumbered(&placed.node.key(), -*removed)
                        .and_then(|key| placed.node.rename(&key)),
                );
            }
        }
        edits
    }

    /// Whether each level is a value of its own, as in JSON Lines.
    fn is_one_a_line(&self) -> bool {
        let is_json_value =
            |placed: &Placed| placed.parent.is_none() && placed.node.syntax == Syntax::Json;
        self.levels.iter().all(is_json_value) && (self.places.is_own || self.levels.len() > 1)
    }
}

impl<S: Spelling> Editor for DocumentEditor<'_, S> {
    fn pack(&self) -> &Pack {
        self.pack
    }

    fn edit(&self, level: &Level, mend: &Mend) -> Result<Vec<Edit>, EditError> {
        let record = self.record(level)?;
        let syntax = record.node.syntax;
        let mut members = Members::default();
        for (field, text) in &mend.fields {
            self.set_field(level, &record, *field, text, &mut members)?;
        }
        match self.spelling.holder_of_keys() {
            None => members.set_keys(&record.others, mend, syntax),
            Some(_) if mend.keys.is_empty() && mend.removed_keys.is_empty() => {}
            Some(holder) => match record
                .node
                .get(holder)
                .filter(|holder| holder.children().next().is_some())
            {
                Some(holder) => {
                    let mut inner = Members::default();
                    inner.set_keys(&holder.children().collect::<Vec<_>>(), mend, syntax);
                    members.edits.extend(inner.finish(&holder)?);
                }
                None => {
                    let value = |extra: &puzzlepipe_api::Extra| {
                        (
                            extra.key.clone(),
                            serde_json::from_str(extra.value.get()).unwrap_or_default(),
                        )
                    };
                    members.set(
                        record.node.get(holder).as_ref(),
                        holder,
                        &Value::Object(mend.keys.iter().map(value).collect()),
                        syntax,
                    );
                }
            },
        }
        if let Some(puzzle) = &mend.puzzle {
            let mut edits = self.spelling.puzzle(&record, puzzle, &mut members.added)?;
            // A key that was set outranks what the puzzle says of it.
            edits.retain(|edit| members.edits.iter().all(|set| set.span != edit.span));
            members.edits.extend(edits);
        }
        members.finish(&record.node)
    }

    fn edit_pack(&self, field: Field, text: &str) -> Result<Vec<Edit>, EditError> {
        let key = match field {
            Field::Name => "name",
            Field::Author => "author",
            Field::Url => "url",
            _ => "description",
        };
        let has_levels_below = self.levels.iter().all(|placed| placed.parent.is_some());
        let root = self
            .root
            .as_ref()
            .filter(|root| root.kind == Kind::Map && has_levels_below);
        let root = root.ok_or_else(|| EditError::no_place(field))?;
        let mut members = Members::default();
        members.set(root.get(key).as_ref(), key, &text.into(), root.syntax);
        members.finish(root)
    }

    fn adapt(&self, level: &mut Level, like: &Level) -> Result<(), EditError> {
        self.spelling.adapt(level, &self.record(like)?)
    }

    fn append(&self, like: &Level, count: usize) -> Result<Vec<Edit>, EditError> {
        let no_place = || EditError::no_place("more levels");
        let like = &self.placed(like)?.node;
        let last = self.levels.last().ok_or_else(no_place)?;
        if self.is_one_a_line() {
            let copy = puzzlepipe_api::text::line_ending(like.file).to_owned() + like.raw();
            return Ok(vec![Edit::insert(
                last.node.span.range().end,
                copy.repeat(count),
            )]);
        }
        let is_in_list = self
            .places
            .levels
            .0
            .iter()
            .any(|path| path.0.last().is_some_and(Step::is_wildcard));
        let parent = last
            .parent
            .as_ref()
            .filter(|_| is_in_list)
            .ok_or_else(no_place)?;
        let copy = |nth: usize| {
            let key = last.node.key();
            let key = renumbered(&key, nth as isize).unwrap_or(format!("{key}_{nth}_"));
            like.entry_with(like.rename(&key).into_iter().collect())
        };
        let copies: Option<Vec<String>> = (1..=count).map(copy).collect();
        copies
            .and_then(|copies| parent.append(&copies))
            .ok_or_else(no_place)
    }

    fn remove(&self, is_kept: &[bool]) -> Result<Vec<Edit>, EditError> {
        let no_place = || EditError::no_place("fewer levels");
        let slots = Slots::of(self.pack).ok_or_else(no_place)?;
        if self.is_one_a_line() {
            return slots.removals(is_kept).ok_or_else(no_place);
        }
        let mut parents: Vec<&Node> = Vec::new();
        let mut removed = FxHashMap::default();
        for ((placed, slot), _) in self
            .levels
            .iter()
            .zip(slots.all())
            .zip(is_kept)
            .filter(|(_, is_kept)| !**is_kept)
        {
            let parent = placed.parent.as_ref().ok_or_else(no_place)?;
            parents.extend(
                parents
                    .last()
                    .is_none_or(|last| last.span != parent.span)
                    .then_some(parent),
            );
            removed.insert(placed.node.span.range().start, slot.above.start);
        }
        let mut edits = self.renumbering(is_kept);
        for parent in parents {
            edits.extend(
                parent
                    .remove(|child| removed.get(&child.span.range().start).copied())
                    .ok_or_else(no_place)?,
            );
        }
        Ok(edits)
    }
}
