//! The keys of a file that look like a game's own rules, for the user to confirm in a layout.

use puzzlepipe_api::layout::Suggestion;
use puzzlepipe_api::text::{has_word, quoted};
use puzzlepipe_ballsort::MAX_HEIGHT;
use puzzlepipe_document::{Kind, Node, Path, Record, Step};

use super::rules::Key;
use crate::ballsort::layout::TubesLayout;

const LOCK_WORDS: &[&str] = &["lock", "locked", "unlock"];

/// Each rule, the words that suggest it, and what it would mean.
const RULES: [(Key, &[&str], &str); 5] = [
    (
        Key::Covered,
        &["covered", "fog", "hidden", "hide", "mystery"],
        "the balls that are covered, from the bottom",
    ),
    (
        Key::Bought,
        &["ad", "advert", "bought", "paid"],
        "the tubes that cost coins or an advert",
    ),
    (
        Key::OpensAfter,
        LOCK_WORDS,
        "how many finished tubes open a lock",
    ),
    (
        Key::Bought,
        LOCK_WORDS,
        "the tubes that cost coins or an advert",
    ),
    (
        Key::Only,
        &["accept", "filter", "only", "restricted"],
        "the one colour that a tube takes",
    ),
];

/// Suggests layout keys, from the keys of a level, of its tubes and of their balls.
pub(super) fn suggestions(layout: &TubesLayout, record: &Record) -> Vec<Suggestion> {
    let mapped = layout.rule_paths();
    let mut all = Vec::new();
    // A value that is not about tubes can only cover balls.
    let mut look_at = |path: Path, member: &Node, is_of_tubes: bool| {
        let name = member.key();
        let is_open = member.kind() != Kind::Map && !mapped.maps(&name);
        let fitting = RULES.into_iter().filter(|(key, words, _)| {
            is_open && (is_of_tubes || *key == Key::Covered) && has_word(&name, words)
        });
        all.extend(fitting.map(|(key, _, meaning)| Suggestion {
            key: key.name(),
            value: path.to_string().into(),
            reason: format!(
                "{} may give {meaning}. If it does, remove the `#`.",
                quoted(&name)
            ),
        }));
    };
    for member in &record.others {
        let is_of_tubes = member.kind() == Kind::List
            || has_word(&member.key(), &["tube", "bottle", "vial", "flask", "jar"]);
        look_at(
            Path::between(&record.node, member).unwrap_or_default(),
            member,
            is_of_tubes,
        );
    }
    for path in layout.paths_to_tubes() {
        let Some((to_tubes, _)) = path.split_after_wildcard() else {
            continue;
        };
        for tube in layout.tubes_at(path, &record.node) {
            tube.others().for_each(|member| {
                look_at(
                    to_tubes.then(&[Step::Key(member.key().into())]),
                    &member,
                    true,
                )
            });
            let balls = tube
                .balls
                .into_iter()
                .flat_map(|balls| balls.children())
                .take(MAX_HEIGHT);
            for member in balls
                .filter(|ball| ball.kind() == Kind::Map)
                .flat_map(|ball| ball.children())
            {
                look_at(
                    path.then(&[Step::Any, Step::Key(member.key().into())]),
                    &member,
                    false,
                );
            }
        }
    }
    all
}
