//! Writes tubes and moves into a document, in the style that the document already uses.

use itertools::Itertools;
use puzzlepipe_api::{Edit, EditError, Level, Puzzle};
use puzzlepipe_ballsort::Tubes;
use puzzlepipe_document::{Kind, Members, Node, Record, Syntax, spelled};
use serde_json::json;

use super::models::Models;
use super::rules::is_own_member;
use super::tubes::{Tube, flat_list};
use crate::ballsort::layout::TubesLayout;
use crate::ballsort::listed::Listed;
use crate::ballsort::read::needs_capacity;
use crate::ballsort::stated::Fact;
use crate::ballsort::{moves, palette};

fn no_place() -> EditError {
    EditError::no_place("these tubes")
}

fn misfit(error: puzzlepipe_api::Diagnostic) -> EditError {
    EditError::Misfit(error.message)
}

impl TubesLayout {
    /// The edits that replace the level's `old` tubes with `tubes`.
    fn edits_of_tubes(&self, record: &Record, old: &Listed, tubes: &Tubes) -> Option<Vec<Edit>> {
        let rows = self.listing(tubes, old);
        let models = |own| Models {
            tubes: own,
            layout: self,
            rules: tubes.rules(),
        };
        if let Some(list) = flat_list(self, &record.node) {
            let balls = models(vec![Tube::bare(list)]).balls(&rows.concat())?;
            return Some(vec![Edit::replace(
                list.span().range(),
                list.relisted(&balls)?,
            )]);
        }
        let models = models(self.tubes_of(&record.node));
        let lists = self
            .paths_to_tubes()
            .iter()
            .map(|path| self.tubes_at(path, &record.node));
        let lists = lists.filter(|own| !own.is_empty()).collect_vec();
        let heights = tubes.heights();
        let mut edits = Vec::new();
        let mut done = 0;
        for (at, own) in lists.iter().enumerate() {
            // Each list keeps its length, unless that would leave a later list without a tube.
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
            let (first, last) = own
                .iter()
                .map(|tube| tube.node)
                .minmax_by_key(|node| node.entry().start)
                .into_option()?;
            let separator = record.node.parent_of(&last)?.separator_before(&last);
            edits.push(Edit::replace(
                first.entry().start..last.entry().end,
                entries.join(&separator),
            ));
            done += count;
        }
        Some(edits)
    }

