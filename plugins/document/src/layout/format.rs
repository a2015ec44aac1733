//! The [`Format`] that reads and edits documents with a [`Layout`].

use std::marker::PhantomData;

use itertools::Itertools;
use puzzlepipe_api::layout::{LayoutTable, Layouts, Suggestion};
use puzzlepipe_api::{
    AnyLayout, Diagnostic, Editor, Format, FormatInfo, Level, NEARLY_FITS, Output, Pack,
    PluginOption, Puzzle, ReadOptions, Registry, Source, codes,
};

use super::{Fit, Layout, Site, editor, first_records, question, sites, walk};
use crate::{Document, Kind, Step, Syntax, first_value};

/// How many levels are searched for one that two layouts read differently, to draw in the error.
const MAX_DRAWN: usize = 50;
/// How many levels are inspected to decide whether a file fits a layout, and to suggest more keys.
const MAX_SNIFFED: usize = 1000;
const MAX_SUGGESTIONS: usize = 12;

/// The scores that a [`DocumentFormat`] returns from [`Format::sniff`] and [`Format::resembles`].
#[derive(Clone, Copy, Debug)]
pub struct Scores {
    /// The score for a native file.
    pub native: u8,
    /// The score for any other document with valid puzzles.
    pub valid: u8,
    /// The similarity score for a document whose puzzles have mistakes.
    pub near: u8,
}

/// A format that reads JSON, YAML, Unity assets and source code with the layout `L`, and writes back
/// into them.
pub struct DocumentFormat<L> {
    info: &'static FormatInfo,
    options: &'static [PluginOption],
    scores: Scores,
    write: Option<fn(&Pack, &mut Output)>,
    layout: PhantomData<fn() -> L>,
}

impl<L: Layout> DocumentFormat<L> {
    /// Creates a format that has no options, and can only write into existing files.
    pub const fn new(info: &'static FormatInfo) -> Self {
        Self {
            info,
            options: &[],
            scores: Scores {
                native: 75,
                valid: 61,
                near: 37,
            },
            write: None,
            layout: PhantomData,
        }
    }

    /// Sets the reading options that [`Layout::with_flags`] uses.
    pub const fn with_options(self, options: &'static [PluginOption]) -> Self {
        Self { options, ..self }
    }

    /// Sets the scores that rank this format among the others.
    pub const fn with_scores(self, scores: Scores) -> Self {
        Self { scores, ..self }
    }

    /// Sets the function that writes new files.
    pub const fn with_writer(self, write: fn(&Pack, &mut Output)) -> Self {
        Self {
            write: Some(write),
            ..self
        }
    }
}

fn sites_of(layout: &impl Layout, document: &Document, is_declared: bool) -> Vec<Site> {
    let native = sites::native(layout, document)
        .filter(|_| layout.paths().levels.is_none() && layout.puzzle().is_none());
    match native {
        Some(site) => vec![Site {
            is_native: !is_declared,
            ..site
        }],
        None => sites::search(layout, document),
    }
}

fn first_puzzles(layout: &impl Layout, document: &Document) -> Vec<Option<Puzzle>> {
    first_records(layout, document, MAX_DRAWN, |record| {
        let mut level = Level::default();
        layout.read(record, &mut level).ok().and(level.puzzle)
    })
}

/// Chooses the layout for `document`. If the user must choose or confirm one, adds the error
/// `ambiguous` to `pack` and returns `None`.
fn choose<L: Layout>(
    document: &Document,
    options: &ReadOptions,
    pack: &mut Pack,
) -> Result<Option<L>, Diagnostic> {
    if let Some(settled) = options.settled.as_ref().and_then(AnyLayout::get::<L>) {
        return Ok(Some(settled.clone()));
    }
    let declared = options.declared.as_ref().and_then(AnyLayout::get::<L>);
    let open = declared.cloned().unwrap_or_default().with_flags(options);
    let sites = sites_of(&open, document, options.is_declared);
    let mut candidates = Vec::new();
    let mut error = codes::SYNTAX
        .says("nothing in the file reads as a puzzle")
        .with_help(codes::OTHER_WAYS_TO_READ);
    for site in &sites {
        let placed = open.at(site);
        walk::check_unchanged(&placed, document)?;
        match placed.propose(document) {
            Ok(proposed) => candidates.extend(proposed),
            Err(contradiction) => error = contradiction,
        }
    }
    let Some(first) = candidates.first() else {
        return Err(error);
    };
    // Data that only resembles a puzzle may be something else, so the user must confirm it before
    // it gets a verdict.
    let has_playable = || {
        first_puzzles(first, document)
            .iter()
            .flatten()
            .any(|puzzle| puzzle.fault().is_none())
    };
    let is_doubtful = |site: &&Site| {
        site.needs_confirmation
            || (site.fit < Fit::Valid && !site.is_whole_file() && has_playable())
    };
    let doubtful = sites
        .iter()
        .find(is_doubtful)
        .map(|site| serde_json::json!(site.puzzle));
    if candidates.len() == 1 && doubtful.is_none() {
        return Ok(candidates.pop());
    }
    let table = first.erased().table;
    let unconfirmed = table
        .iter()
        .filter(|(key, value)| *key != "levels" && Some(*value) == doubtful.as_ref())
        .map(|(key, _)| &**key)
        .collect_vec();
    question::ask(
        pack,
        candidates.iter().map(L::erased).collect(),
        &unconfirmed,
        L::explain,
        &|place| first_puzzles(&candidates[place], document),
    );
    Ok(None)
}

