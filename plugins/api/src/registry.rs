//! Formats, games, stages and codes by name.

use std::sync::Arc;

use schemars::{Schema, SchemaGenerator};
use serde_json::Value;

use crate::text::unknown;
use crate::{
    AnyStage, Code, Command, Format, Game, GameInfo, Generator, OptionError, Options, Owner,
    PluginOption, Product, Puzzle, PuzzleError, Route, Sample, Scope, SharedOption, Source, Stage,
    StageInfo, codes,
};

/// A registered game.
#[derive(Clone)]
#[non_exhaustive]
pub struct GameEntry {
    /// The game's name and defaults.
    pub info: &'static GameInfo,
    /// Reads a position from the JSON model.
    pub read: fn(&str) -> Result<Puzzle, PuzzleError>,
    /// The schema of a position.
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    /// See [`Game::OPTIONS`].
    pub options: &'static [PluginOption],
    /// See [`Game::RULE_WORDS`].
    pub rule_words: &'static [&'static str],
    /// See [`Game::SAMPLE`].
    pub sample: Option<Sample>,
    /// See [`Game::GENERATOR`].
    pub generator: Option<Generator>,
    /// See [`Game::COMMANDS`].
    pub commands: &'static [Command],
    /// See [`Game::ROUTES`].
    pub routes: &'static [Route],
}

/// Why the keys of a stage can't be read, with the path to the key.
type KeyError = serde_path_to_error::Error<serde_json::Error>;

/// A registered stage.
#[derive(Clone)]
#[non_exhaustive]
pub struct StageEntry {
    /// The stage's name and description.
    pub info: &'static StageInfo,
    /// Builds the stage from its keys in a config.
    pub build: fn(&Value) -> Result<Box<dyn AnyStage>, KeyError>,
    /// The schema of the stage's options.
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    /// See [`Stage::TAKES`].
    pub takes: &'static [Scope],
    /// See [`Stage::PROVIDES`].
    pub provides: &'static [Product],
}

/// Everything that a pipeline can name. A later entry replaces an earlier one of the same name.
#[derive(Clone)]
pub struct Registry {
    formats: Vec<Arc<dyn Format>>,
    games: Vec<GameEntry>,
    stages: Vec<StageEntry>,
    codes: Vec<&'static Code>,

    kind_of_record: fn(&Source) -> Option<&'static str>,
}

/// A registry that has only the built-in codes.
impl Default for Registry {
    fn default() -> Self {
        Self {
            formats: Vec::new(),
            games: Vec::new(),
            stages: Vec::new(),
            codes: codes::ALL.to_vec(),

            kind_of_record: |_| None,
        }
    }
}

impl Registry {
    /// Adds a format.
    pub fn with_format(mut self, format: impl Format) -> Self {
        self.formats.retain(|old| old.name() != format.name());
        self.formats.push(Arc::new(format));
        self
    }

    /// Adds a game.
    pub fn with_game<G: Game>(mut self) -> Self {
        self.games.retain(|old| old.info.name != G::INFO.name);
        self.games.push(GameEntry {
            info: G::INFO,

            read: |json| G::from_json(json).map(Puzzle::new),
            schema: G::json_schema,
            options: G::OPTIONS,
            rule_words: G::RULE_WORDS,
            sample: G::SAMPLE,
            generator: G::GENERATOR,
            // A browser has no command line, and its module is smaller without them.
            commands: if cfg!(target_family = "wasm") {
                &[]
            } else {
                G::COMMANDS
            },
            routes: G::ROUTES,
        });
        self
    }

    /// Adds a stage.
    pub fn with_stage<S: Stage>(mut self) -> Self {
        self.stages.retain(|old| old.info.name != S::INFO.name);
        self.stages.push(StageEntry {
            info: S::INFO,
            build: |keys| Ok(Box::new(serde_path_to_error::deserialize::<_, S>(keys)?)),
            schema: S::json_schema,
            takes: S::TAKES,
            provides: S::PROVIDES,
        });
        self
    }

    /// Adds a diagnostic code, for `explain` and `[severity]`.
    pub fn with_code(mut self, code: &'static Code) -> Self {
        self.codes.retain(|old| old.name != code.name);
        self.codes.push(code);
        self
    }

    /// Sets the function behind [`Registry::kind_of_record`].
    #[doc(hidden)]
    pub fn with_records(mut self, kind_of_record: fn(&Source) -> Option<&'static str>) -> Self {
        self.kind_of_record = kind_of_record;
        self
    }

