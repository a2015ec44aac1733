//! One level of a pack.

use std::sync::Arc;

use serde_json::value::RawValue;

use crate::keys::KeyNames;
use crate::{Analysis, Diagnostic, Field, Outcome, Puzzle, Span, Status, Verdict, codes};

/// A key that the model has no field for. Its value is kept as JSON text, so that no digit is lost.
#[derive(Clone, Debug)]
pub struct Extra {
    /// The key as the file spells it.
    pub key: String,
    /// The value.
    pub value: Box<RawValue>,
}

impl Extra {
    /// A key whose value is text.
    pub fn text(key: impl Into<String>, value: &str) -> Self {
        Self::new(key, &value)
    }

    /// A key with any value.
    pub fn new(key: impl Into<String>, value: &impl serde::Serialize) -> Self {
        Self {
            key: key.into(),
            value: serde_json::value::to_raw_value(value).unwrap_or_default(),
        }
    }

    /// The value if it is a string, else its JSON.
    pub fn to_text(&self) -> String {
        serde_json::from_str(self.value.get()).unwrap_or_else(|_| self.value.get().to_owned())
    }
}

/// The spans of a level and its values in the source. A value's span excludes its key and quotes.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Spans {
    /// The whole level.
    pub level: Option<Span>,
    /// The title.
    pub title: Option<Span>,
    /// The puzzle.
    pub puzzle: Option<Span>,
    /// The stored solution, even if it is empty.
    pub solution: Option<Span>,
    /// The second, shorter solution.
    pub shorter: Option<Span>,
    /// The stated par, even if it is empty.
    pub par: Option<Span>,
}

impl Spans {
    /// The span of a title, a solution or a par.
    pub fn of(&self, field: Field) -> Option<Span> {
        match field {
            Field::Title => self.title,
            Field::Solution => self.solution,
            Field::Shorter => self.shorter,
            Field::Par => self.par,
            _ => None,
        }
    }
}

/// One level.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Level {
    /// The level's position in its file, from 1.
    pub index: u32,
    /// The level's position among the levels of all packs, once they have been sorted.
    pub rank: u32,
    /// The level's title.
    pub title: Option<String>,
    /// The starting position, unless it can't be read.
    pub puzzle: Option<Puzzle>,
    /// The stored solution, in the game's notation.
    pub solution: Option<String>,
    /// A second, shorter solution, which some formats keep beside the stored one.
    pub shorter: Option<Box<str>>,
    /// The par, where the file states one. See [`Level::effective_par`].
    pub par: Option<u32>,
    /// Other keys, in order.
    pub extra: Vec<Extra>,
    /// The keys that the file uses for the level's values.
    pub key_names: Option<Arc<KeyNames>>,
    /// Where the level and its values are in the source.
    pub spans: Spans,
    /// What a prune or search found.
    pub outcome: Option<Box<Outcome>>,
    /// The results of `analyse`.
    pub analysis: Option<Box<Analysis>>,
    /// The diagnostics about this level.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether some part of the level could not be read.
    pub damaged: bool,
    /// Whether another shard handles this level. If so, it is neither searched nor reported.
    pub elsewhere: bool,
    /// Whether the level has an unknown key that may change its rules. If so, nothing can be proved
    /// about it.
    pub has_unknown_rule: bool,
}

impl Level {
    /// Creates a level that has only a starting position.
    pub fn new(puzzle: Puzzle) -> Self {
        Self {
            puzzle: Some(puzzle),
            ..Self::default()
        }
    }

