//! Whole searches, with any par, budget and number of threads.

use proptest::prelude::*;
use puzzlepipe_api::{Budget, Game, MemoryPool, Options, Puzzle, Status, Verdict};
use puzzlepipe_search::Rng;

use super::{board, boards, config, distances, meter, successors};
use crate::Recipe;
use crate::search::*;

fn with_par(par: Option<u32>) -> Request<'static> {
    let mut request = Request::default();
    request.par = par;
    request
}

fn length_of(outcome: &Outcome, board: &Board) -> Option<u32> {
    assert!(
        matches!(outcome.status, Status::Optimal | Status::Unsolvable),
        "{outcome:?}"
    );
    let solution = outcome.solution.as_ref()?;
    assert!(
        matches!(Puzzle::new(board.clone()).replay(solution), Verdict::Wins(length) if Some(length) == outcome.length)
    );
    outcome.length
}

/// The solution and the lower bound of one sweep.
fn sweep(board: &Board, upper: u32, width: usize) -> (Option<u32>, u32) {
    let layout = Layout::new(Engine::<u64, 4>::new(board, (0, 0)));
    let Some(root) = layout.guide(&meter()).root() else {
        return (None, Bounds::INFINITE);
    };
    let swept = Sweeper::new(&layout)
        .run(root, upper, width, &mut meter())
        .unwrap();
    let solution = swept
        .path
        .map(|path| write_moves(&layout.engine.moves_along(&path)));
    let length = solution.map(
        |solution| match Puzzle::new(board.clone()).replay(&solution) {
            Verdict::Wins(length) => length,
            verdict => panic!("{verdict:?}"),
        },
    );
    (length, swept.lower_bound)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn every_search_agrees_with_unpruned_search(start in boards(), par in prop::option::of(0..12_u32)) {
        let Some(shortest) = distances(&start).map(|distances| distances[&start]) else { return Ok(()) };
        for strategy in ["default", "bfs"] {
            let options = Options::new().with("strategy", strategy);
            let mut request = Request::new(&options);
            request.par = par;
            prop_assert_eq!(length_of(&start.solve(&request, &mut meter()), &start), shortest);
        }
        let wide = Solver::<U256, 6>::solve(Engine::new(&start, (0, 0)), &with_par(par), &mut meter());
        prop_assert_eq!(length_of(&wide, &start), shortest);
        if !start.is_won() {
            prop_assert_eq!(sweep(&start, Bounds::INFINITE, 1 << 20), (shortest, shortest.unwrap_or(Bounds::INFINITE)));
            let (found, lower) = sweep(&start, Bounds::INFINITE, 2);
            prop_assert!(shortest.map_or(found.is_none(), |shortest| lower <= shortest && found.is_none_or(|found| found >= shortest)));
        }
    }

    #[test]
    fn the_pruned_count_has_every_shortest_solution(start in boards()) {
        let Some(distances) = distances(&start) else { return Ok(()) };
        let Some(length) = distances[&start] else { return Ok(()) };
        let mut ends = vec![start.clone()];
        for left in (0..length).rev() {
            prop_assume!(ends.len() < 10_000);
            ends = ends.iter().flat_map(successors).filter(|next| distances[next] == Some(left)).collect();
        }
        prop_assert_eq!(count_shortest(&start, length, &mut meter()), Ok(ends.len() as u64));
    }

    /// Boards that are too large for the plain rules, and have many moves that commute.
    #[test]
    fn skipping_commuting_moves_loses_nothing(seed: u64) {
        let Some(start) = Recipe { width: 8, height: 4, colours: 3 }.sample(&mut Rng::new(seed, 0)) else { return Ok(()) };
        let options = Options::new().with("strategy", "bfs");
        let request = Request::new(&options);
        let unordered = start.solve(&request, &mut Meter::new(&Budget::states(30_000)));
        if let Some(shortest) = unordered.length {
            for par in [None, Some(shortest.saturating_sub(2)), Some(shortest), Some(shortest + 1), Some(u32::MAX)] {
                prop_assert_eq!(length_of(&start.solve(&with_par(par), &mut meter()), &start), Some(shortest));
            }
            prop_assert_eq!(sweep(&start, shortest + 1, 1 << 20), (Some(shortest), shortest));
        }
    }
}

#[test]
fn a_stored_solution_is_kept_if_it_is_shortest_and_beaten_if_not() {
    let start = board("a...a.");
    for (stored, length, kept) in [("aAbAcA", 3, true), ("eAFaaAbAcA", 5, false)] {
        let mut request = Request::default();
        request.known = Some((stored, length));
        let outcome = start.solve(&request, &mut meter());
        assert_eq!(length_of(&outcome, &start), Some(3));
        assert_eq!(outcome.solution.as_deref() == Some(stored), kept);
    }
}

#[test]
fn no_par_changes_the_answer_on_bare_or_unsettled_boards() {
    let boards = [
        ("X", Some(0)),
        ("...", Some(0)),
        ("a/./a", None),
        ("aa.", Some(2)),
        ("a./a.", Some(1)),
        ("a..../....a", Some(3)),
        ("aa.b./X...b", Some(2)),
    ];
    for (text, shortest) in boards {
        let start = board(text);
        assert_eq!(distances(&start).unwrap()[&start], shortest, "{text}");
        for par in [0, 1, 2, 3, 7, 65_534, u32::MAX] {
            assert_eq!(
                length_of(&start.solve(&with_par(Some(par)), &mut meter()), &start),
                shortest,
                "{text} at {par}"
            );
        }
    }
}

/// A board that A* gives up on.
const HARD: &str = ".a.X..gc/.b.cd.XX/.e.ab.ad/.f.XaeXg/ebfeXgXf/gXdcfbcd";

#[test]
fn a_long_search_is_the_same_on_any_number_of_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            board(HARD).solve(
                &Request::default(),
                &mut Meter::new(&Budget::states(1_200_000)),
            )
        })
    };
    let alone = on(1);
    assert_eq!(
        (alone.status, alone.stopped_by),
        (Status::Solved, Some(Stop::States))
    );
    assert_eq!(alone, on(3));
}

#[test]
fn at_the_memory_cap_it_stops_with_its_bounds() {
    let budget = Budget {
        memory: MemoryPool::new(2 << 20),
        ..Budget::states(u64::MAX)
    };
    let outcome = board(HARD).solve(&Request::default(), &mut Meter::new(&budget));
    assert_eq!(outcome.stopped_by, Some(Stop::Memory));
    assert!(outcome.lower_bound > Some(10));
}
