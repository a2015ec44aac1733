//! What the plugins declare, for the app to build its menu and its controls from.

use puzzlepipe_api::{Format, OptionKind, Registry, Rgb, Scope, SharedOption, Stage};
use puzzlepipe_engine::options::{self, Kind, StageOption};
use puzzlepipe_stages::{Emit, Fix};
use schemars::JsonSchema;
use serde::Serialize;

use crate::job::KEYS_WITHOUT_CONTROLS;
use crate::upload::Upload;

/// After this many, the colours of pieces repeat.
const PALETTE_SIZE: usize = 16;

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Control {
    Switch,
    Choice { choices: Vec<String> },
    Number { min: u64, max: Option<u64> },
    Text,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Option")]
struct OptionView {
    name: String,
    help: String,
    control: Control,
}

impl From<&SharedOption> for OptionView {
    fn from(shared: &SharedOption) -> Self {
        let control = match shared.first.kind {
            OptionKind::Switch => Control::Switch,
            OptionKind::Choice(_) => Control::Choice {
                choices: shared.choices().into_iter().map(String::from).collect(),
            },
            OptionKind::Number(min, max) | OptionKind::Numbers(min, max) => Control::Number {
                min,
                max: Some(max),
            },
            _ => Control::Text,
        };
        Self {
            name: shared.first.name.to_owned(),
            help: shared.help(),
            control,
        }
    }
}

impl From<StageOption> for OptionView {
    fn from(option: StageOption) -> Self {
        let control = match option.kind {
            Kind::Switch => Control::Switch,
            Kind::Choice(choices) => Control::Choice {
                choices: choices.into_iter().map(|choice| choice.name).collect(),
            },
            Kind::Number(min) => Control::Number { min, max: None },
            Kind::List | Kind::Text => Control::Text,
        };
        Self {
            name: option.name,
            help: option.help,
            control,
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Format")]
struct FormatView {
    name: String,
    about: String,
    /// The game that the format holds, if only one.
    game: Option<&'static str>,
    can_read: bool,
    can_write: bool,
    /// The options for writing the format.
    options: Vec<OptionView>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Game")]
struct GameView {
    name: &'static str,
    about: &'static str,
    sample: Option<Upload>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Catalogue {
    games: Vec<GameView>,
    formats: Vec<FormatView>,
    /// The options of games and formats that say what a file means.
    reading_options: Vec<OptionView>,
    solving_options: Vec<OptionView>,
    fix_options: Vec<OptionView>,
    emit_options: Vec<OptionView>,
    palette: Vec<String>,
    /// How many searches a server runs at once.
    searches: Option<usize>,
}

fn options_of<S: Stage>(registry: &Registry, except: &[&str]) -> Vec<OptionView> {
    let all = registry
        .stage(S::INFO.name)
        .into_iter()
        .flat_map(options::of_stage);
    all.filter(|option| !except.contains(&option.name.as_str()))
        .map(OptionView::from)
        .collect()
}

impl Catalogue {
    pub fn of(registry: &Registry, searches: Option<usize>) -> Self {
        let writing = registry.options(&[Scope::Writing]);
        let format = |format: &dyn Format| {
            let name = format.name();
            let is_own = |option: &&SharedOption| {
                option
                    .declarations
                    .iter()
                    .any(|(owner, _)| owner.name() == name)
            };
            FormatView {
                name: name.to_owned(),
                about: format.about().to_owned(),
                game: format.game(),
                can_read: format.traits().reads,
                can_write: format.traits().writes,
                options: writing
                    .iter()
                    .filter(is_own)
                    .map(OptionView::from)
                    .collect(),
            }
        };
        let games = registry.games().iter().map(|game| GameView {
            name: game.info.name,
            about: game.info.about,
            sample: game
                .sample
                .map(|sample| Upload::of_text(sample.name, sample.text)),
        });
        let views = |scopes| {
            registry
                .options(scopes)
                .iter()
                .map(OptionView::from)
                .collect()
        };
        Self {
            searches,
            games: games.collect(),
            formats: registry.formats().map(format).collect(),
            reading_options: views(&[Scope::Reading, Scope::Playing]),
            solving_options: views(&[Scope::Solving]),
            fix_options: options_of::<Fix>(registry, &["set", "reorder"]),
            emit_options: options_of::<Emit>(registry, KEYS_WITHOUT_CONTROLS),
            palette: (0..PALETTE_SIZE)
                .map(|index| Rgb::nth(index).to_string())
                .collect(),
        }
    }
}
