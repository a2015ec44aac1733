//! Colours and the names that people give them.

use puzzlepipe_api::Rgb;

/// Each name with its emoji and its colour.
const NAMED: [(&str, &str, u32); 34] = [
    ("red", "🔴🟥❤️", 0xd02a2a),
    ("orange", "🟠🟧🧡", 0xf08c1a),
    ("yellow", "🟡🟨💛", 0xf2dc3a),
    ("green", "🟢🟩💚", 0x2fa83a),
    ("blue", "🔵🟦💙", 0x2448d0),
    ("purple", "🟣🟪💜", 0x7a35a8),
    ("brown", "🟤🟫🤎", 0x80502a),
    ("black", "⚫⬛🖤", 0x202020),
    ("white", "⚪⬜🤍", 0xf4f4f4),
    ("pink", "🩷", 0xf0709a),
    ("grey", "🩶", 0x7c7c7c),
    ("cyan", "🩵", 0x30e8f0),
    ("lime", "", 0xa6e22e),
    ("violet", "", 0xa87ce0),
    ("teal", "", 0x0f8a8a),
    ("olive", "", 0x74901a),
    ("magenta", "", 0xd01fc0),
    ("navy", "", 0x1b2a6b),
    ("mint", "", 0x30e8b0),
    ("dark green", "", 0x185c30),
    ("light green", "", 0x70dc80),
    ("light blue", "", 0x58a8e8),
    ("light grey", "", 0xc0c0c0),
    ("dark grey", "", 0x404040),
    ("dark red", "", 0x7c1418),
    ("light pink", "", 0xffb4c0),
    ("beige", "", 0xe0c8a0),
    // The names from here on are understood, but never chosen for a colour.
    ("gray", "", 0x7c7c7c),
    ("gold", "", 0xe0b020),
    ("tan", "", 0xd2a878),
    ("sky", "", 0x78c4f0),
    ("silver", "", 0xc0c0c0),
    ("turquoise", "", 0x40e0d0),
    ("maroon", "", 0x7c1418),
];
const GIVEN_NAMES: usize = 27;
/// The number of basic hues, from red to purple. Their most vivid shades have the same names.
const PLAIN_HUES: usize = 6;
/// A name fits a colour that is nearer to it than this, by [`distance`].
const FITTING_DISTANCE: i32 = 90 * 90;

/// The colour that a name means, or else one by its number.
pub(crate) fn colour_of(name: &str, number: u8) -> Rgb {
    let squeezed = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
    let word = squeezed(name);
    let find = |word: &str| {
        let is_emoji = |emoji: &str| !word.is_empty() && emoji.contains(word);
        let named = NAMED.iter().find(|named| {
            named.0.chars().filter(|&c| c != ' ').eq(word.chars()) || is_emoji(named.1)
        });
        named.map(|named| Rgb::from(named.2))
    };
    let shaded = |prefix: &str, shade: fn(u8) -> u8| {
        find(word.strip_prefix(prefix)?)
            .map(|Rgb(red, green, blue)| Rgb(shade(red), shade(green), shade(blue)))
    };
    let hex = || {
        u32::from_str_radix(
            word.strip_prefix('#').filter(|digits| digits.len() == 6)?,
            16,
        )
        .ok()
        .map(Rgb::from)
    };
    let meant = find(&word)
        .or_else(|| shaded("light", |part| part / 2 + 128))
        .or_else(|| shaded("dark", |part| part / 2));
    meant.or_else(hex).unwrap_or(Rgb::nth(number.into()))
}

fn brightness(Rgb(red, green, blue): Rgb) -> i32 {
    (i32::from(red) + 2 * i32::from(green) + i32::from(blue)) / 3
}

/// How different two colours look. Hue counts for more than brightness, as it does when people name
/// a colour.
fn distance(a: Rgb, b: Rgb) -> i32 {
    let opposed = |colour: Rgb| {
        let [red, green, blue] = [colour.0, colour.1, colour.2].map(i32::from);
        [brightness(colour), red - green, (red + green) / 2 - blue]
    };
    opposed(a)
        .into_iter()
        .zip(opposed(b))
        .map(|(a, b)| (a - b).pow(2))
        .sum()
}

