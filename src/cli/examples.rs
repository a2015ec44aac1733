//! The examples in each command's help. A test runs them in a folder that `init` has
//! made.

use clap::Command;

/// The arguments of some typical calls of each built-in command.
pub(super) const EXAMPLES: [(&str, &[&str]); 18] = [
    ("run", &["", "--report junit -o levels.xml", "--check"]),
    (
        "check",
        &[
            "packs",
            "packs --solve --deny warnings",
            "packs --baseline known.json --update-baseline",
        ],
    ),
    (
        "solve",
        &["packs", "packs --level 2 --steps", "packs --level 1 --hint"],
    ),
    ("show", &["packs", "packs --level 1-2"]),
    ("play", &["packs", "packs --level 2 --warn"]),
    (
        "analyse",
        &[
            "packs",
            "packs --level 2",
            "packs --report html -o curve.html",
        ],
    ),
    (
        "diff",
        &[
            "packs packs",
            "packs packs --solve --report markdown -o changes.md",
        ],
    ),
    (
        "convert",
        &[
            "packs --to json -o models/",
            "packs --to json --solve -o \"solved/{stem}.{ext}\"",
        ],
    ),
    ("describe", &["packs/ballsort.json", "packs --rule water"]),
    (
        "fix",
        &[
            "packs --diff",
            "packs --shorten --fill",
            "packs/ballsort.json --set maxMoves=2*length",
        ],
    ),
    (
        "merge",
        &[
            "shard-1.json shard-2.json",
            "shard-1.json shard-2.json --report junit -o levels.xml",
        ],
    ),
    ("serve", &["", "--port 8080 --time-limit 30s"]),
    ("init", &["", "my-packs", "--ci github"]),
    ("list", &["", "--config puzzlepipe.toml"]),
    ("explain", &["par-unreachable", "stale-output"]),
    ("schema", &["config > puzzlepipe.schema.json", "report"]),
    (
        "completions",
        &["bash > puzzlepipe.bash", "zsh > _puzzlepipe"],
    ),
    ("man", &["manual", "share/man/man1"]),
];

/// `command` with examples, each of which is `prefix` and some arguments.
pub(super) fn with_examples(
    command: Command,
    prefix: &str,
    examples: &[impl AsRef<str>],
) -> Command {
    if examples.is_empty() {
        return command;
    }
    let line = |arguments: &str| {
        format!("\n  puzzlepipe {prefix} {arguments}")
            .trim_end()
            .to_owned()
    };
    let lines: String = examples
        .iter()
        .map(|arguments| line(arguments.as_ref()))
        .collect();
    command
        .before_help(format!("Examples:{lines}"))
        .help_template(
            "{about-with-newline}\n{usage-heading} {usage}\n\n{before-help}{all-args}{after-help}",
        )
}
