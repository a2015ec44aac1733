//! Every part of the solver against the plain rules and unpruned search.

use std::collections::{HashMap, VecDeque};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use puzzlepipe_api::{Budget, Game, MemoryPool, Puzzle, Status, Verdict};
use puzzlepipe_search::Rng;

use super::batch::{BATCH, Batch, Visit};
use super::meeting::DEAD;
use super::*;
use crate::{Direction, Move, Notation, Recipe, Tile};

fn board(text: &str) -> Board {
    Notation::Android.read(text).unwrap().0
}

fn meter() -> Meter<'static> {
    Meter::new(&Budget::states(10_000_000))
}

fn with_par(par: Option<u32>) -> Request<'static> {
    let mut request = Request::default();
    request.par = par;
    request
}

fn successors(board: &Board) -> Vec<Board> {
    let moves = board.blocks().flat_map(|(x, y, _)| {
        [Direction::Left, Direction::Right].map(|direction| Move {
            x: x as u8,
            y: y as u8,
            direction,
        })
    });
    let after = |step| {
        let mut next = board.clone();
        next.play(&step).ok().map(|()| next)
    };
    moves.filter_map(after).collect()
}

/// Every reachable position with the length of its shortest solution; `None` if there are too many.
fn distances(start: &Board) -> Option<HashMap<Board, Option<u32>>> {
    let mut parents = HashMap::from([(start.clone(), Vec::new())]);
    let mut queue = VecDeque::from([start.clone()]);
    while let Some(position) = queue.pop_front() {
        for next in successors(&position) {
            if !parents.contains_key(&next) {
                queue.push_back(next.clone());
            }
            parents.entry(next).or_default().push(position.clone());
        }
        if parents.len() > 4000 {
            return None;
        }
    }
    let mut distances: HashMap<_, _> = parents
        .keys()
        .map(|position| (position.clone(), position.is_won().then_some(0)))
        .collect();
    queue.extend(parents.keys().filter(|position| position.is_won()).cloned());
    while let Some(position) = queue.pop_front() {
        for parent in &parents[&position] {
            if distances[parent].is_none() {
                distances.insert(
                    parent.clone(),
                    distances[&position].map(|length| length + 1),
                );
                queue.push_back(parent.clone());
            }
        }
    }
    Some(distances)
}

