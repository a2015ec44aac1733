//! Ball Sort as a plugin.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Game, GameInfo, Meter, Outcome, Picture, Request, Span};

use crate::tubes::short_name;
use crate::{Move, Rule, Tubes, counts, draw, rules, search};

impl Game for Tubes {
    type Move = Move;

    const INFO: &'static GameInfo = &GameInfo {
        strategies: &["dfs"],
        rules: &["ball", "water"],
        ..GameInfo::new("ballsort", "Ball Sort and Water Sort: give each colour a tube of its own")
    };

    fn fault(&self) -> Option<Diagnostic> {
        counts::fault(self)
    }

    fn prune(&self) -> Option<Outcome> {
        let reason =
            "no useful move: however the top balls are moved about, none below them is ever uncovered";
        search::is_stuck(self).then(|| Outcome::unsolvable(reason))
    }

    fn solve(&self, request: &Request, meter: &mut Meter) -> Outcome {
        search::solve(self, request, meter)
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<(Move, Span)>, Diagnostic> {
        rules::parse_moves(text)
    }

    fn play(&mut self, step: &Move) -> Result<(), String> {
        self.pour(*step)
    }

    fn is_won(&self) -> bool {
        self.is_sorted()
    }

    fn describe(&self, step: &Move) -> String {
        let verb = if self.rule == Some(Rule::Water) { "pour" } else { "move" };
        let top = self.tube(step.from.wrapping_sub(1)).and_then(<[u8]>::last);
        let what = top.map(|&colour| quoted(self.name(colour)) + " ").unwrap_or_default();
        format!("{step}: {verb} {what}from tube {} to tube {}", step.from, step.to)
    }

    fn draw(&self, next: Option<&Move>) -> Picture {
        draw::draw(self, next.map(|step| step.from))
    }

    fn under_rule(&self, rule: &str) -> Option<Self> {
        let rule = Rule::named(rule)?;
        let mut position = self.clone();
        (*position.rule.get_or_insert(rule) == rule).then_some(position)
    }

    fn normalized(&self) -> Self {
        self.rebuilt(self.named())
    }

    fn canonical(&self) -> Self {
        // Colours are told apart by where their balls lie, then by the colours that they lie with, and so on.
        // While some look alike, one of them is singled out. At worst two twins stay apart; no two others merge.
        let mut looks = vec![0; self.colours()];
        for round in 0..self.colours() {
            for _ in 0..4 {
                let mut refined: Vec<u64> = looks.iter().map(hash).collect();
                for tube in self.tubes() {
                    let whole =
                        hash(tube.iter().map(|&colour| looks[usize::from(colour)]).collect::<Vec<_>>());
                    for (level, &colour) in tube.iter().enumerate() {
                        refined[usize::from(colour)] =
                            refined[usize::from(colour)].wrapping_add(hash((whole, level)));
                    }
                }
                looks = refined;
            }
            let shared = (0..looks.len())
                .filter(|&colour| looks.iter().filter(|&&look| look == looks[colour]).count() > 1);
            let Some(twin) = shared.min_by_key(|&colour| looks[colour]) else { break };
            looks[twin] = hash((looks[twin], round));
        }
        let name = |&colour: &u8| {
            short_name(looks.iter().filter(|&&look| look < looks[usize::from(colour)]).count())
        };
        self.rebuilt(self.tubes().map(|tube| tube.iter().map(name).collect()).collect())
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl Tubes {
    /// These tubes in sorted order, with the capacity and rule spelled out.
    fn rebuilt<S: AsRef<str> + Ord>(&self, mut tubes: Vec<Vec<S>>) -> Self {
        tubes.sort();
        Self::new(&tubes, Some(self.height()), Some(self.rule.unwrap_or_default()))
            .unwrap_or_else(|_| self.clone())
    }
}
