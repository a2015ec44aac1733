//! The files of the browser app, and its one route.

use puzzlepipe_engine::app::Desk;
use puzzlepipe_engine::named_files;
use puzzlepipe_engine::report::html;

use super::queue::Job;
use super::refusal::Refusal;

pub(super) const HTML: &str = "text/html; charset=utf-8";
pub(super) const SCRIPT: &str = "text/javascript; charset=utf-8";

pub(super) const PAGE: &str = include_str!("../../web/app/index.html");

/// The app tells from the path which of its pages to show.
pub(super) const PAGE_PATHS: [&str; 5] = ["/", "/ballsort", "/packs", "/vexed", "/voltorb"];

/// It carries screenshots and folders.
pub(super) const MOST_BODY_BYTES: usize = 48 << 20;

const BACKEND: &[(&str, &str)] = named_files!("../../web/served/": "backend.js");

const FILES: &[(&str, &str)] = named_files!("../../web/app/":
    "app.css" "ballsort-edit.js" "ballsort-follow.js" "ballsort-palette.js" "ballsort-puzzle.js"
    "ballsort.js" "catalogue.js" "controls.js" "engine.js" "files.js" "home.js" "icon.svg"
    "inquiry.js" "links.js" "main.js" "options.js" "packs-files.js" "packs-jobs.js" "packs-state.js"
    "packs-tools.js" "packs.js" "play.js" "store.js" "vexed-board.js" "vexed.js" "voltorb-board.js"
    "voltorb-round.js" "voltorb.js"
);

/// The path, the content type and the text of each file.
pub(super) fn files() -> impl Iterator<Item = (String, &'static str, &'static str)> {
    let all = [html::STYLES, html::MODULES, BACKEND, FILES]
        .into_iter()
        .flatten();
    all.map(|&(name, text)| {
        let kind = match name.rsplit('.').next() {
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => SCRIPT,
        };
        (format!("/{name}"), kind, text)
    })
}

pub(super) fn answer(body: &[u8], job: &Job) -> Result<String, Refusal> {
    let desk = Desk {
        registry: &job.registry,
        host: job,
        memory: job.memory,
        time_limit: Some(job.time_limit),
    };
    desk.answer(body).map_err(Refusal::bad)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_of_the_app_is_served() {
        let served: Vec<String> = files().map(|(path, ..)| path).collect();
        for entry in std::fs::read_dir("web/app").unwrap() {
            let path = format!("/{}", entry.unwrap().file_name().display());
            assert!(path == "/index.html" || served.contains(&path), "{path}");
        }
    }
}
