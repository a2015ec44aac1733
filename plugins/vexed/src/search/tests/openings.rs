//! The search that the first moves share.

use puzzlepipe_api::{Searches, Status};

use super::*;

proptest! {
    #![proptest_config(config())]

    #[test]
    fn what_it_claims_of_a_first_move_is_true_under_any_budget(
        start in boards(),
        states in prop_oneof![1..200_u64, Just(10_000_000)],
    ) {
        let Some(distances) = distances(&start) else { return Ok(()) };
        let min_length = distances[&start].unwrap_or_default();
        let mut meter = Meter::new(&Budget::states(states));
        let Some(outcomes) = start.solve_successors(min_length, &mut meter) else { return Ok(()) };
        let successors = successors(&start);
        prop_assert_eq!(outcomes.len(), successors.len());
        for (outcome, after) in outcomes.iter().zip(&successors) {
            let shortest = distances[after];
            match outcome.status {
                Status::Optimal | Status::Unsolvable => prop_assert_eq!(outcome.length, shortest),
                _ => {
                    prop_assert!(states < 200);
                    prop_assert!(shortest.is_none() || outcome.lower_bound <= shortest);
                    prop_assert!(outcome.length.is_none() || outcome.length >= shortest);
                }
            }
        }
    }
}