    /// The kind of `source`, such as "a baseline", if it is one of puzzlepipe's own files and not a
    /// pack.
    #[doc(hidden)]
    pub fn kind_of_record(&self, source: &Source) -> Option<&'static str> {
        (self.kind_of_record)(source)
    }

    /// Every format.
    pub fn formats(&self) -> impl Iterator<Item = &dyn Format> + Clone {
        self.formats.iter().map(|format| &**format)
    }

    /// Every game.
    pub fn games(&self) -> &[GameEntry] {
        &self.games
    }

    /// Every stage.
    pub fn stages(&self) -> &[StageEntry] {
        &self.stages
    }

    /// Every code.
    pub fn codes(&self) -> &[&'static Code] {
        &self.codes
    }

    /// The options of all games and formats that have one of `scopes`.
    pub fn options(&self, scopes: &[Scope]) -> Vec<SharedOption> {
        let of_formats = self
            .formats()
            .map(|format| (Owner::Format(format.info().name), format.options()));
        let of_games = self
            .games
            .iter()
            .map(|game| (Owner::Game(game.info.name), game.options));
        let mut all: Vec<SharedOption> = Vec::new();
        let of_generators: Vec<(Owner, Vec<_>)> = self
            .games
            .iter()
            .filter_map(|game| {
                let options = game
                    .generator?
                    .options
                    .iter()
                    .map(|option| option.of(Scope::Generating));
                Some((Owner::Game(game.info.name), options.collect()))
            })
            .collect();
        let of_generators = of_generators
            .iter()
            .map(|(owner, options)| (*owner, &options[..]));
        for (owner, options) in of_formats.chain(of_games).chain(of_generators) {
            for &option in options
                .iter()
                .filter(|option| scopes.contains(&option.scope))
            {
                match all
                    .iter_mut()
                    .find(|shared| shared.first.name == option.name)
                {
                    Some(shared) => shared.declarations.push((owner, option)),
                    None => all.push(SharedOption {
                        first: option,
                        declarations: vec![(owner, option)],
                    }),
                }
            }
        }
        all
    }

    /// Fails unless some game or format takes each of `values` as an option of one of `scopes`.
    pub fn check_options(&self, values: &Options, scopes: &[Scope]) -> Result<(), OptionError> {
        let known = self.options(scopes);
        for (name, value) in values.iter() {
            let Some(option) = known.iter().find(|option| option.first.name == name) else {
                return Err(OptionError::new(
                    "type",
                    unknown("key", name, known.iter().map(|option| option.first.name)),
                ));
            };
            option.check(value)?;
        }
        Ok(())
    }

    /// The format with this name. The error suggests the most similar name.
    pub fn format(&self, name: &str) -> Result<&dyn Format, String> {
        find("format", name, self.formats(), |format| format.name())
    }

    /// The format with this name as a shared handle, for a format that wraps another.
    pub fn shared_format(&self, name: &str) -> Result<Arc<dyn Format>, String> {
        find("format", name, self.formats.iter(), |format| format.name()).cloned()
    }

    /// The game with this name. The error suggests the most similar name.
    pub fn game(&self, name: &str) -> Result<&GameEntry, String> {
        find("game", name, self.games.iter(), |game| game.info.name)
    }

    /// The stage with this name or alias. The error suggests the most similar name.
    pub fn stage(&self, name: &str) -> Result<&StageEntry, String> {
        let aliased = self
            .stages
            .iter()
            .find(|stage| stage.info.aliases.contains(&name));
        aliased.map_or_else(
            || find("stage", name, self.stages.iter(), |stage| stage.info.name),
            Ok,
        )
    }

    /// The code with this name. The error suggests the most similar name.
    pub fn code(&self, name: &str) -> Result<&'static Code, String> {
        find("code", name, self.codes.iter().copied(), |code| code.name)
    }
}

fn find<'a, T>(
    kind: &str,
    name: &str,
    entries: impl Iterator<Item = T> + Clone,
    name_of: impl Fn(&T) -> &'a str,
) -> Result<T, String> {
    let found = entries
        .clone()
        .find(|entry| name_of(entry).eq_ignore_ascii_case(name));
    found.ok_or_else(|| unknown(kind, name, entries.map(|entry| name_of(&entry))))
}
