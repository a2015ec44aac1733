//! A picture of a Ball Sort or Water Sort position.

use std::borrow::Cow;

use puzzlepipe_api::text::count;
use puzzlepipe_api::{
    Annotation, Diagnostic, Format, FormatInfo, Game, Level, Meaning, OptionValues, Output, Pack,
    PluginOption, Puzzle, ReadOptions, Registry, Rgb, Scope, Severity, Source, Traits, codes,
};
use puzzlepipe_ballsort::{Appearance, HIDDEN, RULE, Rule, Tubes, names_for};
use puzzlepipe_screenshot::{
    Area, DecodeError, Doubt, Recognition, Seen, decode, is_picture, read,
};

use crate::rank::claim;

/// The `screenshot` format.
pub struct Screenshot;

const GUESS: PluginOption = PluginOption::switch(
    "guess",
    "Take the best reading of an unclear picture, with a warning, so that it can be corrected",
)
.of(Scope::Reading);

/// The bytes of a picture. A picture whose header has few zero bytes has been decoded as text, and
/// is encoded again.
fn bytes(source: &Source) -> Option<Cow<'_, [u8]>> {
    let has_mark = ["RIFF", "ÿØÿ"]
        .iter()
        .any(|mark| source.text().starts_with(mark));
    (source.binary().is_some() || has_mark).then(|| source.bytes())?
}

/// The error for a picture that can't be read. It lists what was seen in the `tubes` format, for
/// the user to correct.
fn refusal(reading: &Recognition, doubt: Doubt, names: &[String]) -> Diagnostic {
    if doubt == Doubt::NoTubes {
        return codes::SYNTAX
            .says("no Ball Sort or Water Sort tubes were found in the picture")
            .with_help("Take a screenshot of the level in which every tube is whole, or type the tubes into a `.tubes` file.");
    }
    let mut detail =
        "It saw these, each from the bottom. Correct them and save them as a text file:\n"
            .to_owned();
    for (tube, number) in reading.balls(names, HIDDEN).into_iter().zip(1..) {
        detail += &format!(
            "{number}: {}\n",
            if tube.is_empty() {
                "-".to_owned()
            } else {
                tube.join(", ")
            }
        );
    }
    detail += "`convert --to png --draw reading -o seen.png` draws that over the picture.";
    let message = format!(
        "the picture seems to show {}, but {doubt}",
        count(reading.tubes.len(), "tube")
    );
    codes::UNCLEAR_PICTURE.says(message).with_detail(detail)
}

/// An outline and a number for each tube, and the name of each ball.
fn annotations(reading: &Recognition, doubt: Option<Doubt>, names: &[String]) -> Vec<Annotation> {
    let at = |area: Area, label, is_sure| Annotation {
        area: [area.left, area.top, area.width, area.height],
        label,
        is_sure,
    };
    let mut all = Vec::new();
    for ((tube, balls), number) in reading
        .tubes
        .iter()
        .zip(reading.balls(names, HIDDEN))
        .zip(1..)
    {
        let is_sure = Some(
            !matches!(doubt, Some(Doubt::Level(at) | Doubt::Mark(at) | Doubt::Colour(at)) if at == number),
        );
        let below = Area {
            top: tube.area.top + tube.area.height + 3.0,
            height: 0.3 * tube.area.width,
            ..tube.area
        };
        all.extend([
            at(tube.area, None, is_sure),
            at(below, Some(number.to_string()), is_sure),
        ]);
        all.extend(
            tube.places
                .iter()
                .zip(balls)
                .map(|((place, _), name)| at(*place, Some(name.to_owned()), None)),
        );
    }
    if let Some(Doubt::Stray(area)) = doubt {
        all.push(at(area, None, Some(false)));
    }
    all
}

/// The error for a picture of nuts or hoops. Such games have either rule.
fn no_rule() -> Diagnostic {
    let meaning = |rule: Rule, about: &str| Meaning::under(&RULE, rule.name(), about);
    codes::AMBIGUOUS
        .says(
            "the picture does not show how much a move takes; pass `--rule ball` or `--rule water`",
        )
        .with_meanings([
            meaning(Rule::Ball, "A move takes one piece"),
            meaning(Rule::Water, "A move takes the whole run of a colour"),
        ])
}

fn level(source: &Source, options: &ReadOptions, pack: &mut Pack) -> Result<Level, Diagnostic> {
    let may_guess = options.is_on(&GUESS);
    let picture = decode(&bytes(source).unwrap_or_default()).map_err(|error| match error {
        DecodeError::TooLarge(..) => codes::LIMIT_EXCEEDED.says(error.to_string()),
        DecodeError::Damaged(_) => codes::SYNTAX.says(error.to_string()),
    })?;
    let Seen { reading, doubt } = read(&picture);
    let paints: Vec<Rgb> = reading.colours.iter().copied().map(Rgb::from).collect();
    let names = names_for(&paints);
    pack.annotations = annotations(&reading, doubt, &names);
    let unclear = doubt.map(|doubt| refusal(&reading, doubt, &names));
    if let Some(error) = &unclear
        && (!may_guess || names.is_empty())
    {
        return Err(error.clone());
    }
    let heights: Vec<usize> = reading.tubes.iter().map(|tube| tube.places.len()).collect();
    let shown = if reading.is_liquid {
        Rule::Water
    } else {
        Rule::Ball
    };
    let rule = (!reading.has_pegs)
        .then_some(shown)
        .or(options.choice(&RULE).and_then(Rule::named));
    if rule.is_none() && !may_guess {
        return Err(no_rule());
    }
    let tubes = Tubes::with_heights(&reading.balls(&names, HIDDEN), &heights, rule)?;
    let colours = names.into_iter().zip(paints).collect();
    let rows = reading.rows;
    let mut level = Level::new(Puzzle::new(tubes.shown_as(Appearance { rows, colours })));
    for error in unclear.into_iter().chain(rule.is_none().then(no_rule)) {
        level.report(error.with_severity(Severity::Warning));
    }
    Ok(level)
}

impl Format for Screenshot {
    fn info(&self) -> &'static FormatInfo {
        const {
            &FormatInfo {
                name: "screenshot",
                about: "Ball Sort and Water Sort, a PNG, JPEG or WebP picture of a game; read only",
                extensions: &[],
                game: Some(Tubes::INFO.name),
                holds: &[],
            }
        }
    }

    fn traits(&self) -> Traits {
        Traits {
            writes: false,
            is_found_in_folders: false,
            ..Traits::USUAL
        }
    }

    fn sniff(&self, source: &Source) -> u8 {
        if bytes(source).is_some_and(|bytes| is_picture(&bytes)) {
            claim::SIGNATURE
        } else {
            0
        }
    }

    fn options(&self) -> &'static [PluginOption] {
        &[GUESS]
    }

    fn read(&self, source: &Source, options: &ReadOptions, _: &Registry, pack: &mut Pack) {
        match level(source, options, pack) {
            Ok(level) => pack.push(level),
            Err(error) => pack.reject(error),
        }
    }

    fn write(&self, _: &Pack, out: &mut Output) {
        out.report(
            None,
            codes::UNWRITABLE.says("the format `screenshot` can only be read"),
        );
    }
}
