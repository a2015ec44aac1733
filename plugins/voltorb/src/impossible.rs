//! Explaining why no board fits a round, and which single change would repair it.

use puzzlepipe_api::text::{count, list};
use puzzlepipe_api::{Outcome, Status};

use crate::boards::some_board_fits;
use crate::round::line_name;
use crate::{Clue, Place, Round};

/// One of the two numbers of a clue: its name, its largest value, and its accessor.
type Number = (&'static str, i32, fn(&mut Clue) -> &mut u8);

const NUMBERS: [Number; 2] = [
    ("points", 15, |clue| &mut clue.points),
    ("Voltorbs", 5, |clue| &mut clue.voltorbs),
];

/// The sums of one number over the rows and over the columns.
fn totals(round: &Round, (_, _, pick): Number) -> [i32; 2] {
    [0, 5].map(|first| {
        round.clues[first..first + 5]
            .iter()
            .map(|&(mut clue)| i32::from(*pick(&mut clue)))
            .sum()
    })
}

/// The outcome of a round that single lines or the totals prove impossible, without listing any
/// board.
pub(crate) fn by_deduction(round: &Round) -> Option<Outcome> {
    let out_of_range = round.clues.iter().enumerate().find_map(|(line, clue)| {
        let cards = 5 - clue.voltorbs.min(5);
        (!(cards..=3 * cards).contains(&clue.points)).then(|| {
            let (name, voltorbs) = (line_name(line), count(clue.voltorbs, "Voltorb"));
            format!(
                "{name} can't have {clue}: with {voltorbs} its points are {cards} to {}",
                3 * cards
            )
        })
    });
    let unequal = || {
        let mut sums = NUMBERS
            .into_iter()
            .map(|number| (number.0, totals(round, number)));
        let (name, [rows, columns]) = sums.find(|(_, [rows, columns])| rows != columns)?;
        Some(format!(
            "the total of {name} is {rows} over the rows but {columns} over the columns"
        ))
    };
    let unmet = || {
        let line = round.deduce(round.as_seen()).err()?;
        Some(format!(
            "{} can't have {}, given its flipped cards and the lines that cross it",
            line_name(line),
            round.clues[line]
        ))
    };
    out_of_range
        .or_else(unequal)
        .or_else(unmet)
        .map(|cause| outcome(round, cause))
}

/// The outcome of a round for which listing has found no board.
pub(crate) fn by_listing(round: &Round) -> Outcome {
    let cause = match round.level.filter(|_| {
        some_board_fits(&Round {
            level: None,
            ..*round
        })
    }) {
        Some(level) => {
            format!("boards fit the clues, but the game deals none of them at level {level}")
        }
        None => "each line can be met, but no board meets them all".to_owned(),
    };
    outcome(round, cause)
}

fn outcome(round: &Round, cause: String) -> Outcome {
    let mut changes = repairing_changes(round);
    if changes.is_empty()
        && round.level.is_some()
        && !some_board_fits(&Round {
            level: None,
            ..*round
        })
    {
        changes = repairing_changes(&Round {
            level: None,
            ..*round
        });
    }
    let text = match changes.len() {
        0 => cause,
        1 => format!("{cause}; it would fit with {}", changes[0]),
        _ => format!("{cause}; it would fit with one of: {}", list(&changes, 10)),
    };
    let mut outcome = Outcome::new(Status::Impossible).explained(text);
    outcome
        .details
        .insert("suggestions".to_owned(), changes.into());
    outcome
}

/// The changes of one number after which some board fits.
fn repairing_changes(round: &Round) -> Vec<String> {
    let mut tries = Vec::new();
    // Changing a clue moves one total, so only the change that makes the totals agree can help.
    for number @ (_, max, pick) in NUMBERS {
        let [rows, columns] = totals(round, number);
        for line in (0..10).filter(|_| rows != columns) {
            let mut changed = *round;
            let value = pick(&mut changed.clues[line]);
            let repaired = i32::from(*value)
                + if line < 5 {
                    columns - rows
                } else {
                    rows - columns
                };
            if (0..=max).contains(&repaired) {
                *value = repaired as u8;
                tries.push((
                    format!("{} as {}", line_name(line), changed.clues[line]),
                    changed,
                ));
            }
        }
    }
    for (card, value) in (0..25)
        .filter(|&card| round.flipped[card].is_some())
        .flat_map(|card| [1, 2, 3].map(|value| (card, value)))
    {
        let mut changed = *round;
        changed.flipped[card] = Some(value);
        tries.push((format!("a {value} at {}", Place::of(card)), changed));
    }
    let levels = (1..=8).filter(|_| round.level.is_some());
    tries.extend(levels.map(|level| {
        (
            format!("level {level}"),
            Round {
                level: Some(level),
                ..*round
            },
        )
    }));
    tries
        .into_iter()
        .filter(|(_, changed)| some_board_fits(changed))
        .map(|(change, _)| change)
        .collect()
}
