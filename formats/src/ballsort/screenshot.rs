//! A picture of a Ball Sort or Water Sort position.

use std::borrow::Cow;

use puzzlepipe_api::text::count;
use puzzlepipe_api::{
    Diagnostic, Format, FormatInfo, Game, Level, OptionValues, Output, Pack, PluginOption, Puzzle,
    ReadOptions, Registry, Rgb, Scope, Severity, Source, codes,
};
use puzzlepipe_ballsort::{Appearance, HIDDEN, Rule, Tubes, names_for};
use puzzlepipe_screenshot::{
    Area, Content, DecodeError, Doubt, Reading, Seen, decode, is_picture, read,
};

use crate::canvas::raster;
use crate::canvas::scene::{Corners, Mark, Rect, Scene};

/// The `screenshot` format.
pub struct Screenshot;

const GUESS: PluginOption = PluginOption::switch(
    "guess",
    "Take the best reading of an unclear picture, with a warning, so that it can be corrected",
)
.of(Scope::Reading);

/// The bytes of a picture. One whose header has few zeros was taken for text.
fn bytes(source: &Source) -> Option<Cow<'_, [u8]>> {
    let as_text = || {
        ["RIFF", "ÿØÿ"]
            .iter()
            .any(|mark| source.text().starts_with(mark))
            .then(|| source.edited(Vec::new()))
            .flatten()
    };
    source
        .binary()
        .map(Cow::from)
        .or_else(|| as_text().map(Cow::from))
}

fn paints(reading: &Reading) -> Vec<Rgb> {
    reading
        .colours
        .iter()
        .map(|&[red, green, blue]| Rgb(red, green, blue))
        .collect()
}

/// The names of the balls in each tube.
fn named<'a>(reading: &Reading, names: &'a [String]) -> Vec<Vec<&'a str>> {
    let name = |(_, content): &(Area, Content)| match *content {
        Content::Free => None,
        Content::Hidden => Some(HIDDEN),
        Content::Colour(colour) => Some(&*names[colour]),
    };
    reading
        .tubes
        .iter()
        .map(|tube| tube.places.iter().filter_map(name).collect())
        .collect()
}

/// Says why a picture is not read, and lists what was seen in the `tubes` format, for the user to
/// correct.
fn refusal(reading: &Reading, doubt: Doubt, names: &[String]) -> Diagnostic {
    if doubt == Doubt::NoTubes {
        return codes::SYNTAX
            .says("no Ball Sort or Water Sort tubes were found in the picture")
            .with_detail("It needs a screenshot in which every tube is whole.");
    }
    let mut detail = String::new();
    if !names.is_empty() {
        detail +=
            "It saw these, each from the bottom. Correct them and save them as a text file:\n";
        for (tube, number) in named(reading, names).into_iter().zip(1..) {
            detail += &format!(
                "{number}: {}\n",
                if tube.is_empty() {
                    "-".to_owned()
                } else {
                    tube.join(", ")
                }
            );
        }
    }
    detail += "`convert --to png --draw reading -o seen.png` draws that over the picture.";
    let message = format!(
        "the picture shows {}, but {doubt}",
        count(reading.tubes.len(), "tube")
    );
    codes::UNCLEAR_PICTURE.says(message).with_detail(detail)
}

fn level(source: &Source, may_guess: bool) -> Result<Level, Diagnostic> {
    let picture = decode(&bytes(source).unwrap_or_default()).map_err(|error| match error {
        DecodeError::TooLarge(..) => codes::LIMIT_EXCEEDED.says(error.to_string()),
        DecodeError::Damaged(_) => codes::SYNTAX.says(error.to_string()),
    })?;
    let Seen { reading, doubt } = read(&picture);
    let names = names_for(&paints(&reading));
    let unclear = doubt.map(|doubt| refusal(&reading, doubt, &names));
    if let Some(error) = &unclear
        && (!may_guess || names.is_empty())
    {
        return Err(error.clone());
    }
    let height = reading.tubes.first().map(|tube| tube.places.len());
    let rule = if reading.is_liquid {
        Rule::Water
    } else {
        Rule::Ball
    };
    let tubes = Tubes::new(&named(&reading, &names), height, Some(rule))?;
    let colours = names.into_iter().zip(paints(&reading)).collect();
    let rows = reading.rows;
    let mut level = Level::new(Puzzle::new(tubes.shown_as(Appearance { rows, colours })));
    if let Some(error) = unclear {
        level.report(error.with_severity(Severity::Warning));
    }
    Ok(level)
}

fn rect(area: Area) -> Rect {
    Rect::new(area.left, area.top, area.width, area.height)
}

fn tag(scene: &mut Scene, area: Rect, text: &str, colour: Rgb) {
    let (x, y) = area.centre();
    let height = (0.3 * area.width).min(area.height);
    let label = Rect::new(
        x - 0.46 * area.width,
        y - height / 2.0,
        0.92 * area.width,
        height,
    );
    scene.fill(label, 3.0, Rgb(0x10, 0x10, 0x14));
    scene.write_in(label.shrunk(1.5), text, 0.75 * height, colour);
}

/// The screenshot in `source` as a PNG, with what is seen in it drawn on top.
pub(crate) fn with_reading(source: &Source) -> Option<Vec<u8>> {
    const SURE: Rgb = Rgb(0x3c, 0xf0, 0x8c);
    const IN_DOUBT: Rgb = Rgb(0xff, 0x40, 0x40);
    let picture = decode(&bytes(source)?).ok()?;
    let Seen { reading, doubt } = read(&picture);
    let names = names_for(&paints(&reading));
    let mut scene = Scene::new(picture.width() as f32, picture.height() as f32);
    for ((tube, balls), number) in reading.tubes.iter().zip(named(&reading, &names)).zip(1..) {
        let is_in_doubt = matches!(doubt, Some(Doubt::Level(at) | Doubt::Mark(at) | Doubt::Colour(at)) if at == number);
        let colour = if is_in_doubt { IN_DOUBT } else { SURE };
        let area = rect(tube.area);
        scene
            .marks
            .push(Mark::Outline(area, Corners(3.0, 3.0), colour, 2.0));
        tag(
            &mut scene,
            Rect::new(
                area.x,
                area.y + area.height + 3.0,
                area.width,
                0.3 * area.width,
            ),
            &number.to_string(),
            colour,
        );
        for ((place, _), name) in tube.places.iter().zip(balls) {
            tag(&mut scene, rect(*place), name, Rgb(0xff, 0xff, 0xff));
        }
    }
    if let Some(Doubt::Stray(area)) = doubt {
        scene
            .marks
            .push(Mark::Outline(rect(area), Corners(3.0, 3.0), IN_DOUBT, 3.0));
    }
    raster::encoded(raster::pixels(
        &scene,
        1.0,
        Some(image::DynamicImage::from(picture).into_rgba8()),
    )?)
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

    fn can_write(&self) -> bool {
        false
    }

    fn is_found_in_folders(&self) -> bool {
        false
    }

    fn sniff(&self, source: &Source) -> u8 {
        if bytes(source).is_some_and(|bytes| is_picture(&bytes)) {
            100
        } else {
            0
        }
    }

    fn options(&self) -> &'static [PluginOption] {
        &[GUESS]
    }

    fn read(&self, source: &Source, options: &ReadOptions, _: &Registry, pack: &mut Pack) {
        match level(source, options.is_on(&GUESS)) {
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
