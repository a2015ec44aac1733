//! The page of the HTML report, and the scripts and styles that the app shares with it.
//!
//! The engine makes that report, and the app depends on the engine. So these files are a crate of their
//! own, below both.

/// The files of a folder, each with its name.
#[macro_export]
macro_rules! named_files {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!($folder, $name)))),*]
    };
}

/// The style sheets.
pub const STYLES: &[(&str, &str)] = named_files!("./": "style.css" "boards.css");

/// The modules, each after those that it imports. In the report they share one scope.
pub const MODULES: &[(&str, &str)] = named_files!("./":
    "dom.js" "pieces.js" "tiles.js" "tubes.js" "player.js" "plot.js" "curve.js" "levels.js" "run.js"
);

/// One page that needs no other file. Its data goes in place of `"data": null`.
pub fn page() -> String {
    let modules = MODULES
        .iter()
        .map(|(_, text)| *text)
        .chain([include_str!("report.js")]);
    let lines = modules.flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let style: String = STYLES.iter().map(|(_, text)| *text).collect();
    include_str!("report.html")
        .replace("/* style */", &style)
        .replace("/* script */", &script)
}
