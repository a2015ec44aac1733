//! What every command is given.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ArgMatches;
use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Registry, Stage};
use puzzlepipe_engine::Error;
use puzzlepipe_engine::job::{Checks, StageTable};
use puzzlepipe_stages::{Analyse, Emit, Label, Pick, Uses, Validate, before_wildcards};
use serde_json::{Map, Value};

use super::stage_flags;
use super::terminal::Terminal;
use crate::disk::{Disk, Purpose};

pub(super) struct App<'a> {
    pub registry: Arc<Registry>,
    pub terminal: Terminal,
    pub jobs: Option<NonZeroUsize>,
    /// The flags of the command, with those that come from stages and plugins.
    pub matches: &'a ArgMatches,
    /// The names of all long flags that the command has.
    pub known_flags: &'a [String],
    pub disk: Disk,
    /// Under `--watch`, the cache for a run that names none.
    pub watch_cache: Option<PathBuf>,
}

impl App<'_> {
    /// The stage `S` with the options that its flags give.
    pub fn stage<S: Stage>(&self) -> StageTable {
        stage_flags::table(S::INFO.name, self.matches)
    }

    /// The stage `S` with its options, if one of its flags was given.
    pub fn stage_if_asked<S: Stage>(&self) -> Option<StageTable> {
        Some(self.stage::<S>()).filter(|stage| !stage.keys.is_empty())
    }

    /// The checks that the command's flags ask for, with these searches.
    pub fn checks(&self, search: impl IntoIterator<Item = StageTable>) -> Checks {
        Checks {
            validate: self.stage::<Validate>(),
            pick: self.stage_if_asked::<Pick>(),
            search: search.into_iter().collect(),
        }
    }

    /// The stages that give each level the keys of `--set`, each of which is `KEY=EXPRESSION`.
    pub fn setting(&self, set: &[String]) -> Result<Vec<StageTable>, Error> {
        let split = |text: &String| {
            let (key, expression) = text.split_once('=').ok_or_else(|| {
                Error::usage(format!("{} is not like `KEY=EXPRESSION`", quoted(text)))
            })?;
            Ok((key.to_owned(), Value::from(expression)))
        };
        let keys: Map<String, Value> = set.iter().map(split).collect::<Result<_, Error>>()?;
        let analyse = Uses::of(keys.values().filter_map(Value::as_str))
            .analysis
            .then(StageTable::of::<Analyse>);
        Ok(analyse
            .into_iter()
            .chain((!keys.is_empty()).then(|| StageTable::of::<Label>().with("keys", keys)))
            .collect())
    }

    /// The stage `emit`, with `output` as a path that the user has named.
    pub fn emit_to(&self, output: &str) -> StageTable {
        self.disk
            .trust()
            .allow(Purpose::Writing, &before_wildcards(Path::new(output)));
        let emit = self.stage::<Emit>().with("output", output);
        if let Some(like) = emit.keys.get("like").and_then(|like| like.as_str()) {
            self.disk.trust().allow(Purpose::Reading, Path::new(like));
        }
        emit
    }
}
