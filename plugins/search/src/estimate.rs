//! Means with their confidence intervals.

use serde::Serialize;

/// The normal quantile of a 95% interval.
const Z: f64 = 1.959_964;

/// A mean with its 95% confidence interval.
#[derive(Serialize)]
pub struct Estimate {
    /// The estimate itself.
    pub mean: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Estimate {
    /// The share of `hits` in `tries`, with Wilson's interval, which is accurate near 0 and 1 too.
    pub fn of_share(hits: usize, tries: usize) -> Self {
        let tries = tries as f64;
        let share = hits as f64 / tries;
        let pull = Z * Z / tries;
        let centre = share + pull / 2.0;
        let half = (pull * (share * (1.0 - share) + pull / 4.0)).sqrt();
        Self {
            mean: share,
            low: ((centre - half) / (1.0 + pull)).clamp(0.0, share),
            high: ((centre + half) / (1.0 + pull)).clamp(share, 1.0),
        }
    }

    /// The mean of `values`, which must not be negative, with the normal interval.
    pub fn of_mean(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let variance = values
            .iter()
            .map(|value| (value - mean).powi(2))
            .sum::<f64>()
            / (count - 1.0).max(1.0);
        let half = Z * (variance / count).sqrt();
        Self {
            mean,
            low: (mean - half).max(0.0),
            high: mean + half,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_hit_in_ten_tries_leaves_room_for_more_than_a_quarter() {
        let estimate = Estimate::of_share(0, 10);
        assert_eq!(estimate.low, 0.0);
        assert!((estimate.high - 0.2775).abs() < 1e-4);
    }
}
