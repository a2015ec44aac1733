//! Where a document has its levels, and where each of those has its puzzle, its title, its par and
//! its solution. What the user has not said is found out from the whole file.

pub(crate) mod editor;
mod path;
mod record;
mod survey;
mod walk;

use puzzlepipe_api::{Choice, Diagnostic, OptionValue, OptionValues, ReadOptions, codes};

pub use self::path::PathError;
pub(crate) use self::path::{Path, Paths, Step};
pub(crate) use self::record::Record;
pub(crate) use self::survey::{Shape, Shapes, fit_of};
pub(crate) use self::walk::{Entry, Found};
use crate::document::{Document, Syntax};

/// The option by which a layout of the config makes itself known. Its files are another tool's,
/// whatever they look like.
pub(crate) const FROM_LAYOUT: &str = "from-layout";

pub(crate) fn is_from_layout(options: &ReadOptions) -> bool {
    options.given(FROM_LAYOUT).is_some()
}

/// The paths that `key` has among the options, if it has any.
pub(crate) fn paths_under(key: &str, options: &ReadOptions) -> Option<Paths> {
    match options.given(key)? {
        OptionValue::Text(text) => text.parse().ok(),
        _ => None,
    }
}

/// Where the levels of a file and their parts stand.
#[derive(Clone, Debug, Default)]
pub(crate) struct Places {
    /// From the document.
    pub levels: Paths,
    /// From a level.
    pub puzzle: Paths,
    /// From a ball that is an object to its colour.
    pub colour: Path,
    /// From a level. Without them, the usual keys are looked for.
    pub title: Option<Paths>,
    pub par: Option<Paths>,
    pub solution: Option<Paths>,
    /// Whether it is the shape that our own writer gives.
    pub is_own: bool,
}

/// Why a file has no [`Places`].
pub(crate) struct NoPlaces {
    pub error: Diagnostic,
    /// What the user can choose from.
    pub choices: Vec<Choice>,
}

impl NoPlaces {
    pub fn report(self, pack: &mut puzzlepipe_api::Pack) {
        pack.layout.choices = self.choices;
        pack.layout.is_foreign = true;
        pack.reject(self.error);
    }
}

impl From<Diagnostic> for NoPlaces {
    fn from(error: Diagnostic) -> Self {
        Self {
            error,
            choices: Vec::new(),
        }
    }
}

impl Places {
    pub fn find<S: Shapes>(
        document: &Document,
        shapes: &S,
        options: &ReadOptions,
    ) -> Result<Self, NoPlaces> {
        let levels = paths_under("levels", options);
        let mut places = match paths_under(S::KEY, options) {
            Some(puzzle) => Self {
                levels: levels.unwrap_or(Path::default().into()),
                puzzle,
                ..Self::default()
            },
            None => survey::places(document, levels, shapes)?.ok_or_else(|| {
                codes::SYNTAX
                    .says(format!(
                        "the file has no `{}`, and nothing else that reads as a puzzle",
                        S::KEY
                    ))
                    .with_help(codes::WAY_ON)
            })?,
        };
        if let Some(colour) =
            paths_under("colour", options).and_then(|paths| paths.0.into_iter().next())
        {
            places.colour = colour;
        }
        places.title = paths_under("title", options);
        places.par = paths_under("par", options);
        places.solution = paths_under("solution", options);
        places.is_own = document.syntax == Syntax::Json
            && !is_from_layout(options)
            && ["$", "$[*]"].contains(&&*places.levels.to_string())
            && places.puzzle.to_string().eq_ignore_ascii_case(S::OWN_PATH);
        Ok(places)
    }

    /// These as the choices of a layout. `first` is the first level, which shows the usual keys.
    pub fn choices<S: Shapes>(&self, first: Option<&Record>) -> Vec<Choice> {
        let mut choices = vec![
            Choice::sure("levels", self.levels.to_string(), "Each match is a level."),
            Choice::sure(S::KEY, self.puzzle.to_string(), S::ABOUT),
        ];
        if !self.colour.0.is_empty() {
            choices.push(Choice::sure(
                "colour",
                self.colour.to_string(),
                "Each ball is an object, and this is its colour.",
            ));
        }
        let fields = [
            (
                "title",
                &self.title,
                first.and_then(|first| first.title.as_ref()),
            ),
            ("par", &self.par, first.and_then(|first| first.par.as_ref())),
            (
                "solution",
                &self.solution,
                first.and_then(|first| first.solution.as_ref()),
            ),
        ];
        for (key, given, found) in fields {
            let found = || Some(Path::between(&first?.node, found?)?.into());
            let paths: Option<Paths> = given.clone().or_else(found);
            choices.extend(paths.map(|paths| {
                Choice::sure(key, paths.to_string(), format!("This is a level's {key}."))
            }));
        }
        choices
    }
}
