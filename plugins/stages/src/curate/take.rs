//! Ways to choose some levels from many. Each function returns the indices of the chosen levels.

use puzzlepipe_search::Rng;

/// `wanted` of `count` indices, chosen at random.
pub(super) fn sample(count: usize, wanted: usize, seed: u64) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    Rng::new(seed, 0).shuffle(&mut places);
    places.truncate(wanted);
    places.sort_unstable();
    places
}

/// `wanted` places whose difficulties rise in steps that are as even as they can be, from the
/// lowest to the highest.
pub(super) fn rise(difficulties: &[f64], wanted: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..difficulties.len()).collect();
    order.sort_by(|&a, &b| difficulties[a].total_cmp(&difficulties[b]));
    if order.len() <= wanted {
        return order;
    }
    let sorted: Vec<f64> = order.iter().map(|&place| difficulties[place]).collect();
    let step = (sorted[sorted.len() - 1] - sorted[0]) / wanted.saturating_sub(1).max(1) as f64;
    let mut taken = Vec::new();
    let mut first_free = 0;
    for nth in 0..wanted {
        let aim = sorted[0] + step * nth as f64;
        // Enough harder levels must remain for the later steps.
        let free = &sorted[first_free..=sorted.len() - (wanted - nth)];
        let above = free
            .partition_point(|&difficulty| difficulty < aim)
            .min(free.len() - 1);
        let is_below_nearer = above > 0 && aim - free[above - 1] <= free[above] - aim;
        let chosen = first_free + above - usize::from(is_below_nearer);
        taken.push(order[chosen]);
        first_free = chosen + 1;
    }
    taken
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rise_passes_over_a_crowd_of_easy_levels() {
        assert_eq!(rise(&[9.0, 0.0, 0.1, 0.2, 3.1, 0.3, 5.8], 4), [1, 4, 6, 0]);
        assert_eq!(rise(&[0.0, 0.1, 0.2, 9.0], 3), [0, 2, 3]);
        assert_eq!(rise(&[2.0, 1.0], 5), [1, 0]);
    }

    #[test]
    fn a_sample_follows_its_seed_and_keeps_the_order() {
        assert_eq!(sample(100, 5, 1), sample(100, 5, 1));
        assert_ne!(sample(100, 5, 1), sample(100, 5, 2));
        assert!(sample(100, 5, 1).is_sorted());
    }
}
