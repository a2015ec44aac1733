//! Writing tubes and moves into a document as it writes its own.

use puzzlepipe_api::{Edit, EditError, Level, Pack, Puzzle};
use puzzlepipe_ballsort::Tubes;
use serde_json::{Value, json};

use super::models::Models;
use super::read::Reader;
use super::rules::is_own_member;
use super::tubes::{Tube, flat_list, tubes_at};
use crate::ballsort::listed::Listed;
use crate::ballsort::moves;
use crate::ballsort::palette::Palette;
use crate::ballsort::stated::Fact;
use crate::document::edit::spelled;
use crate::document::{Document, Kind, Node, Syntax};
use crate::layout::editor::Spelling;
use crate::layout::{Entry, Record};

pub(super) struct TubeSpelling<'a> {
    reader: Reader,
    palette: Palette,
    /// The scalars around the last level.
    around: Vec<Node<'a>>,
    /// A stored solution that has moves.
    moves: Option<Node<'a>>,
}

fn no_place_for_tubes() -> EditError {
    EditError::no_place("these tubes")
}

impl<'a> TubeSpelling<'a> {
    pub fn new(reader: Reader, document: &Document<'a>, pack: &Pack) -> Self {
        let mut around = Vec::new();
        let mut moves = None;
        let is_searching = pack.levels.iter().any(|level| level.solution.is_some());
        let note = |entry: Entry<'a, '_>| {
            around = entry.around.to_vec();
            if moves.is_none() && is_searching {
                let solution = reader
                    .finder
                    .record(&entry.node)
                    .ok()
                    .and_then(|record| record.solution);
                moves = solution.filter(|solution| {
                    moves::in_node(solution).is_some_and(|moves| !moves.is_empty())
                });
            }
        };
        reader
            .finder
            .places
            .first_levels(document, usize::MAX, note);
        Self {
            reader,
            palette: Palette::of(pack),
            around,
            moves,
        }
    }

    fn listed<'r>(&self, record: &Record<'r>) -> Result<Listed<'r>, EditError> {
        self.reader
            .finder
            .listed(record, &self.around)
            .map_err(|error| EditError::Misfit(error.message))
    }

    fn edits_of_tubes(&self, record: &Record, tubes: &Tubes) -> Option<Vec<Edit>> {
        let finder = &self.reader.finder;
        let rows = self
            .reader
            .reading
            .listing(tubes, &self.listed(record).ok()?);
        if let Some(list) = flat_list(&finder.places.puzzle, &record.node) {
            let models = Models {
                tubes: vec![Tube {
                    node: list.clone(),
                    balls: Some(list.clone()),
                }],
                reader: &self.reader,
                rules: tubes.rules(),
            };
            return Some(vec![Edit::replace(
                list.span.range(),
                list.relisted(&models.balls(&rows.concat())?)?,
            )]);
        }
        let models = Models {
            tubes: finder.tubes(&record.node),
            rules: tubes.rules(),
            reader: &self.reader,
        };
        let lists: Vec<Vec<Tube>> = finder
            .places
            .puzzle
            .0
            .iter()
            .map(|path| tubes_at(path, &record.node))
            .filter(|own| !own.is_empty())
            .collect();
        let heights = tubes.heights();
        let mut edits = Vec::new();
        let mut done = 0;
        for (at, own) in lists.iter().enumerate() {
            // Each list keeps its length, as far as that leaves a tube for each later one.
            let later_lists = lists.len() - at - 1;
            let left = rows
                .len()
                .checked_sub(done + later_lists)
                .filter(|&left| left > 0)?;
            let count = if later_lists == 0 {
                left
            } else {
                own.len().min(left)
            };
            let entry = |place: usize| {
                models.entry(
                    own,
                    done,
                    place,
                    &rows[done + place],
                    *heights.get(done + place).unwrap_or(&tubes.height()),
                )
            };
            let entries: Vec<String> = (0..count).map(entry).collect::<Option<_>>()?;
            let (first, last) = (&own.first()?.node, &own.last()?.node);
            edits.push(Edit::replace(
                first.entry().start..last.entry().end,
                entries.join(&record.node.parent_of(last)?.separator_before(last)),
            ));
            done += count;
        }
        Some(edits)
    }

    /// The entry of one move, like the entry `model`.
    fn entry_of_move(model: &Node, step: [u32; 2]) -> Option<String> {
        if model.kind == Kind::Text {
            return Some(model.spell_text(&moves::spelled_like(&[step], &model.as_text()?)));
        }
        // Anything besides the two tubes, such as a count of balls, would be that of the model.
        let ends = moves::ends(model).filter(|_| model.children().count() == 2)?;
        model.entry_with(
            ends.iter()
                .zip(step)
                .map(|(end, tube)| end.replace(&end.spell(&tube.into())))
                .collect(),
        )
    }
}

