//! The wording of a diff, which the text form, the Markdown form and the app share.

use puzzlepipe_api::text::{PathText, count, printable};
use puzzlepipe_api::{Level, Pack};

use super::{Change, Diff, PackDiff};
use crate::report::Style;
use crate::report::entry::level_name;
use crate::report::panel::{Panel, side_by_side};

/// The most significant change to a level.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Only the new pack has the level.
    Added,
    /// Only the old pack has the level.
    Removed,
    /// More than the level's title and position differs.
    Edited,
    /// The level's title differs.
    Renamed,
    /// Only the level's position differs.
    Moved,
}

impl Kind {
    const ALL: [Self; 5] = [
        Self::Added,
        Self::Removed,
        Self::Edited,
        Self::Renamed,
        Self::Moved,
    ];

    fn of(change: &Change) -> Self {
        match (change.old, change.new, &change.fields[..]) {
            (None, ..) => Self::Added,
            (_, None, _) => Self::Removed,
            (.., ["number"]) => Self::Moved,
            (.., ["title"] | ["number", "title"]) => Self::Renamed,
            _ => Self::Edited,
        }
    }

    /// The name of the kind, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Edited => "edited",
            Self::Renamed => "renamed",
            Self::Moved => "moved",
        }
    }
}

/// One line of a diff: a change, or a run of levels that have all moved by as much.
pub struct Item<'a> {
    /// The kind of change.
    pub kind: Kind,
    /// The change as a full sentence.
    pub sentence: String,
    /// The first change that this line describes.
    pub change: &'a Change<'a>,
}

fn in_quotes(text: &str) -> String {
    format!("“{}”", printable(&text[..text.floor_char_boundary(200)]))
}

fn change_of<T: std::fmt::Display>(what: &str, old: Option<T>, new: Option<T>) -> String {
    let text = |value: Option<T>| value.map_or("none".to_owned(), |value| value.to_string());
    format!("{what} {} → {}", text(old), text(new))
}

fn describe(field: &str, old: &Level, new: &Level) -> String {
    match field {
        "number" => format!("was level {}", old.index),
        "title" => change_of(
            "title",
            old.title.as_deref().map(in_quotes),
            new.title.as_deref().map(in_quotes),
        ),
        "par" => change_of("par", old.effective_par(), new.effective_par()),
        "puzzle" => "another puzzle".to_owned(),
        "solution" => "another solution".to_owned(),
        "shorter" => "another second solution".to_owned(),
        _ => "other keys".to_owned(),
    }
}

fn sentence(change: &Change) -> String {
    let outcome = |level: &Level| level.outcome.as_ref().map(ToString::to_string);
    let mut details = Vec::new();
    match (change.old, change.new) {
        (Some(old), Some(new)) => {
            details.extend(change.fields.iter().map(|field| describe(field, old, new)));
            details.extend(outcome(old).zip(outcome(new)).map(|(old, new)| {
                if old == new {
                    format!("still {new}")
                } else {
                    format!("{old} → {new}")
                }
            }));
        }
        (old, new) => details.extend(old.or(new).and_then(outcome)),
    }
    let name = change
        .new
        .or(change.old)
        .map(level_name)
        .unwrap_or_default();
    let colon = if details.is_empty() { "" } else { ": " };
    format!("level {name}{colon}{}", printable(&details.join("; ")))
}

fn numbers(change: &Change) -> [u32; 2] {
    [change.old, change.new].map(|level| level.map_or(0, |level| level.index))
}

/// The lines for the levels of a pack.
pub fn items<'a>(pack: &'a PackDiff<'a>) -> impl Iterator<Item = Item<'a>> {
    let move_together = |a: &Change, b: &Change| {
        [a, b].iter().all(|change| Kind::of(change) == Kind::Moved)
            && numbers(a).map(|number| number + 1) == numbers(b)
    };
    pack.changes.chunk_by(move_together).map(|run| {
        let [old, new] = numbers(&run[0]);
        let [old_last, new_last] = numbers(&run[run.len() - 1]);
        let sentence = match run {
            [only] => sentence(only),
            _ => format!("levels {new}–{new_last}: were levels {old}–{old_last}"),
        };
        Item {
            kind: Kind::of(&run[0]),
            sentence,
            change: &run[0],
        }
    })
}

impl Item<'_> {
    /// The old board beside the new one, if they differ.
    pub fn boards(&self, style: Style, indent: &str) -> Option<String> {
        let panel = |(heading, level): (&str, Option<&Level>)| {
            Some(Panel::new(
                heading,
                Some(&level?.puzzle.as_ref()?.draw(None)),
                style,
            ))
        };
        let sides = [("old", self.change.old), ("new", self.change.new)];
        let panels: Vec<Panel> = sides
            .into_iter()
            .filter(|_| self.change.is_of_puzzle())
            .filter_map(panel)
            .collect();
        (!panels.is_empty()).then(|| side_by_side(&panels, indent))
    }
}

pub(crate) fn heading(pack: &PackDiff) -> String {
    let path = |pack: &Pack| printable(&pack.source.path().portable()).into_owned();
    match (pack.old.map(path), pack.new.map(path)) {
        (Some(old), Some(new)) => format!("{old} → {new}"),
        (Some(old), None) => format!("{old} was removed"),
        (None, new) => format!("{} was added", new.unwrap_or_default()),
    }
}

/// A sentence for each of the pack's own fields that differs.
pub fn pack_sentences<'a>(pack: &'a PackDiff) -> impl Iterator<Item = String> + 'a {
    pack.fields.iter().map(|&field| {
        let value = |pack: Option<&Pack>| {
            let metadata = &pack?.metadata;
            let text = match field {
                "name" => &metadata.name,
                "author" => &metadata.author,
                "url" => &metadata.url,
                _ => &metadata.description,
            };
            text.as_deref().map(in_quotes)
        };
        match field {
            "keys" => "the pack: other keys".to_owned(),
            _ => change_of(
                &format!("the pack: {field}"),
                value(pack.old),
                value(pack.new),
            ),
        }
    })
}

/// A warning that saved scores will be misplaced, if the order of the levels has changed.
pub fn warning(pack: &PackDiff) -> Option<String> {
    let moved = pack
        .changes
        .iter()
        .filter(|change| change.has_moved())
        .count();
    let levels = count(moved, "level");
    (moved > 0).then(|| format!("{levels} changed place. Games keep scores by position, so saved scores will go to other levels."))
}

/// The totals of a diff, such as `1 added, 2 moved`.
pub fn totals(diff: &Diff) -> String {
    let total = |kind: Kind| {
        let levels = diff
            .changes()
            .filter(|change| Kind::of(change) == kind)
            .count();
        (levels > 0).then(|| format!("{levels} {}", kind.name()))
    };
    let totals: Vec<String> = Kind::ALL.into_iter().filter_map(total).collect();
    match (&diff.0[..], &totals[..]) {
        ([], _) => "No differences".to_owned(),
        (_, []) => "The levels are the same".to_owned(),
        _ => format!("Levels: {}", totals.join(", ")),
    }
}
