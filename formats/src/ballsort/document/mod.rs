//! Ball Sort in JSON, YAML, Unity's assets and source code. The native shape is `{"tubes": […]}`.

mod edit;
mod models;
mod read;
mod rule_edits;
mod rules;
mod shapes;
mod suggestions;
mod tubes;
mod write;

use puzzlepipe_api::layout::Suggestion;
use puzzlepipe_api::{
    AnyLayout, Diagnostic, EditError, Field, FormatInfo, Game, Level, Puzzle, ReadOptions,
};
use puzzlepipe_ballsort::Tubes;
use puzzlepipe_document::layout::first_records;
use puzzlepipe_document::layout::question::Answer;
use puzzlepipe_document::{
    Document, DocumentFormat, Keys, Kind, Layout, LevelPaths, Members, Node, Paths, Record, Shape,
    Site, Syntax,
};

use super::layout::{OPTIONS, TubesLayout, explain};
use super::propose::{MAX_SAMPLES, propose};
use super::{moves, palette};
use crate::rank;

const INFO: FormatInfo = FormatInfo {
    name: "ballsort",
    about: "Ball Sort and Water Sort, in JSON, YAML, Unity assets or source code",
    extensions: &["json", "jsonl"],
    game: Some(Tubes::INFO.name),
    holds: &[Field::Title, Field::Solution, Field::Par, Field::LevelExtra],
};

/// The `ballsort` format.
pub const BALL_SORT: DocumentFormat<TubesLayout> = DocumentFormat::new(&INFO)
    .with_options(OPTIONS)
    .with_scores(rank::TUBES_IN_DOCUMENT)
    .with_writer(write::write);

impl Layout for TubesLayout {
    fn paths(&self) -> &LevelPaths {
        &self.paths
    }

    fn puzzle(&self) -> Option<&Paths> {
        self.tubes.as_ref()
    }

    fn at(&self, site: &Site) -> Self {
        Self {
            paths: self.paths.at(site),
            tubes: Some(site.puzzle.clone()),
            ..self.clone()
        }
    }

    fn with_flags(self, flags: &ReadOptions) -> Self {
        self.and_flags(flags)
    }

    fn native_puzzle(&self, level: &Node) -> Option<Paths> {
        shapes::native(self, level)
    }

    fn shapes(&self, node: &Node, keys: Keys) -> Vec<Shape> {
        shapes::shapes(self, node, keys)
    }

    fn propose(&self, document: &Document) -> Result<Vec<Self>, Diagnostic> {
        let sampled = |layout: Self| {
            let samples = first_records(&layout, document, MAX_SAMPLES, |record| {
                layout.sample(record)
            });
            (layout, samples)
        };
        propose(
            &shapes::spellings(self, document)
                .into_iter()
                .map(sampled)
                .collect::<Vec<_>>(),
        )
    }

    fn read(&self, record: &Record, level: &mut Level) -> Result<(), Diagnostic> {
        self.read_level(record, level)
    }

    fn edit(
        &self,
        record: &Record,
        puzzle: &Puzzle,
        members: &mut Members,
    ) -> Result<(), EditError> {
        self.edit_puzzle(record, puzzle, members)
    }

    fn read_solution(&self, solution: &Node) -> Option<String> {
        let count_from = self.count_from.unwrap_or(1);
        match solution
            .as_text()
            .filter(|_| solution.kind() == Kind::Text && solution.hex_digits().is_none())
        {
            // A mistake in our notation is reported as that of any stored solution.
            Some(text) => moves::read_text(&text, count_from)
                .or((self.paths.is_native || text.contains('>')).then(|| text.into())),
            None => moves::in_node(solution).map(|moves| moves::notation(&moves, count_from)),
        }
    }

    fn spell_solution(
        &self,
        solution: &str,
        like: Option<&Node>,
        syntax: Syntax,
    ) -> Result<String, EditError> {
        edit::spell_moves(
            &moves::numbered(solution, self.count_from.unwrap_or(1)),
            like,
            syntax,
        )
    }

    fn palette(&self, levels: &[Level]) -> Vec<String> {
        palette::palette(levels)
    }

    fn adapt(&self, level: &mut Level, like: &Record, palette: &[String]) -> Result<(), EditError> {
        self.adapt_level(level, like, palette)
    }

    fn derived_keys(&self, record: &Record) -> Vec<String> {
        self.counting_keys(record)
    }

    fn explain(key: &str, value: &serde_json::Value) -> Option<Answer> {
        explain(key, value)
    }

    fn remarks(&self, document: &Document) -> Vec<Diagnostic> {
        self.unmatched_rules(document)
    }

    fn suggestions(&self, record: &Record) -> Vec<Suggestion> {
        suggestions::suggestions(self, record)
    }

    fn erased(&self) -> AnyLayout {
        self.to_any()
    }
}