    /// Records a diagnostic. A diagnostic without a span gets the span of the puzzle.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.reserve_exact(1);
        self.diagnostics
            .push(diagnostic.at(self.spans.puzzle.or(self.spans.level)));
    }

    /// Records a diagnostic whose span counts from the start of the value at `value`.
    pub fn report_within(&mut self, value: Option<Span>, mut diagnostic: Diagnostic) {
        diagnostic.span = value.map(|value| value.narrow(diagnostic.span));
        self.report(diagnostic);
    }

    /// Records that a part of the level can't be read.
    pub fn reject(&mut self, error: Diagnostic) {
        self.damaged = true;
        self.report(error);
    }

    /// The puzzle, if it is valid. If it is invalid, reports that once and returns `None`.
    pub fn playable(&mut self) -> Option<Puzzle> {
        let Some(error) = self.puzzle.as_ref()?.fault() else {
            return self.puzzle.clone();
        };
        if !self
            .diagnostics
            .iter()
            .any(|seen| seen.code == error.code && seen.message == error.message)
        {
            self.reject(error);
        }
        None
    }

    /// The title, a solution or the par, as text.
    pub fn text_of(&self, field: Field) -> Option<String> {
        match field {
            Field::Title => self.title.clone(),
            Field::Solution => self.solution.clone(),
            Field::Shorter => self.shorter.as_deref().map(String::from),
            Field::Par => self.par.map(|par| par.to_string()),
            _ => None,
        }
    }

    /// Sets the title, a solution or the par from text. An empty text removes the value.
    pub fn set_text(&mut self, field: Field, text: &str) {
        let text = Some(text).filter(|text| !text.is_empty());
        match field {
            Field::Title => self.title = text.map(String::from),
            Field::Solution => self.solution = text.map(String::from),
            Field::Shorter => self.shorter = text.map(Box::from),
            Field::Par => self.par = text.and_then(|text| text.parse().ok()),
            _ => {}
        }
    }

    /// One of the level's other keys.
    pub fn key(&self, key: &str) -> Option<&Extra> {
        self.extra.iter().find(|extra| extra.key == key)
    }

    /// Sets one of the level's other keys, adding it if necessary.
    pub fn set_key(&mut self, new: Extra) {
        match self.extra.iter_mut().find(|extra| extra.key == new.key) {
            Some(old) => *old = new,
            None => self.extra.push(new),
        }
    }

    /// The stated par, or else the length of the stored solution.
    pub fn effective_par(&self) -> Option<u32> {
        self.par.or_else(|| self.solution_length())
    }

    /// The length of the solution that was found, or else the par.
    pub fn length(&self) -> Option<u32> {
        let found = self.outcome.as_ref().and_then(|outcome| outcome.length);
        found.or_else(|| self.effective_par())
    }

    /// The level's difficulty, once it has been analysed.
    pub fn difficulty(&self) -> Option<f64> {
        self.analysis.as_ref()?.difficulty
    }

    /// The number of moves in the stored solution, for a game that counts them.
    pub fn solution_length(&self) -> Option<u32> {
        let puzzle = self
            .puzzle
            .as_ref()
            .filter(|puzzle| puzzle.game().has_par)?;
        puzzle.count_moves(self.solution.as_ref()?).ok()
    }

    /// If the level names no rule and `solution` loses under the default, finds a rule under which
    /// it wins. Returns the rule's option and choice, such as `("rule", "water")`.
    pub fn rule_that_wins(&self, solution: &str) -> Option<(&'static str, &'static str)> {
        let wins = |puzzle: &Puzzle| matches!(puzzle.replay(solution), Verdict::Wins(_));
        let puzzle = self
            .puzzle
            .as_ref()
            .filter(|puzzle| puzzle.fault().is_none() && !wins(puzzle))?;
        let mut others = puzzle.under_each_rule().into_iter();
        others
            .find(|(.., other)| wins(other))
            .map(|(option, choice, _)| (option, choice))
    }

    /// Whether a stored solution wins only under a rule that the level does not name. The fault is
    /// then the missing rule, which a new solution would not fix.
    pub fn lacks_its_rule(&self) -> bool {
        let mut solutions = [self.solution.as_deref(), self.shorter.as_deref()]
            .into_iter()
            .flatten();
        solutions.any(|solution| self.rule_that_wins(solution).is_some())
    }

    /// Sets the outcome, and reports it if it is a disproof or was cut short.
    pub fn conclude(&mut self, mut outcome: Outcome) {
        self.diagnostics.retain(|earlier| {
            !earlier.is(&codes::BUDGET_EXHAUSTED) && !earlier.is(&codes::UNSOLVABLE)
        });
        if self.has_unknown_rule && outcome.status != Status::Unknown {
            let usually = match outcome.length {
                Some(length) => format!(
                    "; under the usual ones, {} would win",
                    crate::text::count(length, "move")
                ),
                None if outcome.is_dead() => "; under the usual ones, nothing would win".to_owned(),
                None => String::new(),
            };
            let reason = format!("its rules are not known{usually}");
            outcome = Outcome::new(Status::Unknown).explained(reason);
        }
        if outcome.lower_bound.is_some() {
            outcome.rule = self.puzzle.as_ref().and_then(Puzzle::rule).map(Into::into);
        }
        if outcome.is_dead() {
            self.report(
                codes::UNSOLVABLE.says(
                    outcome
                        .explanation
                        .as_deref()
                        .unwrap_or("there is no solution"),
                ),
            );
            // The reason is already in the diagnostic, and a million dead levels can't afford two
            // copies.
            outcome
                .explanation
                .take_if(|_| outcome.status == Status::Unsolvable);
        } else if let Some(stop) = outcome.stopped_by {
            let known = if outcome.lower_bound.is_some() {
                format!(": {outcome}")
            } else {
                String::new()
            };
            self.report(codes::BUDGET_EXHAUSTED.says(format!("{stop} before a proof{known}")));
        }
        self.outcome = Some(Box::new(outcome));
    }
}
