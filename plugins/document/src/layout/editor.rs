//! Editing the levels of a document.

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use itertools::Itertools;
use puzzlepipe_api::{Change, Edit, EditError, Editor, Field, Level, Pack, Slots};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::members::Members;
use super::walk::{Found, walk};
use super::{Layout, Record};
use crate::{Document, Kind, Step, Syntax, tree};

/// A numbered key with `change` added to its number. Leading zeros are kept.
pub fn renumbered(key: &str, change: isize) -> Option<String> {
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

/// A level, its parent list or map, and the scalars in the maps around it.
struct Placed {
    level: tree::Value,
    parent: Option<tree::Value>,
    around: Rc<[tree::Value]>,
}

struct DocumentEditor<'a, L> {
    pack: &'a Pack,
    document: Document<'a>,
    layout: L,
    levels: Vec<Placed>,
    /// The first stored solution that has moves. New solutions are written in the same notation.
    first_solution: OnceCell<Option<tree::Value>>,
}

/// The editor of a pack that could not be read.
struct NoEditor<'a>(&'a Pack);

impl Editor for NoEditor<'_> {
    fn pack(&self) -> &Pack {
        self.0
    }

    fn edit(&self, _: &Level, _: &Change) -> Result<Vec<Edit>, EditError> {
        Err(EditError::no_place("any change, since it can't be read"))
    }
}

/// The editor of a pack that was read from this document with this layout.
pub fn editor<'a>(
    pack: &'a Pack,
    read: Option<(Document<'a>, impl Layout)>,
) -> Box<dyn Editor + 'a> {
    let Some((document, layout)) = read else {
        return Box::new(NoEditor(pack));
    };
    let mut levels: Vec<Placed> = Vec::new();
    walk(&layout, &document, |found| {
        if let Found::Level(placed) = found {
            let parent = placed.parent.map(|parent| parent.value);
            let sibling = levels
                .last()
                .filter(|last| last.parent.map(|map| map.span) == parent.map(|map| map.span));
            let around = sibling.map_or_else(
                || placed.around.iter().map(|node| node.value).collect(),
                |last| last.around.clone(),
            );
            levels.push(Placed {
                level: placed.node.value,
                parent,
                around,
            });
        }
        ControlFlow::Continue(())
    });
    Box::new(DocumentEditor {
        pack,
        document,
        layout,
        levels,
        first_solution: OnceCell::new(),
    })
}

