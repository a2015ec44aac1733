//! A position of any game, so that stages don't have to know the game.

use std::any::Any;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::{
    Beat, Diagnostic, Frame, Game, GameInfo, Graph, Look, Meter, Options, Outcome, Part, Picture,
    PluginOption, Presentation, Request, Scope, Searches, Shape, Verdict, plain_search, replay,
};

/// A 128-bit hash that identifies a puzzle within one run.
pub type Fingerprint = u128;

/// Declares each erased method once: on the object-safe trait, for every game, and on [`Puzzle`].
macro_rules! erase {
    ($($(#[$doc:meta])* fn $name:ident($this:ident $(, $arg:ident: $kind:ty)*) -> $out:ty $body:block)*) => {
        trait Erased: Any + Debug + Send + Sync {
            $(fn $name(&self $(, $arg: $kind)*) -> $out;)*
        }

        impl<G: Game> Erased for G {
            $(fn $name(&self $(, $arg: $kind)*) -> $out {
                let $this = self;
                $body
            })*
        }

        impl Puzzle {
            $($(#[$doc])* pub fn $name(&self $(, $arg: $kind)*) -> $out {
                self.0.$name($($arg),*)
            })*
        }
    };
}

/// A position of some [`Game`].
#[derive(Clone, Debug)]
pub struct Puzzle(Arc<dyn Erased>);

impl Puzzle {
    /// Erases the type of `position`.
    pub fn new(position: impl Game) -> Self {
        Self(Arc::new(position))
    }

    /// Whether the same moves have the same effect in both puzzles. One puzzle may state what the
    /// other leaves to a default.
    pub fn plays_like(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
            || (self.cells() == other.cells()
                && self.normalized().fingerprint() == other.normalized().fingerprint())
    }

    /// The position, if it is of game `G`.
    pub fn get<G: Game>(&self) -> Option<&G> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

erase! {
    /// The puzzle's game.
    fn game(_this) -> &'static GameInfo { G::INFO }
    /// See [`Game::fault`].
    fn fault(this) -> Option<Diagnostic> { Game::fault(this) }
    /// See [`Game::validate`].
    fn validate(this) -> Vec<Diagnostic> { Game::validate(this) }
    /// See [`Game::is_won`].
    fn is_won(this) -> bool { Game::is_won(this) }
    /// See [`Game::prune`].
    fn prune(this) -> Option<Outcome> { Game::prune(this) }
    /// See [`Game::solve`].
    fn solve(this, request: &Request, meter: &mut Meter) -> Outcome { Game::solve(this, request, meter) }
    /// Whether the puzzle is from a game of moves, and has nothing hidden.
    fn is_open_to_play(this) -> bool { G::INFO.has_par && this.hidden().is_none_or(|hidden| hidden.is_fully_known()) }
    /// See [`Searches::searches_dead`].
    fn searches_dead(this, request: &Request) -> bool { this.searches().is_some_and(|searches| searches.searches_dead(request)) }
    /// Each legal move as a solution spells it, and the position that it leads to.
    fn successors(this) -> Vec<(String, Puzzle)> {
        plain_search::successors(this).map(|(step, after)| (this.write_move(&step), Puzzle::new(after))).collect()
    }
    /// The position after each move in `moves`. The list ends at the first illegal move, with the
    /// reason.
    fn trail(this, moves: &str) -> Vec<Result<Puzzle, String>> {
        let mut position = this.clone();
        let mut trail = Vec::new();
        for (step, _) in replay::moves(this, moves).unwrap_or_default() {
            trail.push(position.play(&step).map(|()| Puzzle::new(position.clone())));
            if trail.last().is_some_and(Result::is_err) {
                break;
            }
        }
        trail
    }
    /// The span of each move in `moves`, or why the moves can't be read.
    fn move_spans(this, moves: &str) -> Result<Vec<crate::Span>, Diagnostic> {
        Ok(replay::moves(this, moves)?.into_iter().map(|(_, span)| span).collect())
    }
    /// Joins moves into one solution.
    fn join_moves(_this, moves: &[String]) -> String { moves.join(G::BETWEEN_MOVES) }
    /// The positions that legal moves reach from here.
    fn graph(this) -> Graph { this.searches().map_or_else(|| plain_search::graph(this), Searches::graph) }
    /// See [`Game::parts`].
    fn parts(this) -> Vec<Part<Puzzle>> { Game::parts(this).into_iter().map(|part| part.map(Puzzle::new)).collect() }
    /// See [`Searches::solve_successors`].
    fn solve_successors(this, min_length: u32, meter: &mut Meter) -> Option<Vec<Outcome>> { this.searches()?.solve_successors(min_length, meter) }
    /// How many solutions have `length` moves, which must be the length of the shortest.
    fn count_shortest(this, length: u32, meter: &mut Meter) -> Result<u64, crate::Stop> {
        let pruned = this.searches().and_then(|searches| searches.count_shortest(length, meter));
        pruned.unwrap_or_else(|| Erased::graph(this).count_shortest(length, meter))
    }
    /// See [`Game::edits`].
    fn edits(this) -> Vec<(String, Puzzle)> { Game::edits(this).into_iter().map(|(edit, after)| (edit, Puzzle::new(after))).collect() }
    /// See [`Presentation::draw_dead`].
    fn draw_dead(this) -> Picture { this.presentation().and_then(Presentation::draw_dead).unwrap_or_else(|| Game::draw(this, None)) }
    /// See [`Presentation::shape`].
    fn shape(this) -> Shape { this.presentation().map_or(Shape::Tiles, Presentation::shape) }
    /// See [`Game::under`].
    fn under(this, option: &PluginOption, values: &Options) -> Option<Puzzle> {
        Game::under(this, option, values).map(Puzzle::new)
    }
    /// The number of moves in a solution, or why it can't be read.
    fn count_moves(this, solution: &str) -> Result<u32, Diagnostic> {
        replay::moves(this, solution).map(|moves| moves.len() as u32)
    }
    /// The first move of a solution, as the solution spells it.
    fn first_move(this, solution: &str) -> Option<String> {
        solution.get(replay::moves(this, solution).ok()?.first()?.1.range()).map(String::from)
    }
    /// Each move of a solution as text; none if it can't be read.
    fn split_moves(this, solution: &str) -> Vec<String> {
        let text = |(step, span): (G::Move, crate::Span)| match solution.get(span.range()) {
            Some(spelled) if G::INFO.has_par => spelled.to_owned(),
            _ => this.write_move(&step),
        };
        replay::moves(this, solution).unwrap_or_default().into_iter().map(text).collect()
    }
    /// See [`Presentation::cells`]. By default they are the rows of the drawing.
    fn cells(this) -> Vec<Vec<String>> {
        this.presentation().map_or_else(|| cells_of(Game::draw(this, None)), Presentation::cells)
    }
    /// See [`Presentation::rule`].
    fn rule(this) -> Option<&'static str> { this.presentation()?.rule() }
    /// Plays a solution by the plain rules.
    fn replay(this, solution: &str) -> Verdict { replay::verdict(this, solution) }
    /// The positions of a solution, starting after `from` moves and ending at the first bad one.
    fn frames(this, solution: &str, from: usize) -> Box<dyn Iterator<Item = Frame>> {
        Box::new(replay::frames(this, solution, from))
    }
    /// For each of the first `max` moves of a solution, up to a bad one, see [`Game::beats`].
    fn beats(this, solution: &str, max: usize) -> Vec<Vec<Beat>> {
        let mut position = this.clone();
        let play = |(step, _): (G::Move, crate::Span)| {
            let before = position.clone();
            position.play(&step).ok().map(|()| Game::beats(&before, &step))
        };
        replay::moves(this, solution).unwrap_or_default().into_iter().take(max).map_while(play).collect()
    }
    /// Each legal move as a solution spells it, and the drawing in which it is marked.
    fn marked_moves(this) -> Vec<(String, Picture)> {
        let marked = |step: G::Move| (this.write_move(&step), Game::draw(this, Some(&step)));
        this.legal_moves().into_iter().map(marked).collect()
    }
    /// The position, with the odds on it if `outcome` has any.
    fn draw(this, outcome: Option<&Outcome>) -> Picture {
        outcome.and_then(|outcome| this.hidden()?.draw_advice(outcome)).unwrap_or_else(|| Game::draw(this, None))
    }
    /// If the position names no rule, the position under each rule that could be chosen for it, with the
    /// option and the choice. The rules are the choices of the game's options of [`Scope::Playing`].
    fn under_each_rule(this) -> Vec<(&'static str, &'static str, Puzzle)> {
        let options = G::OPTIONS.iter().filter(|option| option.scope == Scope::Playing);
        let choices = options.flat_map(|option| option.choices().iter().map(move |choice| (option, *choice)));
        let under = |(option, choice): (&'static PluginOption, &'static str)| {
            let position = Game::under(this, option, &Options::new().with(option.name, choice))?;
            (position != *this).then(|| (option.name, choice, Puzzle::new(position)))
        };
        choices.filter_map(under).collect()
    }
    /// See [`Hidden::deduced`](crate::Hidden::deduced).
    fn deduced(this) -> Puzzle { Puzzle::new(this.hidden().and_then(|hidden| hidden.deduced()).unwrap_or_else(|| this.clone())) }
    /// See [`Game::normalized`].
    fn normalized(this) -> Puzzle { Puzzle::new(Game::normalized(this)) }
    /// See [`Game::canonical`].
    fn canonical(this) -> Puzzle { Puzzle::new(Game::canonical(this)) }
    /// See [`Game::invariant`].
    fn invariant(this) -> u64 { Game::invariant(this) }
    /// A hash that is equal for equal positions. It may differ between builds, so store a hash of
    /// [`Puzzle::to_json`] instead.
    fn fingerprint(this) -> Fingerprint {
        let mut bytes = Bytes(Vec::with_capacity(256));
        (G::INFO.name, this).hash(&mut bytes);
        bytes.digest()
    }
    /// The position as the JSON model holds it.
    fn to_json(this) -> serde_json::Value { serde_json::to_value(this).unwrap_or_default() }
}

fn cells_of(picture: Picture) -> Vec<Vec<String>> {
    let texts = |row: Vec<crate::Cell>| {
        let cells = row.into_iter().filter(|cell| cell.look != Look::Label);
        cells.map(|cell| cell.text.into_owned()).collect::<Vec<_>>()
    };
    picture
        .rows
        .into_iter()
        .map(texts)
        .filter(|row| !row.is_empty())
        .collect()
}

/// Collects what `Hash` writes, to hash it with more bits than `Hasher` gives.
struct Bytes(Vec<u8>);

impl Bytes {
    fn digest(&self) -> u128 {
        let mut first = [0; 16];
        first.copy_from_slice(&blake3::hash(&self.0).as_bytes()[..16]);
        u128::from_le_bytes(first)
    }
}

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.digest() as u64
    }
}