/// The same hue at full strength.
fn vivid(Rgb(red, green, blue): Rgb) -> Rgb {
    let min = red.min(green).min(blue);
    let span = (red.max(green).max(blue) - min).max(1);
    let stretched = |part: u8| (u16::from(part - min) * 255 / u16::from(span)) as u8;
    Rgb(stretched(red), stretched(green), stretched(blue))
}

/// Each name that can be chosen, paired with each colour that it can mean.
fn samples() -> impl Iterator<Item = (&'static str, Rgb)> {
    let usual = NAMED[..GIVEN_NAMES]
        .iter()
        .map(|&(name, _, colour)| (name, Rgb::from(colour)));
    let vivid_hues = usual
        .clone()
        .take(PLAIN_HUES)
        .map(|(name, colour)| (name, vivid(colour)));
    usual.chain(vivid_hues)
}

/// The index of the colour that already has this name.
fn holder(names: &[Option<String>], name: &str) -> Option<usize> {
    names.iter().position(|held| held.as_deref() == Some(name))
}

/// The first form of `name` that is free, such as `cyan`, then `light cyan`, then `cyan 2`.
fn free_form(name: &str, colour: Rgb, colours: &[Rgb], names: &[Option<String>]) -> Option<String> {
    let Some(other) = holder(names, name) else {
        return Some(name.to_owned());
    };
    let is_lighter = brightness(colour) > brightness(colours[other]);
    let shade = if is_lighter { "light" } else { "dark" };
    let has_shade = name.contains(' ');
    let shaded = (!has_shade).then(|| format!("{shade} {name}"));
    let numbered = (2..).map(|number| format!("{name} {number}"));
    let mut forms = shaded.into_iter().chain(numbered);
    forms.find(|form| holder(names, form).is_none())
}

/// Chooses a distinct name for each colour. If two colours have the same best name, the nearer
/// colour gets it.
pub fn names_for(colours: &[Rgb]) -> Vec<String> {
    let mut offers = Vec::new();
    for (place, &colour) in colours.iter().enumerate() {
        offers.extend(samples().map(|(name, sample)| (distance(colour, sample), place, name)));
    }
    offers.sort_unstable();
    let mut names: Vec<Option<String>> = vec![None; colours.len()];
    for &(distance, place, name) in &offers {
        let fits = distance < FITTING_DISTANCE;
        if fits && names[place].is_none() && holder(&names, name).is_none() {
            names[place] = Some(name.to_owned());
        }
    }
    // A colour that still has no name gets a variant of its nearest name.
    for &(_, place, name) in &offers {
        if names[place].is_none() {
            names[place] = free_form(name, colours[place], colours, &names);
        }
    }
    names.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn close_colours_get_different_names() {
        let colours = [0x106432, 0x62d67c, 0xc52a23, 0xc62b24].map(Rgb::from);
        assert_eq!(
            names_for(&colours),
            ["dark green", "light green", "dark red", "red"]
        );
    }

    #[test]
    fn a_vivid_purple_is_purple() {
        let colours = [0x9400f0, 0xd818c8].map(Rgb::from);
        assert_eq!(names_for(&colours), ["purple", "magenta"]);
    }

    #[test]
    fn a_taken_name_gets_a_shade_before_a_number() {
        let colours = [0x30e8f0, 0x00ffff, 0x00feff, 0x30e8b0, 0x58a8e8].map(Rgb::from);
        assert_eq!(
            names_for(&colours),
            ["cyan", "cyan 2", "light cyan", "mint", "light blue"]
        );
    }

    #[test]
    fn a_name_is_read_in_any_spelling() {
        assert_eq!(colour_of("Dark_Green", 0), colour_of("#185c30", 1));
    }
}
