//! The [`Game`] implementation of Ball Sort.

use std::borrow::Cow;
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{
    Budget, Command, Diagnostic, Game, GameInfo, Generator, Graph, Hidden, Meter, OptionValues,
    Options, Outcome, Part, Picture, PluginOption, Presentation, PuzzleError, Request, Sample,
    Searches, Shape, Span,
};
use puzzlepipe_search::mix;

use crate::options::{EXTRA_TUBES, RULE, STRATEGY};
use crate::own_rules::WholeTube;
use crate::tubes::short_name;
use crate::written::Written;
use crate::{Move, Rule, Tubes, commands, counts, draw, generate, graph, hidden, rules, search};

/// The budget in which `prune` determines how many bought tubes would give a solution.
const STATES_FOR_BOUGHT_TUBES: u64 = 200_000;

impl Game for Tubes {
    type Move = Move;

    const INFO: &'static GameInfo = &GameInfo {
        solver_version: 2,
        ..GameInfo::new(
            "ballsort",
            "Ball Sort and Water Sort: give each colour a tube of its own",
        )
    };

    const OPTIONS: &'static [PluginOption] = &[RULE, STRATEGY, EXTRA_TUBES];
    const RULE_WORDS: &'static [&'static str] = &[
        "ad",
        "advert",
        "bought",
        "fog",
        "hide",
        "paid",
        "capacities",
        "heights",
        "covered",
        "drain",
        "filter",
        "mystery",
        "rainbow",
        "restricted",
        "sealed",
        "stone",
    ];
    const BETWEEN_MOVES: &'static str = " ";
    const SAMPLE: Option<Sample> = Some(Sample::new(
        "ballsort.json",
        include_str!("../sample/ballsort.json"),
    ));
    const GENERATOR: Option<Generator> = Some(generate::GENERATOR);

    const COMMANDS: &'static [Command] = &[commands::ASSIST, commands::SIMULATE];

    fn from_json(json: &str) -> Result<Self, PuzzleError> {
        PuzzleError::convert(json, Written::into_tubes)
    }

    fn fault(&self) -> Option<Diagnostic> {
        counts::fault(self)
    }

    fn prune(&self) -> Option<Outcome> {
        let reason = "no useful move: however the top balls are moved about, none below them is ever uncovered";
        let position = hidden::deduced(self);
        (position.hidden_colour().is_none() && search::is_stuck(&position)).then(|| {
            let mut meter = Meter::new(&Budget::states(STATES_FOR_BOUGHT_TUBES));
            search::bought::explain(Outcome::unsolvable(reason), &position, &mut meter)
        })
    }

    fn solve(&self, request: &Request, meter: &mut Meter) -> Outcome {
        let position = hidden::deduced(self);
        match position.hidden_colour() {
            Some(_) => hidden::advise(&position, meter),
            None => search::solve(&position, request, meter),
        }
    }

    fn legal_moves(&self) -> Vec<Move> {
        let tubes = || 1..=self.tubes().len();
        let pairs = tubes().flat_map(|from| tubes().map(move |to| Move { from, to }));
        let position = hidden::deduced(self);
        pairs.filter(|&step| position.check(step).is_ok()).collect()
    }

    fn parts(&self) -> Vec<Part<Self>> {
        graph::parts(self)
    }

    fn edits(&self) -> Vec<(String, Self)> {
        graph::edits(self)
    }

    fn write_move(&self, step: &Move) -> String {
        step.to_string()
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<(Move, Span)>, Diagnostic> {
        rules::parse_moves(text)
    }

    fn play(&mut self, step: &Move) -> Result<(), String> {
        if let Cow::Owned(mut known) = hidden::deduced(self) {
            known.pour(*step).map_err(|illegal| illegal.to_string())?;
            *self = known;
            return Ok(());
        }
        self.pour(*step).map_err(|illegal| illegal.to_string())
    }

    fn is_won(&self) -> bool {
        hidden::deduced(self).is_sorted()
    }

    fn describe(&self, step: &Move) -> String {
        let verb = if self.rule == Some(Rule::Water) {
            "pour"
        } else {
            "move"
        };
        let top = self.tube(step.from.wrapping_sub(1)).and_then(<[u8]>::last);
        let what = top
            .map(|&colour| quoted(self.name(colour)) + " ")
            .unwrap_or_default();
        format!(
            "{step}: {verb} {what}from tube {} to tube {}",
            step.from, step.to
        )
    }

    fn draw(&self, next: Option<&Move>) -> Picture {
        draw::draw(self, next.copied())
    }

    fn under(&self, _: &PluginOption, values: &Options) -> Option<Self> {
        self.played_by(Rule::named(values.choice(&RULE)?)?)
    }

    fn normalized(&self) -> Self {
        self.rebuilt(self.whole_tubes())
    }

    fn canonical(&self) -> Self {
        // While several colours have the same signature, try giving each of them a signature of its
        // own, and keep the try with the smallest result. At worst, two equivalent puzzles get
        // different forms. Two different puzzles never get the same form.
        let mut signatures = self.refined(vec![0; self.colours()]);
        for round in 0..self.colours() {
            let is_shared = |signature: &u64| {
                signatures
                    .iter()
                    .filter(|other| *other == signature)
                    .count()
                    > 1
            };
            let Some(shared) = signatures.iter().copied().filter(is_shared).min() else {
                break;
            };
            let singled_out = |colour: usize| {
                let mut signatures = signatures.clone();
                signatures[colour] = hash((shared, round));
                self.refined(signatures)
            };
            let tries = (0..signatures.len())
                .filter(|&colour| signatures[colour] == shared)
                .take(8)
                .map(singled_out);
            signatures = tries
                .min_by_key(|signatures| signatures.iter().copied().fold(0, u64::wrapping_add))
                .unwrap_or_default();
        }
        let name = |colour: u8| {
            if Some(colour) == self.hidden_colour() && !self.is_fully_known() {
                return crate::HIDDEN.to_owned();
            }
            short_name(
                signatures
                    .iter()
                    .filter(|&&signature| signature < signatures[usize::from(colour)])
                    .count(),
            )
        };
        let names: Vec<String> = (0..self.colours() as u8).map(name).collect();
        self.rebuilt(self.renamed_tubes(|old| {
            self.colour_named(old)
                .map_or(old, |colour| &names[usize::from(colour)])
        }))
    }

    fn invariant(&self) -> u64 {
        // A colour's signature is made from the places of its balls, and then from the colours in
        // the same tubes. Tubes and colours are combined only by sums, so their order and their
        // names don't matter.
        let mut signatures = vec![1; self.colours()];
        for _ in 0..2 {
            let mut next = vec![0_u64; signatures.len()];
            for tube in self.tubes() {
                let add_ball = |seen, &colour: &u8| mix(seen, signatures[usize::from(colour)]);
                let whole = tube.iter().fold(1, add_ball);
                for (level, &colour) in tube.iter().enumerate() {
                    let signature = &mut next[usize::from(colour)];
                    *signature = signature.wrapping_add(mix(whole, level as u64));
                }
            }
            signatures = next;
        }
        let present = signatures.into_iter().filter(|&signature| signature != 0);
        present
            .map(|signature| mix(signature, 1))
            .fold(0, u64::wrapping_add)
    }

    fn hidden(&self) -> Option<&dyn Hidden<Self>> {
        Some(self)
    }

    fn searches(&self) -> Option<&dyn Searches> {
        Some(self)
    }

    fn presentation(&self) -> Option<&dyn Presentation> {
        Some(self)
    }
}

