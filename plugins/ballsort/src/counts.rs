//! Checking that every colour fills whole tubes, and finding the typo when one doesn't.

use puzzlepipe_api::text::{count, list, quoted};
use puzzlepipe_api::{Diagnostic, codes};

use crate::Tubes;

/// The height of the tubes, judged from the number of balls of each colour. If the numbers differ,
/// this is the height that was most likely meant.
pub(crate) fn likely_height(counts: &[usize], hidden: Option<usize>, longest: usize) -> usize {
    if let [first, rest @ ..] = counts
        && rest.iter().all(|count| count == first)
        && *first >= hidden.map_or(longest.min(2), |_| longest)
    {
        return *first;
    }
    if let Some(hidden) = hidden {
        let known = counts
            .iter()
            .enumerate()
            .filter(|(colour, _)| *colour != hidden);
        let min = known.map(|(_, &count)| count).fold(longest, usize::max);
        let total: usize = counts.iter().sum();
        return (min..2 * longest)
            .find(|height| total.is_multiple_of(*height))
            .unwrap_or(longest);
    }
    // Some colours fill several tubes.
    let fewest = counts.iter().copied().min().unwrap_or(0);
    let divides_all = |height: &usize| {
        *height >= longest.max(2) && counts.iter().all(|count| count % height == 0)
    };
    if let Some(height) = [fewest, longest].into_iter().find(divides_all) {
        return height;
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

/// For each number of balls up to `max`, whether some set of tubes holds exactly that many.
pub(crate) fn fillable(heights: &[usize], max: usize) -> Vec<bool> {
    let mut fillable = vec![false; max + 1];
    fillable[0] = true;
    for &height in heights {
        for balls in (height..=max).rev() {
            fillable[balls] |= fillable[balls - height];
        }
    }
    fillable
}

/// Explains why no colouring of the hidden balls fills whole tubes, if none does.
fn hidden_fault(position: &Tubes, hidden: u8, counts: &[usize]) -> Option<String> {
    let height = position.height();
    let known = (0..).zip(counts).filter(|(colour, _)| *colour != hidden);
    let lacking: usize = known
        .map(|(_, count)| count.next_multiple_of(height) - count)
        .sum();
    let hidden = counts[usize::from(hidden)];
    let total: usize = counts.iter().sum();
    if !total.is_multiple_of(height) {
        Some(format!(
            "there are {}, hidden ones included, and they don't fill a whole number of tubes of {height}",
            count(total, "ball")
        ))
    } else {
        (lacking > hidden).then(|| {
            format!(
                "the colours lack {} to fill their tubes, but only {hidden} are hidden",
                count(lacking, "ball")
            )
        })
    }
}

pub(crate) fn fault(position: &Tubes) -> Option<Diagnostic> {
    let height = position.height();
    let counts = position.counts();
    let sums = position
        .is_uneven()
        .then(|| fillable(&position.heights(), counts.iter().sum()));
    let is_whole = |count: usize| match &sums {
        Some(sums) => sums[count],
        None => count.checked_rem(height).is_some_and(|left| left == 0) || count == 0,
    };
    let mut wrong: Vec<(u8, usize)> = (0..)
        .zip(counts.iter().copied())
        .filter(|&(_, count)| !is_whole(count))
        .collect();
    if let Some(hidden) = position.hidden_colour().filter(|_| height > 0) {
        wrong.clear();
        if let Some(message) =
            hidden_fault(position, hidden, &counts).filter(|_| !position.is_uneven())
        {
            return Some(codes::INVALID_PUZZLE.says(message));
        }
    }
    let message = if wrong.is_empty() {
        let (at, tube) = position
            .tubes()
            .enumerate()
            .find(|(at, tube)| tube.len() > position.height_of(*at))?;
        let why = if position.is_odd() {
            ""
        } else {
            ", as many as each colour has"
        };
        format!(
            "tube {} has {}, but holds {}{why}",
            at + 1,
            count(tube.len(), "ball"),
            position.height_of(at)
        )
    } else if position.is_uneven() {
        let named = wrong
            .iter()
            .map(|&(colour, count)| format!("{} has {count}", quoted(position.name(colour))));
        format!("each colour must fill whole tubes, but {}", list(named, 8))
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

/// Suggests the renaming that would repair two of the `wrong` counts, choosing the most similar
/// names. If most colours are wrong, the cause is not a typo.
fn likely_typo(position: &Tubes, wrong: &[(u8, usize)]) -> Option<String> {
    let height = position.height();
    if wrong.len() > (position.colours() / 2).max(2) {
        return None;
    }
    let repairs = |&(&(typed, has), &(meant, lacks)): &(&(u8, usize), &(u8, usize))| {
        typed != meant
            && lacks < height
            && (has + lacks == 2 * height || (has + lacks == height && has <= lacks))
    };
    let likeness = |typed: u8, meant: u8| {
        let [typed, meant] =
            [typed, meant].map(|colour| position.name(colour).chars().take(32).collect::<String>());
        strsim::jaro(&typed.to_lowercase(), &meant.to_lowercase())
    };
    let pairs = wrong
        .iter()
        .flat_map(|typed| wrong.iter().map(move |meant| (typed, meant)))
        .filter(repairs);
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
