//! The formats `svg`, `png` and `gif`. They are only written.

use puzzlepipe_api::{
    Field, Format, FormatInfo, OptionValues, Output, Pack, PluginOption, ReadOptions, Registry,
    Scope, Source, Traits, codes,
};

use crate::layout::{self, TooMuch};
use crate::overlay::with_reading;
use crate::{bitmaps, svg};

const DRAW: PluginOption = PluginOption::choice(
    "draw",
    &["levels", "steps", "animation"],
    "What to draw: each level's start, each position of its solution, or those in turn",
)
.of(Scope::Writing);

/// The option `draw` for PNG, which has no animation but can draw over a screenshot.
const DRAW_STILL: PluginOption =
    PluginOption::choice("draw", &["levels", "steps", "reading"], "What to draw: each level's start, each position of its solution, or what is seen in a screenshot").of(Scope::Writing);

/// The `svg` format.
pub struct Svg;

/// The `png` format.
pub struct Png;

/// The `gif` format.
pub struct Gif;

/// How one kind of picture is written.
trait Kind: Send + Sync + 'static {
    const INFO: &'static FormatInfo;
    const OPTIONS: &'static [PluginOption];

    fn draw(pack: &Pack, out: &mut Output) -> Result<(), TooMuch>;
}

const fn info(extension: &'static [&'static str], about: &'static str) -> FormatInfo {
    // Nobody expects a picture to hold a pack's keys, so none is reported as dropped.
    FormatInfo {
        name: extension[0],
        about,
        extensions: extension,
        game: None,
        holds: Field::ALL,
    }
}

impl Kind for Svg {
    const INFO: &'static FormatInfo = &info(
        &["svg"],
        "Any game: a picture or an animation; written only",
    );
    const OPTIONS: &'static [PluginOption] = &[DRAW];

    fn draw(pack: &Pack, out: &mut Output) -> Result<(), TooMuch> {
        out.text = match out.options.choice(&DRAW) {
            Some("animation") => svg::animation(&layout::animation(pack)?, &pack.name()),
            Some("steps") => svg::still(&layout::strip(pack)?, &pack.name()),
            _ => svg::still(&layout::sheet(pack)?, &pack.name()),
        };
        Ok(())
    }
}

impl Kind for Png {
    const INFO: &'static FormatInfo = &info(&["png"], "Any game: a picture; written only");
    const OPTIONS: &'static [PluginOption] = &[DRAW_STILL];

    fn draw(pack: &Pack, out: &mut Output) -> Result<(), TooMuch> {
        let canvas = match out.options.choice(&DRAW_STILL) {
            Some("steps") => layout::strip(pack)?,
            Some("reading") => {
                out.binary = with_reading(pack);
                if out.binary.is_none() {
                    out.report(
                        None,
                        codes::UNWRITABLE.says("`--draw reading` is for a screenshot"),
                    );
                }
                return Ok(());
            }
            _ => layout::sheet(pack)?,
        };
        out.binary = Some(bitmaps::png(&canvas, &out.cancel)?);
        Ok(())
    }
}

impl Kind for Gif {
    const INFO: &'static FormatInfo = &info(
        &["gif"],
        "Any game: an animation of the solutions; written only",
    );
    const OPTIONS: &'static [PluginOption] =
        &[PluginOption::choice("draw", &["animation"], DRAW.help).of(Scope::Writing)];

    fn draw(pack: &Pack, out: &mut Output) -> Result<(), TooMuch> {
        out.binary = Some(bitmaps::gif(&layout::animation(pack)?, &out.cancel)?);
        Ok(())
    }
}

/// The orphan rule forbids one implementation for every [`Kind`].
macro_rules! formats {
    ($($kind:ty),*) => {$(
        impl Format for $kind {
            fn info(&self) -> &'static FormatInfo {
                Self::INFO
            }

            fn options(&self) -> &'static [PluginOption] {
                Self::OPTIONS
            }

            fn traits(&self) -> Traits {
                Traits { reads: false, is_lossy: true, shows_reading: Some((&Self::OPTIONS[0], "reading")), ..Traits::USUAL }
            }

            fn sniff(&self, _: &Source) -> u8 {
                0
            }

            fn read(&self, _: &Source, _: &ReadOptions, _: &Registry, pack: &mut Pack) {
                pack.reject(codes::SYNTAX.says(format!("the format `{}` can only be written", Self::INFO.name)));
            }

            fn write(&self, pack: &Pack, out: &mut Output) {
                let asked = out.options.given(DRAW.name).filter(|asked| !Self::OPTIONS[0].accepts(asked));
                if asked.is_some() {
                    let message = format!("a `{}` can only draw {}", Self::INFO.name, Self::OPTIONS[0].choices().join(" or "));
                    out.report(None, codes::UNWRITABLE.says(message));
                } else if let Err(cause) = Self::draw(pack, out) {
                    out.report(None, codes::UNWRITABLE.says(cause.to_string()));
                }
            }
        }
    )*};
}

formats!(Svg, Png, Gif);
