//! Moves, bounds and prunes, each alone.

use proptest::prelude::*;
use puzzlepipe_api::Game;
use puzzlepipe_search::Rng;

use super::{board, boards, config, distances, meter, successors};
use crate::search::batch::{BATCH, Batch, Visit};
use crate::search::meeting::DEAD;
use crate::search::*;
use crate::{Direction, Move, Notation, Recipe};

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
    #![proptest_config(config())]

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
