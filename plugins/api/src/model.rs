//! Packs and levels: where every reader and writer meets.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::value::RawValue;

use crate::allowance::Allowance;
use crate::keys::KeyNames;
use crate::{
    Analysis, Annotation, Cancel, Cutoff, Diagnostic, Field, GameInfo, MemoryPool, Outcome,
    PackLayout, Puzzle, ReadOptions, Source, Span, Status, Verdict, codes,
};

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

/// What a pack says about itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Metadata {
    /// Its name, where the file or an index states one.
    pub name: Option<String>,
    /// Who made it.
    pub author: Option<String>,
    /// Where it is from.
    pub url: Option<String>,
    /// What it is.
    pub description: Option<String>,
    /// Other keys, in order.
    pub extra: Vec<Extra>,
    /// What only the format that it came from can use, under that format's name.
    pub private: Vec<Extra>,
}

impl Metadata {
    /// Its name, author, URL and description.
    pub fn fields(&self) -> [(Field, Option<&str>); 4] {
        [
            (Field::Name, self.name.as_deref()),
            (Field::Author, self.author.as_deref()),
            (Field::Url, self.url.as_deref()),
            (Field::Description, self.description.as_deref()),
        ]
    }
}

/// The levels of one file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pack {
    /// The file.
    pub source: Arc<Source>,
    /// The format that the file is in, if it could be told.
    pub format: Option<String>,
    /// The format that the levels were first read from; the JSON model passes it on.
    pub origin: Option<String>,
    /// The game of all its levels.
    pub game: Option<&'static GameInfo>,
    /// Name, author and the like.
    pub metadata: Metadata,
    /// The folders between the one that was named as input and the file.
    pub subfolder: PathBuf,
    /// Its place in its folder's index.
    pub listed_at: Option<usize>,
    /// The levels, unreadable ones included.
    pub levels: Vec<Level>,
    /// Diagnostics about the pack as a whole.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether some part outside any level could not be read.
    pub damaged: bool,
    /// The options that its file was read with.
    pub read_options: ReadOptions,
    /// How its file holds the levels.
    pub layout: PackLayout,
    /// Its file as it was read, which no stage changes. A folder that is read as one pack has one for each
    /// file. For a single file it is kept only if a stage has [`Need::PacksAsRead`](crate::Need::PacksAsRead).
    pub as_read: Vec<Arc<Pack>>,
    /// For a screenshot, what the reader has seen in it.
    pub annotations: Vec<Annotation>,
    levels_read: u32,
    allowance: Allowance,
}

impl Pack {
    /// A pack with nothing read yet.
    pub fn new(source: Arc<Source>) -> Self {
        Self {
            source,
            format: None,
            origin: None,
            game: None,
            metadata: Metadata::default(),
            subfolder: PathBuf::new(),
            listed_at: None,
            levels: Vec::new(),
            diagnostics: Vec::new(),
            damaged: false,
            read_options: ReadOptions::default(),
            layout: PackLayout::default(),
            annotations: Vec::new(),
            as_read: Vec::new(),
            levels_read: 0,
            allowance: Allowance::default(),
        }
    }

    /// Appends a level and gives it the next number. After a [`Pack::cutoff`] it does nothing.
    pub fn push(&mut self, mut level: Level) {
        if self.cutoff().is_some() {
            return;
        }
        // Most levels of a file have the same names, and then share them.
        if let Some(last) = self
            .levels
            .last()
            .filter(|last| last.key_names == level.key_names)
        {
            level.key_names = last.key_names.clone();
        }
        self.allowance.count_level(&level);
        self.levels_read += 1;
        level.index = self.levels.len() as u32 + 1;
        self.levels.push(level);
    }

    /// Records that a part of the file can't be read.
    pub fn reject(&mut self, error: Diagnostic) {
        self.damaged = true;
        if self.cutoff().is_none() {
            self.allowance.count_error();
            self.diagnostics.push(error);
        }
    }

    /// Why it takes no more levels. A reader should stop once there is a reason.
    pub fn cutoff(&self) -> Option<Cutoff> {
        let is_interrupted = self.allowance.cancel.is_interrupted();
        self.allowance
            .cutoff
            .or(is_interrupted.then_some(Cutoff::Interrupted))
    }

