//! Tubes drawn upright.

use puzzlepipe_api::{Cell, Look, Picture, Rgb};

use crate::{Move, Tubes};

const NAMED: [(&str, &str, u32); 20] = [
    ("red", "🔴🟥❤️", 0xd02a2a),
    ("orange", "🟠🟧🧡", 0xf08c1a),
    ("yellow", "🟡🟨💛", 0xf2dc3a),
    ("green", "🟢🟩💚", 0x23823a),
    ("blue", "🔵🟦💙", 0x2458d0),
    ("purple", "🟣🟪💜", 0x7a35b8),
    ("brown", "🟤🟫🤎", 0x80502a),
    ("black", "⚫⬛🖤", 0x202020),
    ("white", "⚪⬜🤍", 0xf4f4f4),
    ("pink", "🩷", 0xf49ac1),
    ("grey", "🩶", 0x9a9a9a),
    ("gray", "", 0x9a9a9a),
    ("cyan", "🩵", 0x4fd8e8),
    ("lime", "", 0xa6e22e),
    ("violet", "", 0xb08cf0),
    ("teal", "", 0x0f7f7f),
    ("olive", "", 0x6f6f14),
    ("magenta", "", 0xc81fa8),
    ("navy", "", 0x1b2a6b),
    ("mint", "", 0x9ff0c8),
];

/// The colour that a name means, or else one by its number.
fn paint(name: &str, number: u8) -> Rgb {
    let word = name.to_lowercase().replace([' ', '_', '-'], "");
    let find = |word: &str| {
        let is_emoji = |emoji: &str| !word.is_empty() && emoji.contains(word);
        NAMED
            .iter()
            .find(|named| named.0 == word || is_emoji(named.1))
            .map(|named| Rgb::from(named.2))
    };
    let shaded = |prefix: &str, shade: fn(u8) -> u8| {
        find(word.strip_prefix(prefix)?)
            .map(|Rgb(red, green, blue)| Rgb(shade(red), shade(green), shade(blue)))
    };
    let meant = find(&word)
        .or_else(|| shaded("light", |part| part / 2 + 128))
        .or_else(|| shaded("dark", |part| part / 2));
    meant.unwrap_or(Rgb::nth(number.into()))
}

/// The tubes side by side above their numbers, with the ball that `next` moves marked.
pub(crate) fn draw(position: &Tubes, next: Option<Move>) -> Picture {
    let marked = next.map(|step| step.from);
    let target = next.map(|step| step.to);
    let colours = 0..position.colours() as u8;
    let balls: Vec<Cell> = colours
        .map(|colour| {
            let name = position.name(colour);
            Cell::new(
                name.chars().take(24).collect::<String>(),
                Look::Piece(paint(name, colour)),
            )
        })
        .collect();
    let tallest = position
        .tubes()
        .map(<[u8]>::len)
        .fold(position.height(), usize::max);
    let row = |level: usize| {
        let cell = |(tube, number): (&[u8], usize)| match tube.get(level) {
            Some(&colour) => balls[usize::from(colour)]
                .clone()
                .marked(marked == Some(number) && level + 1 == tube.len()),
            None => {
                Cell::new(".", Look::Free).targeted(target == Some(number) && level == tube.len())
            }
        };
        position.tubes().zip(1..).map(cell).collect()
    };
    // Wide numbers keep each tube in its place from one step to the next.
    let width = balls
        .iter()
        .map(|ball| ball.text.chars().count())
        .fold(2, usize::max);
    let numbers = (1..=position.tubes().len())
        .map(|number| Cell::label(format!("{:^width$}", format!("{number:>2}"))))
        .collect();
    Picture {
        rows: (0..tallest).rev().map(row).chain([numbers]).collect(),
    }
}
