//! Every bound and reduction against plain breadth-first search, under both rules.

mod general;

use std::collections::{HashSet, VecDeque};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use puzzlepipe_api::{Budget, Game, MemoryPool, Options, Puzzle, Status, Verdict};
use puzzlepipe_search::Rng;

use super::tube_set::TubeSet;
use super::*;
use crate::Rule;

fn meter() -> Meter<'static> {
    Meter::new(&Budget::states(1_000_000))
}

/// Tubes parted by `/`, with a letter for each ball from the bottom up.
pub(crate) fn tubes(text: &str, rule: Rule) -> Tubes {
    let tubes: Vec<Vec<String>> = text
        .split('/')
        .map(|tube| tube.chars().map(String::from).collect())
        .collect();
    Tubes::new(&tubes, None, Some(rule)).unwrap()
}

/// The fewest moves, by trying every move. Only the order of the tubes is ignored.
fn shortest(start: &Tubes) -> Option<u32> {
    let key = |position: &Tubes| {
        let mut tubes: Vec<_> = position
            .tubes()
            .map(<[u8]>::to_vec)
            .zip(position.heights())
            .enumerate()
            .map(|(at, tube)| {
                (
                    tube,
                    position
                        .rules()
                        .map(|_| format!("{:?}", position.rules_of(at))),
                )
            })
            .collect();
        tubes.sort();
        tubes
    };
    let (mut seen, mut queue) = (
        HashSet::from([key(start)]),
        VecDeque::from([(start.clone(), 0)]),
    );
    let numbers = || 1..=start.tubes().len();
    while let Some((position, moves)) = queue.pop_front() {
        if position.is_won() {
            return Some(moves);
        }
        for step in numbers().flat_map(|from| numbers().map(move |to| Move { from, to })) {
            let mut next = position.clone();
            if next.play(&step).is_ok() && seen.insert(key(&next)) {
                queue.push_back((next, moves + 1));
            }
        }
    }
    None
}

/// Fresh and partly played puzzles with up to two spare tubes, under either rule.
fn puzzles() -> impl Strategy<Value = Tubes> {
    let sizes = prop::sample::select(vec![
        (1, 3),
        (2, 1),
        (2, 4),
        (2, 6),
        (2, 8),
        (3, 3),
        (3, 4),
        (3, 5),
        (4, 3),
        (4, 4),
        (5, 2),
        (5, 3),
    ]);
    (
        sizes,
        prop_oneof![1 => Just(0), 6 => Just(1), 3 => Just(2)],
        any::<(bool, bool, u64)>(),
    )
        .prop_map(
            |((colours, height), spare, (fresh, water, seed)): ((usize, usize), usize, _)| {
                let mut rng = Rng::new(seed, 0);
                let mut places: Vec<_> = (0..(colours + if fresh { 0 } else { spare }) * height)
                    .map(|place| place / height)
                    .collect();
                let mut balls: Vec<_> = (0..colours * height)
                    .map(|ball| (ball / height).to_string())
                    .collect();
                rng.shuffle(&mut places);
                rng.shuffle(&mut balls);
                let mut tubes = vec![Vec::new(); colours + spare];
                places
                    .into_iter()
                    .zip(balls)
                    .for_each(|(tube, ball)| tubes[tube].push(ball));
                Tubes::new(
                    &tubes,
                    Some(height),
                    Some(if water { Rule::Water } else { Rule::Ball }),
                )
                .unwrap()
            },
        )
}

fn assert_replays(outcome: &Outcome, start: &Tubes) {
    if let Some(solution) = &outcome.solution {
        assert!(
            matches!(Puzzle::new(start.clone()).replay(solution), Verdict::Wins(length) if Some(length) == outcome.length)
        );
    }
}