/// Small boards with two to five blocks of a colour, or now and then nine. A third start unsettled.
fn boards() -> impl Strategy<Value = Board> {
    let counts = prop::collection::vec(
        prop_oneof![20 => 2..=3_usize, 10 => 4..=5_usize, 1 => Just(9_usize)],
        1..=3,
    );
    (
        3..=6_usize,
        2..=5_usize,
        counts,
        0..30_usize,
        0..3,
        any::<u64>(),
    )
        .prop_map(|(width, height, counts, walls, settled, seed)| {
            let mut rng = Rng::new(seed, 0);
            let mut board = Board::from_fn(width, height, |_, _| {
                if rng.below(100) < walls {
                    Tile::WALL
                } else {
                    Tile::FREE
                }
            });
            let mut blocks: Vec<_> = counts
                .iter()
                .zip(0..)
                .flat_map(|(&count, colour)| vec![Tile::block(colour); count])
                .collect();
            rng.shuffle(&mut blocks);
            for block in blocks {
                let rests = |x: usize, y: usize| {
                    board.at(x, y + 1) != Tile::FREE
                        && ![(x, y + 1), (x.wrapping_sub(1), y), (x + 1, y)]
                            .iter()
                            .any(|&(x, y)| board.at(x, y) == block)
                };
                let spots: Vec<_> = board
                    .cells()
                    .filter(|&(x, y, tile)| tile == Tile::FREE && (settled == 0 || rests(x, y)))
                    .collect();
                if let Some(&(x, y, _)) = spots.get(rng.below(spots.len())) {
                    board.set(x, y, block);
                }
            }
            board
        })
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

fn assert_same_moves<B: Bits, const P: usize>(start: &Board, rng: &mut Rng) {
    let engine = Engine::<B, P>::new(start, (0, 0));
    let pack = |board: &Board| Engine::<B, P>::new(board, (0, 0)).start;
    let mut position = start.clone();
    for _ in 0..12 {
        let (state, plain) = (pack(&position), successors(&position));
        let moves = engine.moves(&state);
        let fast: Vec<_> = (moves.quiet | moves.loud)
            .cells()
            .map(|edge| engine.play(&state, edge).state)
            .collect();
        assert_eq!(
            fast,
            plain.iter().map(pack).collect::<Vec<_>>(),
            "{}",
            Notation::Android.write(&position)
        );
        for (edge, after) in (moves.quiet | moves.loud)
            .cells()
            .zip(fast)
            .filter(|_| !engine.is_unsettled(&state))
        {
            assert_eq!(moves.quiet.has(edge), after == state.slid(B::cell(edge)));
        }
        let Some(next) = plain.get(rng.below(plain.len())) else {
            break;
        };
        position = next.clone();
    }
}

/// Expands positions near the start together, with a limit that leaves the start `slack`.
fn assert_same_successors<B: Bits, const P: usize>(start: &Board, slack: u32, rng: &mut Rng) {
    let layout = Layout::new(Engine::<B, P>::new(start, (0, 0)));
    let (engine, mut guide) = (&layout.engine, layout.guide(&meter()));
    let Some(root) = guide.root() else { return };
    let limit = u32::from(root.bound) + 1 + slack;
    let mut nodes = vec![(
        root.state,
        Visit {
            arrivals: B::NONE,
            from: 0,
            cost: 0,
            bound: root.bound,
        },
    )];
    let (mut expected, count) = (Vec::new(), 1 + rng.below(BATCH));
    for at in 0..count {
        let Some(&(state, visit)) = nodes.get(at) else {
            break;
        };
        let moves = engine.moves(&state);
        for edge in (moves.quiet | moves.loud).cells() {
            let (after, cost) = (engine.play(&state, edge).state, visit.cost + 1);
            let bound = guide.bound(&after);
            if u32::from(cost) + bound < limit && !layout.traps.catch(&state, &after) {
                expected.push((after.hash(), cost, bound as u16));
                nodes.push((
                    after,
                    Visit {
                        cost,
                        bound: bound as u16,
                        ..visit
                    },
                ));
            }
        }
    }
    let mut batch = Batch::new();
    batch.expand(nodes.into_iter().take(count), &mut guide, limit);
    let found = batch
        .slid
        .iter()
        .chain(&batch.lowered)
        .map(|(state, visit)| (state.hash(), visit.cost, visit.bound));
    let cheapest = |mut successors: Vec<(u64, u16, u16)>| {
        successors.sort_unstable();
        successors.dedup_by_key(|successor| successor.0);
        successors
    };
    assert_eq!(
        cheapest(found.collect()),
        cheapest(expected),
        "{}",
        Notation::Android.write(start)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_engine_moves_as_the_rules_do(small in boards(), seed: u64) {
        let mut rng = Rng::new(seed, 0);
        assert_same_moves::<u64, 4>(&small, &mut rng);
        let mut sample = |width, height, colours| Recipe { width, height, colours }.sample(&mut rng).unwrap_or(small.clone());
        let (full_word, double_word, largest) = (sample(8, 8, 8), sample(16, 8, 14), sample(16, 16, 26));
        let tall = sample(4, 16, 8);
        assert_same_moves::<u64, 4>(&full_word, &mut rng);
        assert_same_moves::<u64, 4>(&tall, &mut rng);
        assert_same_moves::<u128, 6>(&double_word, &mut rng);
        assert_same_moves::<U256, 6>(&largest, &mut rng);
    }

    #[test]
    fn a_batch_finds_what_one_move_at_a_time_does(seed: u64, slack in 0..4_u32) {
        let mut rng = Rng::new(seed, 0);
        let mut sample = |width, height, colours| Recipe { width, height, colours }.sample(&mut rng).unwrap_or(board("a.a"));
        let (full_word, double_word, largest) = (sample(8, 8, 8), sample(16, 8, 14), sample(16, 16, 20));
        assert_same_successors::<u64, 4>(&full_word, slack, &mut rng);
        assert_same_successors::<u128, 6>(&double_word, slack, &mut rng);
        assert_same_successors::<U256, 6>(&largest, slack, &mut rng);
    }

    #[test]
    fn a_slide_outside_the_footprint_commutes_with_the_move(seed: u64) {
        let mut rng = Rng::new(seed, 0);
        let Some(start) = Recipe { width: 8, height: 6, colours: 8 }.sample(&mut rng) else { return Ok(()) };
        let engine = Engine::<u64, 4>::new(&start, (0, 0));
        let mut state = engine.start;
        for _ in 0..60 {
            let moves = engine.moves(&state);
            for edge in moves.loud.cells() {
                let turn = engine.play(&state, edge);
                for slide in order::left_undisturbed(moves.quiet, turn.footprint).cells() {
                    let slid_first = engine.play(&engine.play(&state, slide).state, edge).state;
                    prop_assert!(engine.moves(&turn.state).quiet.has(slide));
                    prop_assert_eq!(slid_first, engine.play(&turn.state, slide).state);
                }
            }
            let edges: Vec<_> = (moves.quiet | moves.loud).cells().collect();
            let Some(&edge) = edges.get(rng.below(edges.len())) else { break };
            state = engine.play(&state, edge).state;
        }
    }

    #[test]
    fn no_bound_or_prune_cuts_a_solution_anywhere(start in boards()) {
        let Some(distances) = distances(&start) else { return Ok(()) };
        let layout = Layout::new(Engine::<u64, 4>::new(&start, (0, 0)));
        let (engine, mut guide) = (&layout.engine, layout.guide(&meter()));
        for (position, distance) in distances.iter().filter_map(|(position, distance)| Some((position, (*distance)?))) {
            let (text, state) = (Notation::Android.write(position), Engine::<u64, 4>::new(position, (0, 0)).start);
            prop_assert!(position.prune().is_none(), "{text}");
            if engine.is_unsettled(&state) {
                continue;
            }
            let bound = guide.bound(&state);
            prop_assert!(bound <= distance, "{text}: bound {bound}, shortest {distance}");
            prop_assert!(!layout.traps.catch(&State([0; 4]), &state), "{text}");
            let moves = engine.moves(&state);
            let hopeful = if distance - bound < 2 { moves.touching | guide.affordable(&state, distance > bound) } else { !0 };
            for (edge, next) in (moves.quiet | moves.loud).cells().zip(successors(position)) {
                prop_assert!(hopeful.has(edge) || distances[&next].is_none_or(|rest| rest >= distance), "{text}: edge {edge}");
            }
        }
    }

    #[test]
    fn every_search_agrees_with_unpruned_search(start in boards(), par in prop::option::of(0..12_u32)) {
        let Some(shortest) = distances(&start).map(|distances| distances[&start]) else { return Ok(()) };
        for strategy in [None, Some("bfs")] {
            let mut request = with_par(par);
            request.strategy = strategy;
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

    /// Boards that are too large for the plain rules, and have many moves that commute.
    #[test]
    fn skipping_commuting_moves_loses_nothing(seed: u64) {
        let Some(start) = Recipe { width: 8, height: 4, colours: 3 }.sample(&mut Rng::new(seed, 0)) else { return Ok(()) };
        let mut request = Request::default();
        request.strategy = Some("bfs");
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
fn the_three_prunes_name_their_reason() {
    let reason = |text| {
        board(text)
            .prune()
            .and_then(|outcome| outcome.explanation)
            .unwrap_or_default()
    };
    assert!(reason("a.b.a").starts_with("lone block: the `b` at row 1, column 3"));
    assert!(reason("...../a.X.a").starts_with("walled apart"));
    assert!(reason("....../ab.ab.").starts_with("interlocked"));
    assert_eq!(reason("a.b.b.a"), "");
}

#[test]
fn dead_ends_are_seen_where_they_are_meant_to_be() {
    let layout = Layout::new(Engine::<u64, 4>::new(&board("a.a.a"), (0, 0)));
    assert!(layout.guide(&meter()).bound(&layout.engine.start) >= DEAD);
    let layout = Layout::new(Engine::<u64, 4>::new(&board("b...../ab.ab."), (0, 0)));
    assert!(layout.traps.catch(&State([0; 4]), &layout.engine.start));
}

#[test]
fn nothing_matches_in_mid_fall() {
    let mut position = board("a../X.a/X.X/X.X");
    position
        .play(&Move {
            x: 0,
            y: 0,
            direction: Direction::Right,
        })
        .unwrap();
    assert_eq!(position, board(".../X.a/X.X/XaX"));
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