    /// Makes each further level take its room from `memory`, and takes none once `cancel` is set.
    #[doc(hidden)]
    pub fn limit(&mut self, memory: MemoryPool, cancel: Cancel) {
        self.allowance.cancel = cancel;
        self.allowance.memory = memory;
    }

    /// How many levels its file has, those that a stage has since left out included.
    pub fn levels_read(&self) -> u32 {
        self.levels_read
    }

    /// The file as read that has the level with this [`Level::index`], and the level's place in it from 0.
    pub fn home_of(&self, index: u32) -> Option<(&Arc<Pack>, usize)> {
        let mut left = (index as usize).checked_sub(1)?;
        self.as_read
            .iter()
            .find_map(|file| match left.checked_sub(file.levels.len()) {
                Some(rest) => {
                    left = rest;
                    None
                }
                None => Some((file, left)),
            })
    }

    /// Its stated name, or else the stem of its file.
    pub fn name(&self) -> Cow<'_, str> {
        self.metadata
            .name
            .as_deref()
            .map_or_else(|| self.source.stem(), Cow::from)
    }

    /// Every diagnostic, with its level if it has one.
    pub fn all_diagnostics(&self) -> impl Iterator<Item = (Option<&Level>, &Diagnostic)> {
        let in_levels = self
            .levels
            .iter()
            .flat_map(|level| level.diagnostics.iter().map(move |d| (Some(level), d)));
        self.diagnostics
            .iter()
            .map(|diagnostic| (None, diagnostic))
            .chain(in_levels)
    }
}

/// Where a level and its values stand in the source. A value's span leaves out its key and quotes.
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
    /// That of a title, a solution or a par.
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
    /// Its position in its file, from 1.
    pub index: u32,
    /// Its place among the levels of all packs, once they have been sorted.
    pub rank: u32,
    /// Its title.
    pub title: Option<String>,
    /// Its start, unless that can't be read.
    pub puzzle: Option<Puzzle>,
    /// The stored solution, in the game's notation.
    pub solution: Option<String>,
    /// A second, shorter solution, which some formats keep beside the stored one.
    pub shorter: Option<Box<str>>,
    /// The par, where the file states one. See [`Level::effective_par`].
    pub par: Option<u32>,
    /// Other keys, in order.
    pub extra: Vec<Extra>,
    /// The file's own names for its values.
    pub key_names: Option<Arc<KeyNames>>,
    /// Where it stands in the source.
    pub spans: Spans,
    /// What a prune or search found.
    pub outcome: Option<Box<Outcome>>,
    /// How it plays.
    pub analysis: Option<Box<Analysis>>,
    /// Diagnostics about it.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether some part of it could not be read.
    pub damaged: bool,
    /// Whether another shard answers for it. It is then neither searched nor reported.
    pub elsewhere: bool,
    /// Whether it has a key that may change its rules. No search can then prove it dead.
    pub has_unknown_rule: bool,
}

impl Level {
    /// A level with this start and nothing else.
    pub fn new(puzzle: Puzzle) -> Self {
        Self {
            puzzle: Some(puzzle),
            ..Self::default()
        }
    }

    /// Records a diagnostic. One without a place is put at the puzzle.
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

    /// The puzzle, if it keeps the rules of its game. If not, that is reported, once.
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

    /// Its title, a solution or its par, as text.
    pub fn text_of(&self, field: Field) -> Option<String> {
        match field {
            Field::Title => self.title.clone(),
            Field::Solution => self.solution.clone(),
            Field::Shorter => self.shorter.as_deref().map(String::from),
            Field::Par => self.par.map(|par| par.to_string()),
            _ => None,
        }
    }

    /// Sets its title, a solution or its par from text. An empty text takes the value away.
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

    /// The value of one of its other keys.
    pub fn key(&self, key: &str) -> Option<&Extra> {
        self.extra.iter().find(|extra| extra.key == key)
    }

    /// Gives one of its other keys a value, or adds the key.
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

    /// Its difficulty, once it has been analysed.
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

    /// If the level names no rule and `solution` loses under the default one, the option and the choice
    /// of a rule under which it wins.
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

    /// Whether one of its solutions wins only under a rule that the level does not name. The rule is
    /// then missing, and a new solution would not repair that.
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
            // A million dead levels can't afford the reason twice.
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