#[test]
fn a_remedy_that_nobody_asked_for_has_a_small_budget() {
    let mut request = Request::default();
    request.wants_remedy = true;
    let costly =
        |_, meter: &mut Meter| meter.spend(STATES_FOR_AN_UNASKED_REMEDY + 1).map(|()| true);
    let outcome = with_extra_tubes(
        Outcome::unsolvable("stuck"),
        3,
        costly,
        &request,
        &mut meter(),
    );
    assert!(outcome.is_dead() && outcome.stopped_by.is_none());
    assert!(
        outcome
            .explanation
            .unwrap()
            .ends_with("it needs at least 1 more empty tube")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_search_agrees_with_plain_search(start in puzzles()) {
        let (shortest, layers) = (shortest(&start), Layers::new(&start));
        let outcome = start.solve(&Request::default(), &mut meter());
        prop_assert_eq!((outcome.status, outcome.length), (if shortest.is_some() { Status::Optimal } else { Status::Unsolvable }, shortest));
        assert_replays(&outcome, &start);
        prop_assert!(start.prune().is_none() || shortest.is_none());

        let options = Options::new().with("strategy", "dfs");
        let request = Request::new(&options);
        let first = start.solve(&request, &mut meter());
        prop_assert!(first.length >= shortest && first.lower_bound <= shortest);
        assert_replays(&first, &start);

        // A* by itself, with no solution from another search to fall back on.
        let mut homes = Homes::<16>::new(&layers);
        let path = AStar::new(homes.root(), &meter()).unwrap().run(&mut homes, Bounds::INFINITE, u64::MAX, &mut meter()).unwrap();
        prop_assert_eq!(path.map(|path| homes.moves_along(&path).unwrap().len() as u32), shortest);
    }

    #[test]
    fn look_alikes_share_a_canonical_form(start in puzzles(), seed: u64) {
        let mut rng = Rng::new(seed, 0);
        let mut names: Vec<_> = (0..5).map(|colour| format!("colour {colour}")).collect();
        rng.shuffle(&mut names);
        let mut renamed: Vec<Vec<_>> = start.tubes().map(|tube| tube.iter().map(|&ball| &names[usize::from(ball)]).collect()).collect();
        rng.shuffle(&mut renamed);
        let twin = Tubes::new(&renamed, start.capacity(), start.rule()).unwrap();
        prop_assert_eq!(twin.canonical(), start.canonical());
        prop_assert_eq!(twin.invariant(), start.invariant());
    }
}

#[test]
fn the_invariant_tells_shuffles_apart() {
    let shuffle = |seed| Tubes::shuffled(12, 4, 2, &mut Rng::new(seed, 0)).unwrap();
    let invariants: HashSet<u64> = (0..1000).map(|seed| shuffle(seed).invariant()).collect();
    assert_eq!(invariants.len(), 1000);
}

/// Puzzles with many colours, where lifts are skipped, against the search for the fewest moves.
#[test]
fn deciding_agrees_with_the_other_search_on_larger_puzzles() {
    let mut verdicts = HashSet::new();
    for seed in 0..400 {
        let (colours, height, empty) = [(6, 4, 1), (8, 3, 1), (12, 4, 2), (10, 6, 2)][seed % 4];
        let start = Tubes::shuffled(colours, height, empty, &mut Rng::new(seed as u64, 0)).unwrap();
        let layers = Layers::new(&start.played_by(Rule::Water).unwrap());
        let mut homes = Homes::<16>::new(&layers);
        let path = AStar::new(homes.root(), &meter()).unwrap().run(
            &mut homes,
            Bounds::INFINITE,
            u64::MAX,
            &mut meter(),
        );
        let is_dead = decide(&layers, 0, &mut meter()).unwrap().is_none();
        assert_eq!(is_dead, path.unwrap().is_none(), "{start:?}");
        verdicts.insert((colours, is_dead));
    }
    assert!(verdicts.len() >= 7, "most sizes must give both verdicts");
}

/// Tubes that are sorted already change nothing, but push the others past the first word of a set.
#[test]
fn deciding_is_the_same_beyond_64_tubes() {
    let mut verdicts = HashSet::new();
    for seed in 0..40 {
        let start = Tubes::shuffled(5, 4, 1, &mut Rng::new(seed, 0)).unwrap();
        let mut padded: Vec<_> = (0..62).map(|n| vec![format!("full {n}"); 4]).collect();
        let named = start.named().into_iter();
        padded.extend(named.map(|tube| tube.into_iter().map(String::from).collect()));
        let padded = Tubes::new(&padded, None, None).unwrap();
        let outcome = padded.solve(&Request::default(), &mut meter());
        assert_eq!(outcome.length, shortest(&start), "{start:?}");
        verdicts.insert(outcome.status == Status::Unsolvable);
    }
    assert_eq!(verdicts.len(), 2);
}

/// Long runs that lie in many tubes, which the ball rule can split in many ways.
#[test]
fn puzzles_with_long_runs_agree_with_plain_search() {
    let mut solvable = 0;
    for stream in 0..300 {
        let mut rng = Rng::new(2, stream);
        let (colours, height) = [(2, 7), (3, 5), (3, 6), (4, 4)][rng.below(4)];
        let mut tubes = vec![Vec::new(); colours + 1];
        let mut left = vec![height; colours];
        while left.iter().any(|&balls| balls > 0) {
            let (colour, tube) = (rng.below(colours), rng.below(tubes.len()));
            let run = (1 + rng.below(3))
                .min(left[colour])
                .min(height - tubes[tube].len());
            left[colour] -= run;
            tubes[tube].extend(vec![colour.to_string(); run]);
        }
        let start = Tubes::new(&tubes, Some(height), Some(Rule::Ball)).unwrap();
        let outcome = start.solve(&Request::default(), &mut meter());
        assert_eq!(outcome.length, shortest(&start), "{start:?}");
        assert_replays(&outcome, &start);
        solvable += usize::from(outcome.length.is_some());
    }
    assert!(solvable > 100);
}

/// One judge is asked about many positions of a puzzle, so that what it remembers is tested too.
#[test]
fn only_dead_positions_are_taken_for_dead_ends() {
    let mut verdicts = HashSet::new();
    for stream in 0..60 {
        let mut rng = Rng::new(3, stream);
        let (colours, height, empty) = [(4, 4, 1), (6, 3, 1), (9, 5, 2)][rng.below(3)];
        let start = Tubes::shuffled(colours, height, empty, &mut rng).unwrap();
        let layers = Layers::new(&start.played_by(Rule::Water).unwrap());
        let mut homes = Homes::<16>::new(&layers);
        let mut judge = DeadEnds::new(Homes::<16>::new(&layers), &layers, &meter());
        let mut surface = surface::Surface::<u64, 2>::new(&layers, 0);
        let mut decider = decide::Decider::<u64, 2>::new(&layers, 0, &meter());
        for _ in 0..20 {
            let mut key = surface::Surface::<u64, 2>::new(&layers, 0).key();
            for _ in 0..rng.below(12) {
                let lifts = lifts_from(&mut surface, key);
                if !lifts.is_empty() {
                    key = lifts[rng.below(lifts.len())];
                }
            }
            let is_dead = !can_be_cleared(&mut surface, key, &mut HashSet::new());
            assert_eq!(decider.refutes(&key, usize::MAX), is_dead, "{start:?}");
            verdicts.insert(is_dead);
        }
        let root = homes.root();
        assert_eq!(
            fewest_steps(&mut judge, root),
            fewest_steps(&mut homes, root),
            "{start:?}"
        );
    }
    assert_eq!(verdicts.len(), 2);
}

fn fewest_steps<S: Space>(space: &mut S, root: Successor<S::State>) -> Option<u32> {
    let mut search = AStar::new(root, &meter()).unwrap();
    let path = search.run(space, Bounds::INFINITE, u64::MAX, &mut meter());
    path.unwrap().map(|_| search.lower_bound())
}

/// The surfaces that one lift leads to.
fn lifts_from(surface: &mut surface::Surface<u64, 2>, key: [u64; 2]) -> Vec<[u64; 2]> {
    surface.move_to(&key);
    let surface::Lifts { free, dear } = surface.lifts();
    (free | dear)
        .each()
        .map(|tube| surface.key_after(tube))
        .collect()
}

fn can_be_cleared(
    surface: &mut surface::Surface<u64, 2>,
    key: [u64; 2],
    seen: &mut HashSet<[u64; 2]>,
) -> bool {
    key == [0; 2]
        || (seen.insert(key)
            && lifts_from(surface, key)
                .into_iter()
                .any(|next| can_be_cleared(surface, next, seen)))
}

#[test]
fn it_counts_the_tubes_that_would_help() {
    let options = Options::new().with("extra-tubes", true);
    let request = Request::new(&options);
    let start = tubes("abc/bca/cab", Rule::Ball);
    let extra = start.solve(&request, &mut meter()).details["extra_tubes"]
        .as_u64()
        .unwrap() as usize;
    let with = |more: usize| {
        shortest(&tubes(
            &format!("abc/bca/cab{}", "/".repeat(more)),
            Rule::Ball,
        ))
    };
    assert!(with(extra).is_some() && with(extra - 1).is_none());
}

#[test]
fn moves_that_uncover_nothing_are_not_useful() {
    // An `a` can go to and fro between the first two tubes, but neither has room for all of the
    // other's. The same goes for `c`, `e` and `g`, and together they use up the one tube's worth of
    // room.
    let mut stuck = tubes("baa/bdaa/dcc/dfcc/fee/fhee/hgg/hbgg/bdfh", Rule::Ball);
    assert!(stuck.fault().is_none() && stuck.prune().is_some());
    assert_eq!(shortest(&stuck), None);
    assert_eq!(stuck.play(&Move { from: 2, to: 1 }), Ok(()));
}

#[test]
fn the_largest_sizes_get_a_solution_on_a_small_budget() {
    for (colours, height, empty) in [(52, 4, 6), (10, 12, 3), (8, 16, 3), (6, 20, 2)] {
        let start = Tubes::shuffled(colours, height, empty, &mut Rng::new(1, 0)).unwrap();
        let budget = Budget {
            memory: MemoryPool::new(64 << 20),
            ..Budget::states(100_000)
        };
        let outcome = start.solve(&Request::default(), &mut Meter::new(&budget));
        assert!(
            outcome.solution.is_some(),
            "{colours} of {height}: {outcome}"
        );
        assert_replays(&outcome, &start);
    }
}

#[test]
fn wrong_counts_point_at_the_typo() {
    let fault = |tubes: &[&[&str]]| {
        Tubes::new(
            &tubes.iter().map(|tube| tube.to_vec()).collect::<Vec<_>>(),
            None,
            None,
        )
        .unwrap()
        .fault()
        .unwrap()
        .message
    };
    assert_eq!(
        &*fault(&[&["red", "green", "red"], &["gren", "red", "green"], &[]]),
        "each colour needs 3 balls, but `green` has 2, `gren` has 1; `gren` in tube 2 is likely a typo for `green`"
    );
    assert_eq!(
        &*fault(&[&["a", "b", "a"], &["a", "b", "a"], &[]]),
        "each colour needs 3 balls, but `a` has 4, `b` has 2; `a` in one of tubes 1, 2 is likely a typo for `b`"
    );
}
