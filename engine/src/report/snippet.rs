//! A message above its source line, underlined.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use puzzlepipe_api::text::{is_control, printable};
use puzzlepipe_api::{Location, Severity};

/// A message and its place.
pub struct Message<'a> {
    /// The severity.
    pub severity: Severity,
    /// The name of the diagnostic's code.
    pub code: Option<&'a str>,
    /// The message.
    pub text: &'a str,
    /// The file.
    pub path: &'a str,
    /// The place in the file.
    pub location: Option<&'a Location>,
    /// The text beside the underline.
    pub label: Option<&'a str>,
}

impl Message<'_> {
    /// Renders the message.
    pub fn render(&self, colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let title = level.primary_title(printable(self.text));
        let group = Group::with_title(
            self.code
                .into_iter()
                .fold(title, |title, code| title.id(printable(code))),
        );
        let path = printable(self.path);
        let group = match self.location {
            Some(location) => {
                let excerpt = location
                    .excerpt
                    .replace(|c| c != '\t' && is_control(c), "\u{fffd}");
                let offset = |column: u32| {
                    let before = column.saturating_sub(location.excerpt_column) as usize;
                    excerpt
                        .char_indices()
                        .nth(before)
                        .map_or(excerpt.len(), |(at, _)| at)
                };
                let span =
                    offset(location.column)..offset(location.end_column.max(location.column));
                let annotation = AnnotationKind::Primary.span(span).label(self.label);
                let snippet = Snippet::source(excerpt)
                    .line_start(location.line as usize)
                    .annotation(annotation);
                // A snippet counts columns from its own start, which in a long line is not the
                // line's.
                match location.excerpt_column {
                    1 => group.element(snippet.path(path)),
                    _ => group
                        .element(
                            Origin::path(path)
                                .line(location.line as usize)
                                .char_column(location.column as usize),
                        )
                        .element(snippet),
                }
            }
            None => group.element(Origin::path(
                self.label
                    .map_or(path.to_string(), |label| format!("{path}, {label}")),
            )),
        };
        if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        }
        // A fixed width gives the same report everywhere. A longer line is cut around its mark.
        .term_width(100)
        .render(&[group])
    }
}
