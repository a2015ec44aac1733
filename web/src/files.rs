//! The files of the app, as `serve` sends them.

use puzzlepipe_report_page::{MODULES, STYLES, named_files};

const PAGE: &str = include_str!("../app/index.html");

/// The app tells from the path which of its pages to show.
const PAGE_PATHS: [&str; 5] = ["/", "/ballsort", "/packs", "/vexed", "/voltorb"];

const BACKEND: &[(&str, &str)] = named_files!("../served/": "backend.js");

const APP: &[(&str, &str)] = named_files!("../app/":
    "app.css" "ballsort-edit.js" "ballsort-follow.js" "ballsort-palette.js" "ballsort-puzzle.js"
    "ballsort.js" "catalogue.js" "controls.js" "engine.js" "files.js" "game.js" "home.js" "icon.svg"
    "inquiry.js" "links.js" "main.js" "options.js" "packs-files.js" "packs-jobs.js" "packs-state.js"
    "packs-tools.js" "packs.js" "play.js" "store.js" "vexed-board.js" "vexed.js" "voltorb-board.js"
    "voltorb-round.js" "voltorb.js"
);

/// One of the app's files.
pub struct File {
    /// From the root of the server.
    pub path: String,
    /// For the header.
    pub content_type: &'static str,
    /// All of it.
    pub text: &'static str,
}

/// Every file, with the page at each of its paths.
pub fn served() -> impl Iterator<Item = File> {
    let pages = PAGE_PATHS.map(|path| File {
        path: path.to_owned(),
        content_type: "text/html; charset=utf-8",
        text: PAGE,
    });
    let others = [STYLES, MODULES, BACKEND, APP]
        .into_iter()
        .flatten()
        .map(|&(name, text)| {
            let content_type = match name.rsplit('.').next() {
                Some("css") => "text/css; charset=utf-8",
                Some("svg") => "image/svg+xml",
                _ => "text/javascript; charset=utf-8",
            };
            File {
                path: format!("/{name}"),
                content_type,
                text,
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
