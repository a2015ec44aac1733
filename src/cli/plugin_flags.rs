//! Flags that are made from the options which plugins declare.

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command};
use puzzlepipe_api::{
    OptionError, OptionKind, OptionValue, Options, Owner, PluginOption, Scope, SharedOption,
};
use puzzlepipe_stages::Numbers;

use super::values::large_number;

/// Distinguishes the ids of these flags from those of a command's own flags.
const PREFIX: &str = "option:";

/// A range is spelled out, so it must not be endless.
const MAX_NUMBERS: usize = 100_000;

/// `1,3-5` as numbers. A range with no end goes up to `max`.
fn numbers(text: &str, max: u64) -> Option<Vec<u64>> {
    let mut numbers = Vec::new();
    for item in text.split(',') {
        let Numbers(range) = item.parse().ok()?;
        let first = u64::from(*range.start());
        let last = if *range.end() == u32::MAX {
            max.max(first)
        } else {
            u64::from(*range.end())
        };
        numbers.extend((first..=last).take(MAX_NUMBERS));
    }
    Some(numbers)
}

fn read(option: &SharedOption, text: &str) -> Result<OptionValue, OptionError> {
    let value = match option.first.kind {
        OptionKind::Number(..) => large_number(text).ok().map(OptionValue::Number),
        OptionKind::Numbers(_, max) => numbers(text, max).map(OptionValue::Numbers),
        _ => Some(text.into()).filter(|value| option.check(value).is_ok()),
    };
    let value = value.unwrap_or(OptionValue::Text(text.to_lowercase()));
    option.check(&value).map(|()| value)
}

/// Reads a flag's value, and tells the shell's completions its choices.
#[derive(Clone)]
struct Parser(SharedOption);

impl TypedValueParser for Parser {
    type Value = OptionValue;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<OptionValue, clap::Error> {
        let option = self.0.clone();
        (move |text: &str| read(&option, text)).parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let choices = self.0.choices();
        (!choices.is_empty()).then(|| Box::new(choices.into_iter().map(PossibleValue::new)) as _)
    }
}

fn flag(option: &SharedOption) -> Arg {
    let PluginOption {
        name,
        kind,
        aliases,
        ..
    } = option.first;
    let flag = Arg::new(format!("{PREFIX}{name}"))
        .long(name)
        .aliases(aliases)
        .help(option.help());
    let with_value = |flag: Arg, value_name| {
        flag.value_name(value_name)
            .value_parser(Parser(option.clone()))
    };
    match kind {
        OptionKind::Switch => flag.action(ArgAction::SetTrue),
        OptionKind::Choice(_) => with_value(flag, "NAME"),
        OptionKind::Text => with_value(flag, "TEXT").allow_hyphen_values(true),
        OptionKind::Numbers(..) => with_value(flag, "LIST").action(ArgAction::Append),
        _ => with_value(flag, "N"),
    }
}

fn heading(scope: Scope) -> &'static str {
    match scope {
        Scope::Reading | Scope::Playing => "Reading",
        Scope::Writing => "Writing",
        _ => "Searching",
    }
}

/// `command` with `flag`, unless it has a flag of that name.
pub(super) fn add_flag(command: Command, flag: Arg) -> Command {
    const GLOBAL: [&str; 6] = ["help", "jobs", "verbose", "quiet", "color", "colour"];
    let name = flag.get_long();
    let is_taken = command.get_arguments().any(|own| own.get_long() == name)
        || name.is_some_and(|name| GLOBAL.contains(&name));
    if is_taken { command } else { command.arg(flag) }
}

/// `command` with a flag for each option of games and formats.
pub(super) fn add_shared(command: Command, options: &[SharedOption]) -> Command {
    options.iter().fold(command, |command, option| {
        add_flag(
            command,
            flag(option).help_heading(heading(option.first.scope)),
        )
    })
}

fn own_flag(option: &SharedOption) -> Arg {
    flag(option)
        .required(option.first.is_required)
        .help_heading(None)
        .display_order(0)
}

/// `command` with a flag for each option of a generator.
pub(super) fn add_own(command: Command, options: &[PluginOption]) -> Command {
    options
        .iter()
        .map(|option| own_flag(&SharedOption::alone(*option)))
        .fold(command, add_flag)
}

/// `command` with the flags of each game that has a command of its name. A flag takes what any of them takes.
pub(super) fn add_of_games(
    command: Command,
    commands: &[(&'static str, &puzzlepipe_api::Command)],
) -> Command {
    let declared: Vec<(Owner, PluginOption)> = commands
        .iter()
        .flat_map(|(game, command)| {
            command
                .options
                .iter()
                .map(|option| (Owner::Game(game), *option))
        })
        .collect();
    declared.iter().fold(command, |command, (_, option)| {
        let mut shared = SharedOption::alone(*option);
        let namesakes: Vec<_> = declared
            .iter()
            .copied()
            .filter(|(_, other)| other.name == option.name)
            .collect();
        if namesakes.iter().any(|(_, other)| other.help != option.help) {
            shared.declarations = namesakes;
        }
        add_flag(command, own_flag(&shared))
    })
}

/// The values that were given for the flags of plugins.
pub(super) fn values(matches: &ArgMatches) -> Options {
    let mut values = Options::new();
    for id in matches.ids().map(clap::Id::as_str) {
        let Some(name) = id.strip_prefix(PREFIX) else {
            continue;
        };
        if let Ok(Some(true)) = matches.try_get_one::<bool>(id) {
            values = values.with(name, true);
        }
        let given = matches
            .try_get_many::<OptionValue>(id)
            .ok()
            .flatten()
            .into_iter()
            .flatten()
            .cloned();
        let joined = given.reduce(|earlier, later| match (earlier, later) {
            (OptionValue::Numbers(earlier), OptionValue::Numbers(later)) => {
                OptionValue::Numbers([earlier, later].concat())
            }
            (_, later) => later,
        });
        if let Some(value) = joined {
            values = values.with(name, value);
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use puzzlepipe_api::OptionValues;

    use super::*;

    const OPTIONS: [PluginOption; 4] = [
        PluginOption::switch("wrap", ""),
        PluginOption::choice("shade", &["grey"], ""),
        PluginOption::numbers("sizes", 1, 8, ""),
        PluginOption::switch("help", ""),
    ];

    fn parse(line: &str) -> Option<Options> {
        let matches = add_own(Command::new("test").no_binary_name(true), &OPTIONS)
            .try_get_matches_from(line.split_whitespace());
        matches.ok().as_ref().map(values)
    }

    #[test]
    fn only_the_flags_that_are_given_have_values() {
        assert_eq!(parse(""), Some(Options::new()));
        assert_eq!(
            parse("--wrap --shade GREY"),
            Some(Options::new().with("wrap", true).with("shade", "grey"))
        );
        assert_eq!(parse("--shade blue"), None);
    }

    #[test]
    fn lists_of_numbers_add_up_and_keep_within_their_bounds() {
        assert_eq!(
            parse("--sizes 1,3-4 --sizes 7-")
                .unwrap()
                .numbers(&OPTIONS[2]),
            [1, 3, 4, 7, 8]
        );
        assert_eq!(parse("--sizes 7-9"), None);
    }
}
