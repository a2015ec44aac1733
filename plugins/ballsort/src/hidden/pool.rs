//! What the numbers of visible balls imply about the hidden ones.

use std::borrow::Cow;

use crate::Tubes;

/// For each colour, how many of the hidden balls have it. Unseen colours come after the known ones.
/// Each colour is assumed to fill one tube, so the result is `None` if [`Tubes::is_odd`].
pub(crate) fn lacking(position: &Tubes) -> Option<Vec<usize>> {
    let hidden = usize::from(position.hidden_colour()?);
    let height = position.height();
    if position.is_odd() || height == 0 {
        return None;
    }
    let counts = position.counts();
    let mut lacking: Vec<usize> = counts
        .iter()
        .map(|&count| height.saturating_sub(count))
        .collect();
    lacking[hidden] = 0;
    let unseen = counts[hidden].checked_sub(lacking.iter().sum())? / height;
    lacking.resize(counts.len() + unseen, height);
    Some(lacking)
}

/// The position with its hidden balls filled in, if they can only have one colour.
pub(crate) fn deduced(position: &Tubes) -> Cow<'_, Tubes> {
    let (Some(hidden), Some(lacking)) = (position.hidden_colour(), lacking(position)) else {
        return Cow::Borrowed(position);
    };
    let mut colours = (0..lacking.len()).filter(|&colour| lacking[colour] > 0);
    let (Some(only), None) = (colours.next(), colours.next()) else {
        return Cow::Borrowed(position);
    };
    let mut known = position.clone();
    // A colour that nobody has seen keeps `?` as its name.
    known.reveal_all(if only < position.colours() {
        only as u8
    } else {
        hidden
    });
    Cow::Owned(known)
}