impl Hidden<Self> for Tubes {
    fn deduced(&self) -> Option<Self> {
        Some(hidden::deduced(self).into_owned())
    }

    fn is_fully_known(&self) -> bool {
        hidden::deduced(self).hidden_colour().is_none()
    }
}

impl Searches for Tubes {
    fn graph(&self) -> Graph {
        graph::graph(&hidden::deduced(self))
    }

    fn searches_dead(&self, request: &Request) -> bool {
        request.wants_remedy || request.is_on(&EXTRA_TUBES)
    }
}

impl Presentation for Tubes {
    fn cells(&self) -> Vec<Vec<String>> {
        let owned = |tube: Vec<&str>| tube.into_iter().map(String::from).collect();
        self.named().into_iter().map(owned).collect()
    }

    fn rule(&self) -> Option<&'static str> {
        Some(self.rule.unwrap_or(Rule::Ball).name())
    }

    fn shape(&self) -> Shape {
        if self.rule == Some(Rule::Water) {
            Shape::Bands
        } else {
            Shape::Balls
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl Tubes {
    /// Refines the signature of each colour by the places of its balls and the signatures of their
    /// neighbours, until no more colours become distinct.
    fn refined(&self, mut signatures: Vec<u64>) -> Vec<u64> {
        let distinct = |signatures: &[u64]| signatures.iter().collect::<HashSet<_>>().len();
        loop {
            let mut refined: Vec<u64> = signatures.iter().map(hash).collect();
            for tube in self.tubes() {
                let ball = |colour: &u8| {
                    (
                        signatures[usize::from(*colour)],
                        tube.iter().position(|other| other == colour),
                    )
                };
                let whole = hash(tube.iter().map(ball).collect::<Vec<_>>());
                for (level, &colour) in tube.iter().enumerate() {
                    refined[usize::from(colour)] =
                        refined[usize::from(colour)].wrapping_add(hash((whole, level)));
                }
            }
            if distinct(&refined) <= distinct(&signatures) {
                return refined;
            }
            signatures = refined;
        }
    }

    /// A position with `tubes` in sorted order, and with an explicit capacity and rule.
    fn rebuilt(&self, mut tubes: Vec<WholeTube>) -> Self {
        tubes.sort();
        let rebuilt = self.remade(tubes).unwrap_or_else(|_| self.clone());
        rebuilt.with_rule(Some(self.rule.unwrap_or_default()))
    }
}