/// The similarity score of a file that does not parse, so that it is reported as a broken document.
fn likeness_of_broken(source: &Source) -> u8 {
    const FAINT: u8 = 10;
    let json = first_value(source).filter(|(_, headings)| headings.is_empty());
    match (Syntax::of(source), json) {
        (Syntax::Json, Some(_)) if ["json", "jsonl"].contains(&&*source.extension()) => NEARLY_FITS,
        (Syntax::Json, Some((text, _)))
            if text.starts_with('{') || text[1..].trim_start().starts_with(['[', '{', '"']) =>
        {
            FAINT
        }
        (Syntax::Json, _) => 0,
        _ if source.text().starts_with("%YAML") => NEARLY_FITS,
        _ => FAINT,
    }
}

impl<L: Layout> Format for DocumentFormat<L> {
    fn info(&self) -> &'static FormatInfo {
        self.info
    }

    fn options(&self) -> &'static [PluginOption] {
        self.options
    }

    fn layouts(&self) -> Option<&dyn Layouts> {
        Some(self)
    }

    fn sniff(&self, source: &Source) -> u8 {
        let Some(document) = Document::sniffed(source) else {
            return 0;
        };
        let layout = L::default();
        if self.scores.native > 0 && sites::native(&layout, &document).is_some() {
            return self.scores.native;
        }
        let is_valid = sites::search(&layout, &document)
            .iter()
            .any(|site| site.fit == Fit::Valid);
        if is_valid { self.scores.valid } else { 0 }
    }

    fn highest_score(&self) -> u8 {
        self.scores.native.max(self.scores.valid)
    }

    fn resembles(&self, source: &Source) -> u8 {
        let Some(document) = Document::sniffed(source) else {
            // Several formats read documents. The one with the highest score for valid documents
            // reports the broken ones.
            return Some(likeness_of_broken(source))
                .filter(|&likeness| likeness > 0)
                .map_or(0, |likeness| likeness + self.scores.valid / 70);
        };
        let likeness = |site: Site| match site.fit {
            _ if site.is_native => self.scores.near + 4,
            Fit::Solved | Fit::Faint if site.is_whole_file() => self.scores.near,
            Fit::No | Fit::Solved | Fit::Faint => self.scores.near / 2,
            Fit::Near | Fit::Valid => self.scores.near,
        };
        sites_of(&L::default(), &document, false)
            .into_iter()
            .map(likeness)
            .max()
            .unwrap_or(0)
    }

    fn read(&self, source: &Source, options: &ReadOptions, _: &Registry, pack: &mut Pack) {
        pack.layout.is_foreign = true;
        let read = Document::parse(source).and_then(|document| {
            if let Some(layout) = choose::<L>(&document, options, pack)? {
                pack.layout.is_foreign = !layout.paths().is_native;
                pack.layout.used = Some(layout.erased());
                walk::read(&layout, &document, pack);
                pack.diagnostics.extend(layout.remarks(&document));
            }
            Ok(())
        });
        if let Err(error) = read {
            pack.reject(error);
        }
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        match self.write {
            Some(write) => write(pack, out),
            None => {
                let message = format!(
                    "`{}` writes only into a file that exists; name one with `--like`",
                    self.info.name
                );
                out.report(None, codes::UNWRITABLE.says(message));
            }
        }
    }

    fn editor<'a>(&self, pack: &'a Pack) -> Box<dyn Editor + 'a> {
        let layout = pack.layout.used.as_ref().and_then(AnyLayout::get::<L>);
        editor(
            pack,
            Document::parse(&pack.source).ok().zip(layout.cloned()),
        )
    }
}

impl<L: Layout> Layouts for DocumentFormat<L> {
    fn keys(&self) -> Vec<(String, String)> {
        let schema = schemars::schema_for!(L);
        let keys = schema
            .get("properties")
            .and_then(|keys| keys.as_object())
            .into_iter()
            .flatten();
        keys.map(|(key, schema)| {
            (
                key.clone(),
                schema["description"]
                    .as_str()
                    .unwrap_or_default()
                    .replace('\n', " "),
            )
        })
        .collect()
    }

    fn parse(&self, table: LayoutTable) -> Result<AnyLayout, serde_json::Error> {
        L::deserialize(table).map(|layout: L| layout.erased())
    }

    fn finds_a_puzzle(&self, layout: &AnyLayout, source: &Source) -> Option<bool> {
        let layout = layout.get::<L>()?;
        let puzzle = layout.puzzle()?;
        let document = Document::sniffed(source)?;
        let layout = layout.at(sites::search(layout, &document).first()?);
        let found = first_records(&layout, &document, MAX_SNIFFED, |record| {
            puzzle
                .first(&record.node)
                .filter(|found| found.kind() != Kind::Bool)
                .map(drop)
        });
        let mut steps = layout
            .paths()
            .levels
            .iter()
            .chain([puzzle])
            .flat_map(|paths| &paths.0)
            .flat_map(|path| &path.0);
        // Paths without a key match something in nearly any document.
        let has_key = steps.any(|step| *step != Step::Any);
        Some(found.iter().any(Option::is_some)).filter(|&is_found| has_key || !is_found)
    }

    fn suggestions(&self, pack: &Pack) -> Vec<Suggestion> {
        let layout = pack.layout.all().first().and_then(AnyLayout::get::<L>);
        let Some((layout, document)) = layout.zip(Document::sniffed(&pack.source)) else {
            return Vec::new();
        };
        let all = first_records(layout, &document, MAX_SNIFFED, |record| {
            Some(layout.suggestions(record))
        });
        let distinct = all
            .into_iter()
            .flatten()
            .flatten()
            .unique_by(|suggestion| (suggestion.key, suggestion.value.to_string()));
        distinct.take(MAX_SUGGESTIONS).collect()
    }
}