impl<L: Layout> DocumentEditor<'_, L> {
    fn placed(&self, level: &Level) -> Result<&Placed, EditError> {
        self.levels
            .get(level.index as usize - 1)
            .ok_or_else(|| EditError::no_place("this level"))
    }

    fn with_record<T>(
        &self,
        level: &Level,
        work: impl FnOnce(&Record) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let placed = self.placed(level)?;
        let around = placed
            .around
            .iter()
            .map(|&value| self.document.node(value))
            .collect_vec();
        let record = Record::new(&self.layout, self.document.node(placed.level), &around);
        work(&record.map_err(|error| EditError::Misfit(error.message))?)
    }

    /// The key for a field that a level does not have yet: the key in the layout, or else the key
    /// that other levels use.
    fn new_key(&self, field: Field, wanted: Option<&str>) -> Result<String, EditError> {
        let paths = self.layout.paths();
        let (paths, usual) = match field {
            Field::Title => (&paths.title, "title"),
            Field::Par => (&paths.par, "par"),
            Field::Solution => (&paths.solution, "solution"),
            _ => (&None, "shorter"),
        };
        let of_others = || {
            self.pack
                .levels
                .iter()
                .take(100)
                .find_map(|level| level.key_name(field))
        };
        match paths
            .as_ref()
            .and_then(|paths| paths.0.first())
            .map(|path| &path.0[..])
        {
            None => Ok(wanted
                .filter(|_| field == Field::Par)
                .or_else(of_others)
                .unwrap_or(usual)
                .to_owned()),
            Some([Step::Key(key)]) => Ok(key.clone()),
            Some(_) => Err(EditError::no_place(field)),
        }
    }

    fn solution_text(
        &self,
        level: &Level,
        record: &Record,
        solution: &str,
    ) -> Result<String, EditError> {
        let first = self.first_solution.get_or_init(|| {
            let level = self
                .pack
                .levels
                .iter()
                .find(|level| level.solution.is_some())?;
            self.with_record(level, |record| {
                Ok(record.solution.map(|solution| solution.value))
            })
            .ok()?
        });
        let own = record.solution.filter(|_| level.solution.is_some());
        let like = own
            .or(first.map(|value| self.document.node(value)))
            .or(record.solution);
        self.layout
            .spell_solution(solution, like.as_ref(), record.node.syntax())
    }

    fn set_field(
        &self,
        level: &Level,
        record: &Record,
        (field, text): (Field, &str),
        par_key: Option<&str>,
        members: &mut Members,
    ) -> Result<(), EditError> {
        let shorter = record
            .others
            .iter()
            .find(|member| field == Field::Shorter && member.has_key("shorter"));
        match (field, record.field(field).or(shorter)) {
            (Field::Title, None) if level.spans.title.is_some() => {
                members.edits.extend(record.node.rename(text))
            }
            (_, None) if text.is_empty() => {}
            (_, Some(old)) if text.is_empty() && self.layout.paths().is_native => {
                members.removed.extend(old.key_span())
            }
            (Field::Solution, Some(old)) => {
                members.replace(old, self.solution_text(level, record, text)?)
            }
            (Field::Solution, None) => members.add(
                &self.new_key(field, par_key)?,
                self.solution_text(level, record, text)?,
            ),
            (_, old) => {
                let value = if field == Field::Par {
                    text.parse::<u32>().map_or(Value::Null, Value::from)
                } else {
                    text.into()
                };
                let key = if old.is_some() {
                    String::new()
                } else {
                    self.new_key(field, par_key)?
                };
                members.set(old, &key, &value);
            }
        }
        Ok(())
    }

    fn set_other_keys(
        record: &Record,
        change: &Change,
        members: &mut Members,
    ) -> Result<(), EditError> {
        let Some(key) = L::OTHER_KEYS_UNDER
            .filter(|_| !change.keys.is_empty() || !change.removed_keys.is_empty())
        else {
            members.set_keys(&record.others, change);
            return Ok(());
        };
        match record.node.get(key) {
            Some(holder) if holder.child_count() > 0 => {
                let mut inner = Members::of(&holder);
                inner.set_keys(&holder.children().collect_vec(), change);
                members.edits.extend(inner.finish(&holder)?);
            }
            empty => {
                let all = change.keys.iter().map(|extra| {
                    (
                        extra.key.clone(),
                        serde_json::from_str(extra.value.get()).unwrap_or_default(),
                    )
                });
                members.set(empty.as_ref(), key, &Value::Object(all.collect()));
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
                .entry(placed.parent.map(|parent| parent.span.range()))
                .or_default();
            let node = self.document.node(placed.level);
            if !is_kept {
                *removed += 1;
            } else if *removed > 0 {
                edits.extend(renumbered(&node.key(), -*removed).and_then(|key| node.rename(&key)));
            }
        }
        edits
    }

    fn slots(&self) -> Option<Slots<'_>> {
        Slots::with_keys(self.pack, |place| {
            Some(self.levels.get(place)?.level.key_span?.range().start)
        })
    }

    /// Whether each level is a top-level value, as in JSON Lines.
    fn is_one_a_line(&self) -> bool {
        let is_top = self.document.syntax() == Syntax::Json
            && self.levels.iter().all(|placed| placed.parent.is_none());
        is_top
            && (self.layout.paths().is_native
                || self.levels.len() > 1
                || self.pack.source.extension() == "jsonl")
    }
}