    /// The members of the level itself that state a fact about its puzzle.
    fn own_statements<'r>(&self, record: &'r Record) -> Result<Vec<(Fact, Node<'r>)>, EditError> {
        let (_, mut statements) = self
            .stated(Some(&record.node), record.keys())
            .map_err(misfit)?;
        statements.retain(|(_, member)| {
            record.node.entry().contains(&member.span().range().start) || member.is_merged()
        });
        Ok(statements)
    }

    /// The other keys of a level whose values are derived from its puzzle.
    pub(super) fn counting_keys(&self, record: &Record) -> Vec<String> {
        let statements = self.own_statements(record).unwrap_or_default().into_iter();
        statements
            .map(|(_, member)| member.key().into())
            .chain(["tube_keys".to_owned()])
            .collect()
    }

    pub(super) fn adapt_level(
        &self,
        level: &mut Level,
        like: &Record,
        palette: &[String],
    ) -> Result<(), EditError> {
        let mut tubes = palette::recoloured(level, palette, self.paths.is_native)?;
        let states_rule = self
            .own_statements(like)?
            .iter()
            .any(|(fact, _)| *fact == Fact::Rule);
        if !self.paths.is_native && !states_rule {
            tubes = self.under_rule_of(tubes, &self.listed(like).map_err(misfit)?)?;
        }
        level.puzzle = Some(Puzzle::new(tubes));
        Ok(())
    }

    pub(super) fn edit_puzzle(
        &self,
        record: &Record,
        puzzle: &Puzzle,
        members: &mut Members,
    ) -> Result<(), EditError> {
        let new: &Tubes = puzzle.get().ok_or_else(no_place)?;
        let listed = self.listed(record).map_err(misfit)?;
        let old = self.puzzle_of(&listed).ok();
        let statements = self.own_statements(record)?;
        let member = |wanted| {
            statements
                .iter()
                .find(|(fact, _)| *fact == wanted)
                .map(|(_, member)| member)
        };
        let is_native = self.paths.is_native;

        let rule = new.rule().unwrap_or_default();
        if self.must_state_rule(&listed, new) && (is_native || member(Fact::Rule).is_some()) {
            members.set(member(Fact::Rule), "rule", &rule.name().into());
        }
        if old.as_ref().is_some_and(|old| {
            (old.named(), old.heights(), old.rules()) == (new.named(), new.heights(), new.rules())
        }) {
            return Ok(());
        }

        let old_tubes = old.as_ref().map_or(0, |old| old.heights().len());
        let edits = self
            .edits_of_tubes(record, &listed, new)
            .ok_or_else(no_place)?;
        let of_rules = self.rule_paths().edits_of_level(
            &record.node,
            new.heights().len(),
            old_tubes,
            new.rules(),
        );
        edits
            .into_iter()
            .chain(of_rules)
            .for_each(|edit| members.push(edit));
        // A reader would otherwise ask how many empty tubes are left out.
        if is_native && new.free_places() == 0 && member(Fact::Empty).is_none() {
            members.set(None, "empty", &json!(0));
        }
        for fact in [Fact::Empty, Fact::Total] {
            let is_count = |member: &&Node| {
                old.as_ref().and_then(|old| fact.count_in(old))
                    == member.as_number().map(|count| count as usize)
            };
            if let Some(member) = member(fact).filter(is_count) {
                members.set(Some(member), "", &json!(fact.count_in(new)));
            }
        }
        let capacity = member(Fact::Capacity);
        if capacity.is_some() || (is_native && needs_capacity(new)) {
            let is_list = new.is_uneven() || !listed.stated.heights.is_empty();
            members.set(
                capacity,
                "capacity",
                &if is_list {
                    json!(new.heights())
                } else {
                    json!(new.height())
                },
            );
        }
        let own_rules = record.others.iter().find(|member| is_own_member(member));
        if old.as_ref().and_then(Tubes::rules) != new.rules() && (is_native || own_rules.is_some())
        {
            members.set(
                own_rules,
                "rules",
                &json!(new.rules().cloned().unwrap_or_default()),
            );
        }
        Ok(())
    }
}

/// The text of one move, in the style of the move `model`.
fn entry_of_move(model: &Node, step: [u32; 2]) -> Option<String> {
    if model.kind() == Kind::Text {
        return Some(model.spell_text(&moves::spelled_like(&[step], &model.as_text()?)));
    }
    // A move that has more than two tubes' numbers, such as a count of balls, can't be copied: the
    // count would be that of the model.
    let ends = moves::ends(model).filter(|_| model.child_count() == 2)?;
    model.entry_with(
        ends.iter()
            .zip(step)
            .map(|(end, tube)| end.replace(&end.spell(&tube.into())))
            .collect(),
    )
}

/// The text for `steps`, spelled like the solution `like`.
pub(super) fn spell_moves(
    steps: &[[u32; 2]],
    like: Option<&Node>,
    syntax: Syntax,
) -> Result<String, EditError> {
    let model = like.map(|like| super::tubes::hex_list(*like, None));
    let Some(model) = model.filter(|model| matches!(model.kind(), Kind::List | Kind::Text)) else {
        return Ok(spelled(&moves::spelled_like(steps, "").into(), syntax));
    };
    let entries = match model.children().next().filter(|_| !steps.is_empty()) {
        None if model.kind() == Kind::List => return Ok(model.spell(&json!(steps))),
        None => {
            return Ok(model.spell_text(&moves::spelled_like(
                steps,
                &model.as_text().unwrap_or_default(),
            )));
        }
        Some(first) if first.kind() == Kind::Number => Some(
            steps
                .concat()
                .iter()
                .map(|&tube| first.spell(&tube.into()))
                .collect(),
        ),
        Some(first) => steps
            .iter()
            .map(|&step| entry_of_move(&first, step))
            .collect::<Option<Vec<_>>>(),
    };
    let text = entries.and_then(|entries| model.relisted(&entries));
    text.map(|text| model.with_its_indent(text))
        .ok_or_else(|| EditError::no_place("moves that are only two tubes"))
}
