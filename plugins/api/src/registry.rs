//! Formats, games, stages and codes by name.

use schemars::{Schema, SchemaGenerator};
use toml::de::ValueDeserializer;

use crate::text::unknown;
use crate::{AnyStage, Code, Format, Game, GameInfo, Host, Puzzle, Stage, StageInfo, codes};

/// A registered game.
#[non_exhaustive]
pub struct GameEntry {
    /// Its name and options.
    pub info: &'static GameInfo,
    /// Reads a position from the JSON model.
    pub from_json: fn(&str) -> serde_json::Result<Puzzle>,
    /// The schema of a position.
    pub schema: fn(&mut SchemaGenerator) -> Schema,
}

/// A registered stage.
#[non_exhaustive]
pub struct StageEntry {
    /// Its name and place.
    pub info: &'static StageInfo,
    /// Builds it from its table in a config.
    pub from_toml: fn(ValueDeserializer) -> Result<Box<dyn AnyStage>, toml::de::Error>,
    /// The schema of its options.
    pub schema: fn(&mut SchemaGenerator) -> Schema,
}

/// Everything that a pipeline can name. A later entry replaces an earlier one of the same name.
pub struct Registry {
    formats: Vec<Box<dyn Format>>,
    games: Vec<GameEntry>,
    stages: Vec<StageEntry>,
    codes: Vec<&'static Code>,
    host: Box<dyn Host>,
}

/// The built-in codes, and nothing else.
impl Default for Registry {
    fn default() -> Self {
        Self {
            formats: Vec::new(),
            games: Vec::new(),
            stages: Vec::new(),
            codes: codes::ALL.to_vec(),
            host: Box::new(()),
        }
    }
}

impl Registry {
    /// Adds a format.
    pub fn with_format(mut self, format: impl Format) -> Self {
        self.formats.retain(|old| old.info().name != format.info().name);
        self.formats.push(Box::new(format));
        self
    }

    /// Adds a game.
    pub fn with_game<G: Game>(mut self) -> Self {
        self.games.retain(|old| old.info.name != G::INFO.name);
        let from_json = |json: &str| serde_json::from_str::<G>(json).map(Puzzle::new);
        self.games.push(GameEntry { info: G::INFO, from_json, schema: G::json_schema });
        self
    }

    /// Adds a stage.
    pub fn with_stage<S: Stage>(mut self) -> Self {
        self.stages.retain(|old| old.info.name != S::INFO.name);
        self.stages.push(StageEntry {
            info: S::INFO,
            from_toml: |table| Ok(Box::new(S::deserialize(table)?)),
            schema: S::json_schema,
        });
        self
    }

    /// Adds a diagnostic code, for `explain` and `[severity]`.
    pub fn with_code(mut self, code: &'static Code) -> Self {
        self.codes.retain(|old| old.name != code.name);
        self.codes.push(code);
        self
    }

    /// Sets the host that stages reach through [`Context::new`](crate::Context::new).
    pub fn with_host(mut self, host: impl Host + 'static) -> Self {
        self.host = Box::new(host);
        self
    }

    pub(crate) fn host(&self) -> &dyn Host {
        &*self.host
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

    /// The format of this name, or a message with the nearest.
    pub fn format(&self, name: &str) -> Result<&dyn Format, String> {
        find("format", name, self.formats(), |format| format.info().name)
    }

    /// The game of this name, or a message with the nearest.
    pub fn game(&self, name: &str) -> Result<&GameEntry, String> {
        find("game", name, self.games.iter(), |game| game.info.name)
    }

    /// The stage of this name or alias, or a message with the nearest.
    pub fn stage(&self, name: &str) -> Result<&StageEntry, String> {
        let aliased = self.stages.iter().find(|stage| stage.info.aliases.contains(&name));
        aliased.map_or_else(|| find("stage", name, self.stages.iter(), |stage| stage.info.name), Ok)
    }

    /// The code of this name, or a message with the nearest.
    pub fn code(&self, name: &str) -> Result<&'static Code, String> {
        find("code", name, self.codes.iter().copied(), |code| code.name)
    }
}

fn find<T>(
    kind: &str,
    name: &str,
    entries: impl Iterator<Item = T> + Clone,
    name_of: impl Fn(&T) -> &'static str,
) -> Result<T, String> {
    let found = entries.clone().find(|entry| name_of(entry).eq_ignore_ascii_case(name));
    found.ok_or_else(|| unknown(kind, name, entries.map(|entry| name_of(&entry))))
}
