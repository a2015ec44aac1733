//! Advice checked against every colouring of small puzzles.

use puzzlepipe_api::{Budget, Presentation, Status};
use puzzlepipe_search::Rng;

use super::*;
use crate::Rule;
use crate::search::tests::tubes;
use crate::tubes::shuffled_tubes;

fn solve(position: &Tubes) -> Outcome {
    position.solve(
        &Request::default(),
        &mut Meter::new(&Budget::states(1_000_000)),
    )
}

/// Whether some way to give the hidden places the colours in `pool` can be won.
fn can_be_won(tubes: &[Vec<String>], pool: &[String], like: &Tubes) -> bool {
    let Some(tube) = tubes
        .iter()
        .position(|tube| tube.iter().any(|ball| ball == HIDDEN))
    else {
        return solve(&Tubes::with_heights(tubes, &like.heights(), like.rule()).unwrap())
            .solution
            .is_some();
    };
    (0..pool.len()).any(|taken| {
        let (mut tubes, mut pool) = (tubes.to_vec(), pool.to_vec());
        *tubes[tube].iter_mut().find(|ball| *ball == HIDDEN).unwrap() = pool.remove(taken);
        can_be_won(&tubes, &pool, like)
    })
}

#[test]
fn advice_uncovers_with_its_last_move_and_a_loss_holds_for_every_colouring() {
    let mut statuses = Vec::new();
    for stream in 0..600 {
        let mut rng = Rng::new(1, stream);
        let mut tubes = shuffled_tubes(4, 0, 3, 1, &mut rng);
        let mut heights = vec![3; 5];
        if stream % 4 == 0 {
            heights[4] = 1;
        }
        let rule = Some([Rule::Ball, Rule::Water][rng.below(2)]);
        let mut played = Tubes::with_heights(&tubes, &heights, rule).unwrap();
        for _ in 0..rng.below(5) {
            let moves = played.legal_moves();
            moves
                .get(rng.below(moves.len()))
                .map(|step| played.play(step));
        }
        tubes = played.cells();
        let covered = tubes
            .iter_mut()
            .flat_map(|tube| tube.iter_mut().rev().skip(1));
        let hide = |ball: &mut String| std::mem::replace(ball, HIDDEN.to_owned());
        let pool: Vec<String> = covered
            .filter(|_| rng.below(3) > 0)
            .take(5)
            .map(hide)
            .collect();
        let mut position = Tubes::with_heights(&tubes, &heights, rule).unwrap();
        let outcome = solve(&position);
        statuses.push(outcome.status);
        assert!(
            !outcome.is_dead() || !can_be_won(&tubes, &pool, &position),
            "{tubes:?}"
        );
        if let Some(advice) = outcome
            .advice::<Advice>()
            .filter(|advice| advice.uncovers.is_some())
        {
            for (step, _) in position.parse_moves(&advice.moves).unwrap() {
                assert_eq!(uncovered(&position), None, "{tubes:?}");
                position.play(&step).unwrap();
            }
            assert_eq!(uncovered(&position), advice.uncovers, "{tubes:?}");
        }
    }
    assert!(
        [Status::Advice, Status::Unsolvable, Status::Optimal]
            .iter()
            .all(|status| statuses.contains(status))
    );
}

#[test]
fn the_last_colour_is_deduced_even_if_nobody_has_seen_it() {
    for text in ["?b/ba/", "?b/b?/"] {
        assert_eq!(solve(&tubes(text, Rule::Ball)).length, Some(3), "{text}");
    }
}

#[test]
fn a_pour_stops_at_a_hidden_layer() {
    let mut position = tubes("?aa/?bb/", Rule::Water);
    position.play(&Move { from: 1, to: 3 }).unwrap();
    assert_eq!(
        position.named(),
        [vec!["?"], vec!["?", "b", "b"], vec!["a", "a"]]
    );
    assert!(position.play(&Move { from: 1, to: 3 }).is_err());
}

#[test]
fn a_level_that_may_be_won_already_is_not_called_lost() {
    assert_eq!(solve(&tubes("?aa/?bb", Rule::Ball)).status, Status::Advice);
    assert_eq!(
        solve(&tubes("?ba/?ab", Rule::Ball)).status,
        Status::Unsolvable
    );
}
