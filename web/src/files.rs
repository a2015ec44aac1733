//! The files of the app, as `serve` sends them.

use puzzlepipe_report_page::{MODULES, STYLES, named_files};

const PAGE: &str = include_str!("../app/index.html");

/// The paths of the app's pages. The app chooses the page from the path.
const PAGE_PATHS: [&str; 5] = ["/", "/ballsort", "/packs", "/vexed", "/voltorb"];

const BACKEND: &[(&str, &str)] = named_files!("../served/": "app.webmanifest" "backend.js");

const APP: &[(&str, &str)] = named_files!("../app/":
    "address.js" "app.css" "ballsort-edit.js" "ballsort-entry.js" "ballsort-follow.js"
    "ballsort-moves.js" "ballsort-palette.js" "ballsort-picture.js" "ballsort-plans.js"
    "ballsort-puzzle.js" "ballsort-shape.js" "ballsort-try.js" "ballsort-work.js" "ballsort.js"
    "catalogue.js" "controls.js" "database.js" "document.js" "engine.js" "files.js" "game.js"
    "home.js" "icon.svg" "inquiry.js" "library.js" "links.js" "main.js" "migration.js" "options.js"
    "packs-actions.js" "packs-edits.js" "packs-files.js" "packs-jobs.js" "packs-reading.js"
    "packs-report.js" "packs-text.js" "packs-tools.js" "packs-work.js" "packs.js" "play.js"
    "recent.js" "records.js" "redraw.js" "results.js" "saving.js" "taps.js" "vexed-board.js"
    "vexed.js" "voltorb-advice.js" "voltorb-board.js" "voltorb-round.js" "voltorb-typing.js"
    "voltorb.js"
);

const ICONS: [(&str, &[u8]); 2] = [
    ("icon-192.png", include_bytes!("../app/icon-192.png")),
    ("icon-512.png", include_bytes!("../app/icon-512.png")),
];

/// One of the app's files.
pub struct File {
    /// The path from the root of the server.
    pub path: String,
    /// The value of the `Content-Type` header.
    pub content_type: &'static str,
    /// The file's content.
    pub bytes: &'static [u8],
}

/// Every file, with the page at each of its paths.
pub fn served() -> impl Iterator<Item = File> {
    let pages = PAGE_PATHS.map(|path| File {
        path: path.to_owned(),
        content_type: "text/html; charset=utf-8",
        bytes: PAGE.as_bytes(),
    });
    let others = [STYLES, MODULES, BACKEND, APP]
        .into_iter()
        .flatten()
        .map(|&(name, text)| (name, text.as_bytes()))
        .chain(ICONS)
        .map(|(name, bytes)| {
            let content_type = match name.rsplit('.').next() {
                Some("css") => "text/css; charset=utf-8",
                Some("svg") => "image/svg+xml",
                Some("png") => "image/png",
                Some("webmanifest") => "application/manifest+json",
                _ => "text/javascript; charset=utf-8",
            };
            File {
                path: format!("/{name}"),
                content_type,
                bytes,
            }
        });
    pages.into_iter().chain(others)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_of_the_app_is_served() {
        let served: Vec<String> = served().map(|file| file.path).collect();
        for entry in std::fs::read_dir("app").unwrap() {
            let path = format!("/{}", entry.unwrap().file_name().to_string_lossy());
            assert!(path == "/index.html" || served.contains(&path), "{path}");
        }
    }
}
