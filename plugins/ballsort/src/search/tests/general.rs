//! The general search, on uneven tubes and special rules, against plain breadth-first search.

use super::*;

/// A won puzzle with tubes of any heights and colours, whose balls are then put anywhere.
fn odd_puzzle(rng: &mut Rng) -> Tubes {
    let tallest = 2 + rng.below(3);
    let is_even = rng.below(3) == 0;
    let heights: Vec<usize> = (0..4 + rng.below(2))
        .map(|_| {
            if is_even {
                tallest
            } else {
                1 + rng.below(tallest)
            }
        })
        .collect();
    let full = &heights[1 + rng.below(2)..];
    let balls = full
        .iter()
        .flat_map(|&height| vec![rng.below(3).to_string(); height])
        .collect::<Vec<_>>();
    let mut places: Vec<usize> = (0..heights.len())
        .flat_map(|tube| vec![tube; heights[tube]])
        .collect();
    rng.shuffle(&mut places);
    let mut placed: Vec<_> = places.into_iter().zip(balls).collect();
    rng.shuffle(&mut placed);
    let mut tubes = vec![Vec::new(); heights.len()];
    placed
        .into_iter()
        .for_each(|(tube, ball)| tubes[tube].push(ball));
    Tubes::with_heights(
        &tubes,
        &heights,
        Some([Rule::Ball, Rule::Water][rng.below(2)]),
    )
    .unwrap()
}

/// A usual or an odd puzzle, under any of the rules that games have.
fn puzzle_with_rules(rng: &mut Rng) -> Tubes {
    let usual = Tubes::shuffled(2 + rng.below(2), 3 + rng.below(2), 1 + rng.below(2), rng).unwrap();
    let start = if rng.below(2) == 0 {
        odd_puzzle(rng)
    } else {
        usual.with_rule(Some([Rule::Ball, Rule::Water, Rule::Water][rng.below(3)]))
    };
    let mut rules = crate::Rules::default();
    let kinds = [0; 4].map(|_| rng.below(3) == 0);
    for balls in start.named() {
        let [covers, buys, locks, limits] = kinds.map(|is_used| is_used && rng.below(3) == 0);
        rules
            .covered
            .push(if covers || (kinds[0] && rng.below(2) == 0) {
                rng.below(5)
            } else {
                0
            });
        rules
            .bought
            .push(balls.is_empty() && (buys || (kinds[1] && rng.below(2) == 0)));
        rules
            .opens_after
            .push(if locks { 1 + rng.below(2) } else { 0 });
        rules
            .only
            .push(limits.then(|| start.name(rng.below(start.colours()) as u8).to_owned()));
    }
    rules.whole_run = rng.below(4) == 0;
    start.with_rules(rules).unwrap()
}

#[test]
fn odd_puzzles_agree_with_plain_search() {
    all_agree_with_plain_search(odd_puzzle);
}

#[test]
fn puzzles_with_their_own_rules_agree_with_plain_search() {
    all_agree_with_plain_search(puzzle_with_rules);
}

#[test]
fn the_bound_holds_at_every_step_of_a_shortest_solution() {
    for stream in 0..1000 {
        let mut position = puzzle_with_rules(&mut Rng::new(2, stream));
        let solution = position
            .solve(&Request::default(), &mut meter())
            .solution
            .unwrap_or_default();
        let moves = position.parse_moves(&solution).unwrap();
        for (done, (step, _)) in moves.iter().enumerate() {
            let bound = plain::Plain::<64>::new(&position).start().bound;
            assert!(usize::from(bound) <= moves.len() - done, "{position:?}");
            position.play(step).unwrap();
        }
    }
}

#[test]
fn it_counts_the_bought_tubes_that_would_help() {
    let with_bought = |text: &str, bought: &[bool]| {
        let rules = crate::Rules {
            bought: bought.to_vec(),
            ..Default::default()
        };
        let start = tubes(text, Rule::Water).with_rules(rules).unwrap();
        let [pruned, solved] = [
            start.prune(),
            Some(start.solve(&Request::default(), &mut meter())),
        ]
        .map(|outcome| outcome.map(|outcome| outcome.details.get("bought_tubes").cloned()));
        assert!(pruned.is_none() || pruned == solved);
        solved.flatten()
    };
    assert_eq!(
        with_bought("ab/ba//", &[false, false, true, true]),
        Some(1.into())
    );
    assert_eq!(
        with_bought("abc/bca/cab//", &[false, false, false, false, true]),
        None
    );
    let needs_two = "aab/acc/bcb";
    assert_eq!(
        shortest(&tubes(&format!("{needs_two}/"), Rule::Water)),
        None
    );
    assert_eq!(
        with_bought(
            &format!("{needs_two}//"),
            &[false, false, false, true, true]
        ),
        Some(2.into())
    );
    assert_eq!(
        with_bought(&format!("{needs_two}/"), &[false, false, false, true]),
        None
    );
}

fn all_agree_with_plain_search(puzzle: fn(&mut Rng) -> Tubes) {
    let mut unsolvable = 0;
    for stream in 0..2000 {
        let start = puzzle(&mut Rng::new(1, stream));
        assert_eq!(start.fault(), None, "{start:?}");
        let shortest = shortest(&start);
        let outcome = start.solve(&Request::default(), &mut meter());
        let status = if shortest.is_some() {
            Status::Optimal
        } else {
            Status::Unsolvable
        };
        assert_eq!(
            (outcome.status, outcome.length),
            (status, shortest),
            "{start:?}"
        );
        assert_replays(&outcome, &start);
        assert!(shortest.is_none() || start.prune().is_none());
        let bound = plain::Plain::<64>::new(&start).start().bound;
        assert!(
            shortest.is_none_or(|shortest| u32::from(bound) <= shortest),
            "{start:?}"
        );
        unsolvable += usize::from(shortest.is_none());
    }
    assert!((100..1900).contains(&unsolvable));
}
