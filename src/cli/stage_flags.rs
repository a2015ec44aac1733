//! Flags that are made from the options of stages.

use clap::{Arg, ArgAction, ArgMatches, Command};
use puzzlepipe_api::Registry;
use puzzlepipe_engine::job::StageTable;
use puzzlepipe_engine::options::{self, Kind, StageOption};
use serde_json::Value;

use super::plugin_flags::add_flag;
use super::values::{BadValue, choice, large_number};

/// The options of a stage that a command takes as flags.
pub(super) struct StageFlags {
    pub stage: &'static str,
    /// The keys that the command sets itself, or has no use for.
    pub except: &'static [&'static str],
    /// The heading under which the help lists the flags.
    pub heading: Option<&'static str>,
}

impl StageFlags {
    pub const fn all_of(stage: &'static str) -> Self {
        Self {
            stage,
            except: &[],
            heading: None,
        }
    }
}

/// The prefix that distinguishes the ids of a stage's flags from all others.
fn prefix(stage: &str) -> String {
    format!("stage:{stage}:")
}

fn flag(stage: &str, option: StageOption) -> Arg {
    let placeholder = option
        .name
        .rsplit('-')
        .next()
        .unwrap_or_default()
        .to_uppercase();
    let flag = Arg::new(prefix(stage) + &option.name)
        .long(option.name)
        .visible_aliases(option.aliases);
    let flag = flag.help(option.help.clone());
    let text = |text: &str| Ok::<_, BadValue>(Value::from(text));
    match option.kind {
        Kind::Switch => flag.action(ArgAction::SetTrue),
        Kind::Text => flag.value_name(placeholder).value_parser(text),
        Kind::List => flag
            .value_name("LIST")
            .value_parser(text)
            .action(ArgAction::Append),
        Kind::Number(min) => flag.value_name("N").value_parser(move |text: &str| {
            let number = large_number(text).ok().filter(|number| *number >= min);
            number.map(Value::from).ok_or(BadValue::Number(min))
        }),
        Kind::Choice(choices) => {
            let names: Vec<&str> = choices.iter().map(|choice| &*choice.name).collect();
            let flag = flag.value_name("NAME").help(format!(
                "{} [possible values: {}]",
                option.help,
                names.join(", ")
            ));
            flag.value_parser(move |text: &str| choice(text, &choices).map(Value::from))
        }
    }
}

/// `command` with the flags of a stage, except those whose names it already has.
pub(super) fn add(command: Command, flags: &StageFlags, registry: &Registry) -> Command {
    let options = registry
        .stage(flags.stage)
        .map(options::of_stage)
        .unwrap_or_default();
    let wanted = options
        .into_iter()
        .filter(|option| !flags.except.contains(&&*option.name));
    wanted
        .map(|option| {
            flag(flags.stage, option)
                .help_heading(flags.heading)
                .display_order(1)
        })
        .fold(command, add_flag)
}

/// The stage with what was given for its flags.
pub(super) fn table(stage: &str, matches: &ArgMatches) -> StageTable {
    let mut table = StageTable::named(stage);
    let prefix = prefix(stage);
    for id in matches.ids().map(clap::Id::as_str) {
        let Some(key) = id.strip_prefix(&prefix) else {
            continue;
        };
        let given: Vec<Value> = matches
            .try_get_many(id)
            .ok()
            .flatten()
            .into_iter()
            .flatten()
            .cloned()
            .collect();
        let is_on = matches!(matches.try_get_one(id), Ok(Some(true)));
        table = match &given[..] {
            [] => table.with(key, is_on.then_some(true)),
            [only] => table.with(key, only.clone()),
            _ => table.with(key, given),
        };
    }
    table
}