impl<L: Layout> Editor for DocumentEditor<'_, L> {
    fn pack(&self) -> &Pack {
        self.pack
    }

    fn edit(&self, level: &Level, change: &Change) -> Result<Vec<Edit>, EditError> {
        self.with_record(level, |record| {
            let mut members = Members::of(&record.node);
            for (field, text) in &change.fields {
                self.set_field(
                    level,
                    record,
                    (*field, text),
                    change.par_key.as_deref(),
                    &mut members,
                )?;
            }
            Self::set_other_keys(record, change, &mut members)?;
            if let Some(puzzle) = change
                .puzzle
                .as_ref()
                .or(level.puzzle.as_ref().filter(|_| change.needs_rule))
            {
                self.layout.edit(record, puzzle, &mut members)?;
            }
            members.finish(&record.node)
        })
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
            .document
            .values()
            .next()
            .filter(|root| root.kind() == Kind::Map && has_levels_below);
        let root = root.ok_or_else(|| EditError::no_place(field))?;
        let mut members = Members::of(&root);
        members.set(root.get(key).as_ref(), key, &text.into());
        members.finish(&root)
    }

    fn palette(&self, existing: &[Level]) -> Vec<String> {
        self.layout.palette(existing)
    }

    fn adapt(&self, level: &mut Level, like: &Level, palette: &[String]) -> Result<(), EditError> {
        self.with_record(like, |record| self.layout.adapt(level, record, palette))
    }

    fn derived_keys(&self, like: &Level) -> Vec<String> {
        self.with_record(like, |record| Ok(self.layout.derived_keys(record)))
            .unwrap_or_default()
    }

    fn append(&self, like: &Level, count: usize) -> Result<Vec<Edit>, EditError> {
        let no_place = || EditError::no_place("more levels");
        let like = self.document.node(self.placed(like)?.level);
        let last = self.levels.last().ok_or_else(no_place)?;
        if self.is_one_a_line() {
            let copy = self.document.tree.line_ending.to_owned() + like.raw();
            return Ok(vec![Edit::insert(
                last.level.span.range().end,
                copy.repeat(count),
            )]);
        }
        let mut to_levels = self.layout.paths().levels.iter().flat_map(|paths| &paths.0);
        let is_in_list = to_levels.any(|path| path.0.last().is_some_and(Step::is_wildcard));
        let parent = self
            .document
            .node(last.parent.filter(|_| is_in_list).ok_or_else(no_place)?);
        let key = self.document.node(last.level).key();
        let copy = |nth: usize| {
            let key = renumbered(&key, nth as isize).unwrap_or(format!("{key}_{nth}_"));
            like.entry_with(like.rename(&key).into_iter().collect())
        };
        let copies: Option<Vec<String>> = (1..=count).map(copy).collect();
        copies
            .and_then(|copies| parent.append(&copies))
            .ok_or_else(no_place)
    }

    /// Unity requires an asset's `m_Name` to be the name of its file.
    fn rename_file(&self, stem: &str) -> Vec<Edit> {
        let objects = self
            .document
            .values()
            .filter(|_| self.document.tree.is_unity)
            .filter_map(|root| root.children().next());
        let name = objects
            .filter_map(|object| object.get("m_Name"))
            .exactly_one()
            .ok();
        Vec::from_iter(
            name.filter(|name| name.as_text().as_deref() != Some(stem))
                .map(|name| name.replace(&name.spell_text(stem))),
        )
    }

    fn reorder(&self, order: &[usize]) -> Result<Vec<Edit>, EditError> {
        Ok(self
            .slots()
            .ok_or_else(|| EditError::no_place("another order"))?
            .reordering(order))
    }

    fn remove(&self, is_kept: &[bool]) -> Result<Vec<Edit>, EditError> {
        let no_place = || EditError::no_place("fewer levels");
        let slots = self.slots().ok_or_else(no_place)?;
        if self.is_one_a_line() {
            return slots.removals(is_kept).ok_or_else(no_place);
        }
        let mut parents: Vec<tree::Value> = Vec::new();
        let mut removed = FxHashMap::default();
        for ((placed, slot), _) in self
            .levels
            .iter()
            .zip(slots.all())
            .zip(is_kept)
            .filter(|(_, is_kept)| !**is_kept)
        {
            parents.push(placed.parent.ok_or_else(no_place)?);
            removed.insert(placed.level.span.range().start, slot.above.start);
        }
        parents.dedup_by_key(|parent| parent.span);
        let mut edits = self.renumbering(is_kept);
        for parent in parents {
            let removals = self
                .document
                .node(parent)
                .remove(|child| removed.get(&child.span().range().start).copied());
            edits.extend(removals.ok_or_else(no_place)?);
        }
        Ok(edits)
    }
}
