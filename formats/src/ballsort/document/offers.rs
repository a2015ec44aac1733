//! The keys of a file that look like a game's own rules, for the user to confirm in a layout.

use puzzlepipe_api::Choice;
use puzzlepipe_api::text::{has_word, quoted};
use puzzlepipe_ballsort::MAX_HEIGHT;
use rustc_hash::FxHashSet;

use super::read::Finder;
use super::rules::Key;
use super::tubes::tubes_at;
use crate::ballsort::stated::TUBE_WORDS;
use crate::document::{Kind, Node};
use crate::layout::{Path, Record, Step};

const MAX_OFFERS: usize = 12;
const LOCK_WORDS: [&str; 3] = ["lock", "locked", "unlock"];

/// Each rule, the words that suggest it, and what it would mean.
const SUGGESTIONS: [(Key, &[&str], &str); 5] = [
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
        &LOCK_WORDS,
        "how many finished tubes open a lock",
    ),
    (
        Key::Bought,
        &LOCK_WORDS,
        "the tubes that cost coins or an advert",
    ),
    (
        Key::Only,
        &["accept", "filter", "only", "restricted"],
        "the one colour that a tube takes",
    ),
];

#[derive(Default)]
pub(super) struct Offers {
    seen: FxHashSet<Path>,
    pub choices: Vec<Choice>,
}

impl Offers {
    /// `member` stands under `holder`. Only the rules that `may_be` are offered.
    fn note(
        &mut self,
        holder: &Path,
        member: &Node,
        finder: &Finder,
        may_be: impl Fn(Key) -> bool,
    ) {
        let name = member.key();
        let path = holder.then(&[Step::Key(name.to_string())]);
        if self.choices.len() >= MAX_OFFERS
            || member.kind == Kind::Map
            || finder.rules.maps(&name)
            || !self.seen.insert(path.clone())
        {
            return;
        }
        for (key, _, meaning) in SUGGESTIONS
            .into_iter()
            .filter(|(key, words, _)| may_be(*key) && has_word(&name, words))
        {
            let reason = format!(
                "{} may give {meaning}. If it does, take the `#` away.",
                quoted(&name)
            );
            self.choices
                .push(Choice::offer(key.name(), path.to_string(), reason));
        }
    }

    /// Looks at the keys of a level, of its tubes and of their balls.
    pub fn look_at(&mut self, record: &Record, finder: &Finder) {
        for member in &record.others {
            let is_of_tubes = member.kind == Kind::List || has_word(&member.key(), &TUBE_WORDS);
            let holder = Path::between(&record.node, member)
                .map(|path| Path(path.0[..path.0.len().saturating_sub(1)].to_vec()));
            self.note(&holder.unwrap_or_default(), member, finder, |key| {
                is_of_tubes || key == Key::Covered
            });
        }
        for path in &finder.places.puzzle.0 {
            let Some((to_tubes, _)) = path.split_after_wildcard() else {
                continue;
            };
            let to_balls = path.then(&[Step::Any]);
            for tube in tubes_at(path, &record.node) {
                tube.others()
                    .for_each(|member| self.note(&to_tubes, &member, finder, |_| true));
                let balls = tube
                    .balls
                    .iter()
                    .flat_map(Node::children)
                    .take(MAX_HEIGHT)
                    .filter(|ball| ball.kind == Kind::Map);
                for member in balls.flat_map(|ball| ball.children()) {
                    self.note(&to_balls, &member, finder, |key| key == Key::Covered);
                }
            }
        }
    }
}
