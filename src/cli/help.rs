//! Help that fits a screen: `-h` has the examples and the usual flags, and `--help` has every flag.

use std::fmt::Write;

use clap::{ArgMatches, Command};

/// The commands by who uses them. The last group also gets those of plugins.
const GROUPS: [(&str, &[&str]); 4] = [
    (
        "Maintaining packs",
        &["init", "check", "fix", "convert", "diff", "run"],
    ),
    (
        "Making levels",
        &["describe", "generate", "analyse", "simulate"],
    ),
    ("Playing", &["solve", "assist", "play", "show", "serve"]),
    ("Other commands", &[]),
];

/// For a command with many flags, those that `-h` shows. It shows [`READING`] too.
const USUAL_FLAGS: [(&str, &[&str]); 11] = [
    (
        "check",
        &[
            "solve", "quick", "since", "watch", "target", "level", "report", "deny",
        ],
    ),
    (
        "solve",
        &["steps", "hint", "after", "level", "time-limit", "report"],
    ),
    (
        "convert",
        &[
            "to",
            "output",
            "like",
            "solve",
            "join",
            "level",
            "allow-errors",
        ],
    ),
    ("fix", &["diff", "shorten", "fill", "set", "sort", "level"]),
    (
        "analyse",
        &["level", "all", "watch", "time-limit", "report", "output"],
    ),
    (
        "run",
        &[
            "check",
            "since",
            "watch",
            "no-exec",
            "report",
            "output",
            "update-baseline",
        ],
    ),
    ("diff", &["solve", "report", "output", "all"]),
    ("describe", &["from", "folder-as-pack"]),
    ("show", &["level"]),
    ("play", &["level", "warn"]),
    ("init", &["ci", "target"]),
];
const READING: [&str; 3] = ["rule", "bottom-first", "top-first"];

/// `command` with only its usual flags under `-h`.
pub(super) fn shortened(command: Command) -> Command {
    let Some((_, usual)) = USUAL_FLAGS
        .iter()
        .find(|(name, _)| *name == command.get_name())
    else {
        return command;
    };
    showing(command, &[usual, &READING[..]].concat())
}

/// `command` with only these flags under `-h`.
pub(super) fn showing(command: Command, usual: &[&str]) -> Command {
    command.mut_args(|flag| {
        let is_rare = flag.get_long().is_some_and(|name| !usual.contains(&name));
        // The manual pages show only the long help of such a flag.
        let long = flag.get_long_help().or(flag.get_help()).cloned();
        match long.filter(|_| is_rare) {
            Some(long) => flag.hide_short_help(true).long_help(long),
            None => flag,
        }
    })
}

/// The main command, with its commands listed in groups.
pub(super) fn grouped(whole: Command) -> Command {
    let shown = || {
        whole
            .get_subcommands()
            .filter(|command| !command.is_hide_set())
    };
    let width = shown()
        .map(|command| command.get_name().len())
        .max()
        .unwrap_or(0);
    let (header, literal) = (
        whole.get_styles().get_header(),
        whole.get_styles().get_literal(),
    );
    let is_ungrouped = |command: &&Command| {
        GROUPS
            .iter()
            .all(|(_, names)| !names.contains(&command.get_name()))
    };
    let mut list = String::new();
    for (heading, names) in GROUPS {
        _ = writeln!(list, "{header}{heading}:{header:#}");
        let named = names.iter().filter_map(|name| whole.find_subcommand(name));
        for command in named.chain(shown().filter(is_ungrouped).filter(|_| names.is_empty())) {
            let about = command
                .get_about()
                .map(ToString::to_string)
                .unwrap_or_default();
            let about = about.replace('\n', &format!("\n{:1$}", "", width + 4));
            _ = writeln!(
                list,
                "  {literal}{:width$}{literal:#}  {about}",
                command.get_name()
            );
        }
    }
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}\n{header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    whole.help_template(template)
}

/// The long flags of the command that `matches` are for.
pub(super) fn flags_of(command: &Command, matches: &ArgMatches) -> Vec<String> {
    let below = matches
        .subcommand()
        .and_then(|(name, matches)| Some(flags_of(command.find_subcommand(name)?, matches)));
    let own = command.get_arguments().filter_map(|flag| flag.get_long());
    own.map(String::from)
        .chain(below.into_iter().flatten())
        .collect()
}
