//! The [`Game`] implementation of Vexed.

use puzzlepipe_api::{
    Beat, Cell, Diagnostic, Game, GameInfo, Generator, Graph, Look, Meter, Outcome, Part, Picture,
    PluginOption, Presentation, PuzzleError, Request, Rgb, Sample, Searches, Span, Stop, codes,
};

use crate::{
    Board, Direction, Move, Notation, Tile, beats, generate, options, parts, prune, search,
};

impl Game for Board {
    type Move = Move;

    const INFO: &'static GameInfo = &GameInfo {
        solver_version: 3,
        default_states: 20_000_000,
        ..GameInfo::new(
            "vexed",
            "Vexed: slide blocks until each has touched one of its colour",
        )
    };

    const OPTIONS: &'static [PluginOption] = &[options::STRATEGY];
    const RULE_WORDS: &'static [&'static str] = &[
        "gravity",
        "elevator",
        "lift",
        "teleport",
        "teleporter",
        "portal",
        "wrap",
        "moving",
        "fixed",
    ];
    const SAMPLE: Option<Sample> = Some(Sample::new(
        "vexed.ini",
        include_str!("../sample/vexed.ini"),
    ));
    const GENERATOR: Option<Generator> = Some(generate::GENERATOR);

    fn from_json(json: &str) -> Result<Self, PuzzleError> {
        PuzzleError::convert(json, |text: String| Ok(Notation::Android.read(&text)?.0))
    }

    fn validate(&self) -> Vec<Diagnostic> {
        let floating = self.first_floating().map(|at| (at, "floats"));
        let odd = floating.or_else(|| {
            self.touching()
                .next()
                .map(|at| (at, "touches one of its colour"))
        });
        Vec::from_iter(odd.map(|((x, y), state)| {
            let letter = self.at(x, y).letter();
            let row = y + 1;
            let column = x + 1;
            codes::UNSETTLED_START.says(format!(
                "the `{letter}` at row {row}, column {column} {state} at the start"
            ))
        }))
    }

    fn prune(&self) -> Option<Outcome> {
        prune::reason(self).map(|(reason, _)| Outcome::unsolvable(reason))
    }

    fn solve(&self, request: &Request, meter: &mut Meter) -> Outcome {
        search::solve(self, request, meter)
    }

    fn legal_moves(&self) -> Vec<Move> {
        let both_ways = |(x, y, _)| {
            [Direction::Left, Direction::Right].map(|direction| Move {
                x: x as u8,
                y: y as u8,
                direction,
            })
        };
        self.blocks()
            .flat_map(both_ways)
            .filter(|&step| self.destination(step).is_ok())
            .collect()
    }

    fn parts(&self) -> Vec<Part<Self>> {
        parts::parts(self)
    }

    fn edits(&self) -> Vec<(String, Self)> {
        parts::edits(self)
    }

    fn write_move(&self, step: &Move) -> String {
        step.to_string()
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<(Move, Span)>, Diagnostic> {
        crate::parse_moves(text)
    }

    fn play(&mut self, step: &Move) -> Result<(), String> {
        self.slide(*step, |_| {})
            .map_err(|illegal| illegal.to_string())
    }

    fn is_won(&self) -> bool {
        self.blocks().next().is_none()
    }

    fn describe(&self, step: &Move) -> String {
        let tile = self.at(step.x.into(), step.y.into());
        let what = if tile.colour().is_some() {
            format!("`{}`", tile.letter())
        } else {
            "cell".to_owned()
        };
        format!(
            "{step}: the {what} at row {}, column {} goes {}",
            step.y + 1,
            step.x + 1,
            step.direction
        )
    }

    fn draw(&self, next: Option<&Move>) -> Picture {
        let marked = next.map(|step| (usize::from(step.x), usize::from(step.y)));
        let target =
            next.and_then(|&step| Some((self.destination(step).ok()?, usize::from(step.y))));
        let cell = |x: usize, y: usize| {
            let tile = self.at(x, y);
            let cell = match tile.colour() {
                Some(colour) => Cell::new(
                    tile.letter().to_string(),
                    Look::Piece(Rgb::nth(colour.into())),
                ),
                None if tile == Tile::WALL => Cell::new("#", Look::Wall),
                None => Cell::new(".", Look::Free),
            };
            cell.marked(marked == Some((x, y)))
                .targeted(target == Some((x, y)))
        };
        let header = std::iter::once(Cell::label(""))
            .chain((1..=self.width()).map(Cell::label))
            .collect();
        let row = |y: usize| {
            std::iter::once(Cell::label(y + 1))
                .chain((0..self.width()).map(|x| cell(x, y)))
                .collect()
        };
        Picture {
            rows: std::iter::once(header)
                .chain((0..self.height()).map(row))
                .collect(),
        }
    }

    fn beats(&self, step: &Move) -> Vec<Beat> {
        beats::beats(self, *step)
    }

    fn normalized(&self) -> Self {
        self.cropped().0
    }

    fn canonical(&self) -> Self {
        let board = self.normalized();
        board.recoloured().min(board.mirrored().recoloured())
    }

    fn searches(&self) -> Option<&dyn Searches> {
        Some(self)
    }

    fn presentation(&self) -> Option<&dyn Presentation> {
        Some(self)
    }
}

impl Searches for Board {
    fn graph(&self) -> Graph {
        search::graph(self)
    }

    fn solve_successors(&self, min_length: u32, meter: &mut Meter) -> Option<Vec<Outcome>> {
        search::solve_successors(self, min_length, meter)
    }

    fn count_shortest(&self, length: u32, meter: &mut Meter) -> Option<Result<u64, Stop>> {
        Some(search::count_shortest(self, length, meter))
    }
}

impl Presentation for Board {
    fn cells(&self) -> Vec<Vec<String>> {
        self.rows()
            .map(|row| row.iter().map(|tile| tile.letter().to_string()).collect())
            .collect()
    }

    fn draw_dead(&self) -> Option<Picture> {
        let colour = prune::reason(self).map(|(_, block)| block);
        let stuck = self.blocks().filter(|cell| Some(cell.2) == colour);
        Some(
            self.draw(None)
                .marking(stuck.map(|(x, y, _)| parts::drawn_at((x, y)))),
        )
    }
}