impl Spelling for TubeSpelling<'_> {
    fn takes_name(&self) -> bool {
        !self.reader.finder.places.is_own
    }

    fn adapt(&self, level: &mut Level, like: &Record) -> Result<(), EditError> {
        let mut tubes = self.palette.recolour(
            level
                .puzzle
                .as_ref()
                .and_then(Puzzle::get)
                .ok_or_else(no_place_for_tubes)?,
        )?;
        if !self.reader.finder.places.is_own && self.reader.finder.rule(like).is_none() {
            tubes = self
                .reader
                .reading
                .under_rule_of(tubes, &self.listed(like)?)?;
        }
        level.puzzle = Some(Puzzle::new(tubes));
        Ok(())
    }

    fn puzzle(
        &self,
        record: &Record,
        puzzle: &Puzzle,
        added: &mut Vec<(String, String)>,
    ) -> Result<Vec<Edit>, EditError> {
        let finder = &self.reader.finder;
        let new: &Tubes = puzzle.get().ok_or_else(no_place_for_tubes)?;
        let old = self.reader.reading.apply(&self.listed(record)?).ok();
        let has_same_balls = old.as_ref().is_some_and(|old| {
            old.named() == new.named()
                && old.heights() == new.heights()
                && old.rules() == new.rules()
        });
        let mut edits = if has_same_balls {
            Vec::new()
        } else {
            self.edits_of_tubes(record, new)
                .ok_or_else(no_place_for_tubes)?
        };

        if !has_same_balls {
            let old_tubes = old.as_ref().map_or(0, |old| old.heights().len());
            edits.extend(finder.rules.edits_of_level(
                &record.node,
                new.heights().len(),
                old_tubes,
                new.rules(),
            ));
        }

        let capacity = finder.capacity(record);
        for member in record.others.iter().filter(|member| {
            !has_same_balls
                && capacity
                    .as_ref()
                    .is_none_or(|capacity| capacity.span != member.span)
                && !finder.rules.maps(&member.key())
        }) {
            let fact = Fact::of_key(&member.key()).filter(|fact| {
                old.as_ref().and_then(|old| fact.count_in(old))
                    == member.as_number().map(|number| number as usize)
            });
            edits.extend(
                fact.and_then(|fact| fact.count_in(new))
                    .map(|count| member.replace(&member.spell(&count.into()))),
            );
        }
        let mut state =
            |member: Option<Node>, key: &str, value: Value, is_needed: bool| match member {
                Some(member) => edits.push(member.replace(&member.spell(&value))),
                None if is_needed && finder.places.is_own => {
                    added.push((key.to_owned(), spelled(&value, Syntax::Json)))
                }
                None => {}
            };
        if !has_same_balls {
            let is_list = new.is_uneven()
                || capacity
                    .as_ref()
                    .is_some_and(|capacity| capacity.kind == Kind::List);
            let value = if is_list {
                json!(new.heights())
            } else {
                json!(new.height())
            };
            state(capacity, "capacity", value, super::needs_capacity(new));
        }
        if old.as_ref().and_then(Tubes::rules) != new.rules() {
            let member = record.others.iter().find(|member| is_own_member(member));
            state(
                member.cloned(),
                "rules",
                json!(new.rules().cloned().unwrap_or_default()),
                true,
            );
        }
        let rule = new.rule().unwrap_or_default();
        if old.is_none_or(|old| old.rule().unwrap_or_default() != rule) {
            state(finder.rule(record), "rule", rule.name().into(), true);
        }
        Ok(edits)
    }

    fn solution(
        &self,
        solution: &str,
        old: Option<&Node>,
        syntax: Syntax,
    ) -> Result<String, EditError> {
        let moves = moves::numbered(solution, self.reader.reading.count_from);
        let has_moves = |old: &&Node| moves::in_node(old).is_some_and(|moves| !moves.is_empty());
        let Some(model) = old.filter(has_moves).or(self.moves.as_ref()) else {
            return Ok(match old {
                Some(old) if old.kind == Kind::List => old.spell(&json!(moves)),
                _ => spelled(&moves::spelled_like(&moves, "").into(), syntax),
            });
        };
        let entries = match model.children().next() {
            None => {
                return Ok(model.spell_text(&moves::spelled_like(
                    &moves,
                    &model.as_text().unwrap_or_default(),
                )));
            }
            Some(_) if moves.is_empty() => return Ok(model.spell(&json!([]))),
            Some(first) if first.kind == Kind::Number => Some(
                moves
                    .concat()
                    .iter()
                    .map(|tube| first.spell(&(*tube).into()))
                    .collect(),
            ),
            Some(first) => moves
                .iter()
                .map(|&step| Self::entry_of_move(&first, step))
                .collect::<Option<Vec<_>>>(),
        };
        let text = entries.and_then(|entries| model.relisted(&entries));
        text.map(|text| model.with_its_indent(text))
            .ok_or_else(|| EditError::no_place("moves that are only two tubes"))
    }
}
