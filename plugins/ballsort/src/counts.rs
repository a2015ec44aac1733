//! Checking that every colour fills exactly one tube, and finding the typo when one doesn't.

use puzzlepipe_api::text::{count, list, quoted};
use puzzlepipe_api::{Diagnostic, codes};

use crate::Tubes;

/// The count that every colour has; if they differ, the one that was most likely meant.
pub(crate) fn likely_height(counts: &[usize], longest: usize) -> usize {
    if let [first, rest @ ..] = counts
        && rest.iter().all(|count| count == first)
        && *first >= longest.min(2)
    {
        return *first;
    }
    let support = |height: usize| {
        2 * counts.iter().filter(|&&count| count == height).count()
            + 3 * usize::from(height == longest)
    };
    let candidates = counts
        .iter()
        .copied()
        .filter(|&count| count > longest)
        .chain([longest]);
    candidates
        .max_by_key(|&height| support(height))
        .unwrap_or(longest)
}

pub(crate) fn fault(position: &Tubes) -> Option<Diagnostic> {
    let height = position.height();
    let mut counts = vec![0; position.colours()];
    position
        .tubes()
        .flatten()
        .for_each(|&colour| counts[usize::from(colour)] += 1);
    let wrong: Vec<(u8, usize)> = (0..)
        .zip(counts)
        .filter(|&(_, count)| count != height)
        .collect();
    let message = if wrong.is_empty() {
        let (tube, number) = position
            .tubes()
            .zip(1..)
            .find(|(tube, _)| tube.len() > height)?;
        format!(
            "tube {number} has {}, but holds {height}, as many as each colour has",
            count(tube.len(), "ball")
        )
    } else {
        let named = wrong
            .iter()
            .map(|&(colour, count)| format!("{} has {count}", quoted(position.name(colour))));
        let hint = likely_typo(position, &wrong)
            .map(|hint| format!("; {hint}"))
            .unwrap_or_default();
        format!(
            "each colour needs {}, but {}{hint}",
            count(height, "ball"),
            list(named, 8)
        )
    };
    Some(codes::INVALID_PUZZLE.says(message))
}

/// The renaming that would mend two of the `wrong` counts, between the names that are most alike.
fn likely_typo(position: &Tubes, wrong: &[(u8, usize)]) -> Option<String> {
    let height = position.height();
    let mends = |&(&(typed, has), &(meant, lacks)): &(&(u8, usize), &(u8, usize))| {
        typed != meant
            && lacks < height
            && (has + lacks == 2 * height || has + lacks == height && has <= lacks)
    };
    let likeness = |typed: u8, meant: u8| {
        let [typed, meant] =
            [typed, meant].map(|colour| position.name(colour).chars().take(32).collect::<String>());
        strsim::jaro(&typed.to_lowercase(), &meant.to_lowercase())
    };
    let pairs = wrong
        .iter()
        .flat_map(|typed| wrong.iter().map(move |meant| (typed, meant)))
        .filter(mends);
    let scored = pairs.map(|(typed, meant)| (likeness(typed.0, meant.0), typed.0, meant.0));
    let (_, typed, meant) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let holders: Vec<_> = position
        .tubes()
        .zip(1..)
        .filter(|(tube, _)| tube.contains(&typed))
        .map(|(_, number)| number)
        .collect();
    let place = if holders.len() == 1 {
        "tube"
    } else {
        "one of tubes"
    };
    let typed = quoted(position.name(typed));
    let meant = quoted(position.name(meant));
    Some(format!(
        "{typed} in {place} {} is likely a typo for {meant}",
        list(holders, 8)
    ))
}
