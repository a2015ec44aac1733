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
    // From here on, names that are understood but never given.
    ("gray", "", 0x7c7c7c),
    ("gold", "", 0xe0b020),
    ("tan", "", 0xd2a878),
    ("sky", "", 0x78c4f0),
    ("silver", "", 0xc0c0c0),
    ("turquoise", "", 0x40e0d0),
    ("maroon", "", 0x7c1418),
];
const GIVEN_NAMES: usize = 27;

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

/// How unlike two colours look. A name goes more by hue than by brightness.
fn distance(a: Rgb, b: Rgb) -> i32 {
    let opposed = |Rgb(red, green, blue): Rgb| {
        let [red, green, blue] = [red, green, blue].map(i32::from);
        [
            (red + 2 * green + blue) / 3,
            red - green,
            (red + green) / 2 - blue,
        ]
    };
    opposed(a)
        .into_iter()
        .zip(opposed(b))
        .map(|(a, b)| (a - b).pow(2))
        .sum()
}

/// A name for each colour, no two the same. Of two colours with one best name, the nearer gets it.
pub fn names_for(colours: &[Rgb]) -> Vec<String> {
    let named = &NAMED[..GIVEN_NAMES];
    let mut offers = Vec::new();
    for (place, &colour) in colours.iter().enumerate() {
        offers.extend(
            named
                .iter()
                .map(|name| (distance(colour, name.2.into()), place, name.0)),
        );
    }
    offers.sort_unstable();
    let mut names: Vec<Option<String>> = vec![None; colours.len()];
    for &(distance, place, name) in &offers {
        let is_free = !names.iter().flatten().any(|taken| taken == name);
        if names[place].is_none() && is_free && distance < 90 * 90 {
            names[place] = Some(name.to_owned());
        }
    }
    // One whose fitting names are all taken gets the best of them with a number.
    for &(_, place, name) in &offers {
        if names[place].is_none() {
            let mut numbered = std::iter::once(name.to_owned())
                .chain((2..).map(|number| format!("{name} {number}")));
            names[place] = numbered.find(|name| !names.iter().flatten().any(|taken| taken == name));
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
    fn a_name_is_read_in_any_spelling() {
        assert_eq!(colour_of("Dark_Green", 0), colour_of("#185c30", 1));
    }
}
