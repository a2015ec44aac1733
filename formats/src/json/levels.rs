//! Finding the levels in other people's JSON by its structure: in a list, keyed by number, in
//! groups, or one a line.

use puzzlepipe_api::text;
use puzzlepipe_api::{Diagnostic, Extra, Level, Pack, Source, Span, codes};

use super::clean::{Cleaned, first_value};
use super::node::{Members, Node};
use crate::fit::Fit;
use crate::plain::MAX_KEYS;

/// Levels are looked for this many lists and objects deep, and among this many of the first
/// elements of each.
const MAX_DEPTH: usize = 6;
const MAX_PROBED: usize = 20;

/// What a level of one game looks like.
pub(crate) trait Shape {
    /// How well `node` itself fits as a level.
    fn fit(&self, node: Node) -> Fit;

    /// Whether `node` can only be meant as a level, however it fits.
    fn is_named_level(&self, _node: Node) -> bool {
        false
    }

    /// Reads a level. `shared` are the other members of the objects around it.
    fn read(
        &self,
        node: Node,
        shared: &[(String, Node)],
        level: &mut Level,
    ) -> Result<(), Diagnostic>;

    /// Keeps a member of an object around the levels.
    fn keep(&self, key: String, value: Node, pack: &mut Pack) {
        pack.metadata.extra.push(value.to_extra(key));
    }
}

fn first_children(node: Node<'_>) -> Vec<Node<'_>> {
    let mut children = Vec::new();
    let mut seen = 0;
    if node.is_array() || node.is_object() {
        _ = node.each(|_, child| {
            children.extend(
                (child.is_array() || child.is_object() || child.is_string()).then_some(child),
            );
            seen += 1;
            seen < MAX_PROBED || node.is_object() && seen < 10 * MAX_PROBED
        });
    }
    children
}

/// How well the best of the levels below `node` fits.
fn fit_below(node: Node, shape: &dyn Shape, depth: usize) -> Fit {
    let mut best = Fit::No;
    for child in first_children(node)
        .into_iter()
        .filter(|_| depth < MAX_DEPTH)
    {
        best = best.max(fit_within(child, shape, depth + 1));
        if best == Fit::Valid {
            break;
        }
    }
    best
}

/// The same, with `node` itself.
fn fit_within(node: Node, shape: &dyn Shape, depth: usize) -> Fit {
    match shape.fit(node) {
        Fit::Valid => Fit::Valid,
        own => own.max(fit_below(node, shape, depth)),
    }
}

/// How well a file fits: `None` if it is no whole JSON.
pub(crate) fn fit_of_file(source: &Source, shape: &dyn Shape) -> Option<Fit> {
    let Some((value, _)) = first_value(source) else {
        return Some(Fit::No);
    };
    let cleaned = Cleaned::new(value).ok()?;
    Some(fit_within(
        Node::parse(cleaned.text(), cleaned.text()).ok()?,
        shape,
        0,
    ))
}

fn is_numbered(key: &str) -> bool {
    key.ends_with(|c: char| c.is_ascii_digit())
}

struct Walk<'a, 'p> {
    shape: &'a dyn Shape,
    pack: &'p mut Pack,
    /// The other members of the objects that are being walked.
    shared: Members<'a>,
}

impl<'a> Walk<'a, '_> {
    fn push(&mut self, node: Node, key: Option<&str>) {
        let mut level = Level::default();
        level.spans.level = Some(node.span());
        if let Err(error) = self.shape.read(node, &self.shared, &mut level) {
            level.reject(error);
        }
        // A key that only counts the levels says nothing.
        let position = (self.pack.levels.len() + 1).to_string();
        match key.filter(|key| *key != position) {
            Some(key) if level.title.is_none() => level.title = Some(key.to_owned()),
            Some(key) if level.extra.iter().all(|extra| extra.key != "key") => {
                level.extra.push(Extra::text("key", key))
            }
            _ => {}
        }
        self.pack.push(level);
    }

    /// Whether `node` holds levels, and is none itself.
    fn holds_levels(&self, node: Node, depth: usize) -> bool {
        if self.shape.is_named_level(node) {
            return false;
        }
        if node.is_array()
            && first_children(node)
                .into_iter()
                .any(|child| self.shape.is_named_level(child))
        {
            return true;
        }
        let own = self.shape.fit(node);
        own != Fit::Valid && fit_below(node, self.shape, depth) >= own.max(Fit::Near)
    }

    fn visit(
        &mut self,
        node: Node<'a>,
        key: Option<&str>,
        path: &str,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        if !self.holds_levels(node, depth) {
            self.push(node, key);
            Ok(())
        } else if node.is_array() {
            self.visit_list(node, path, depth)
        } else {
            self.visit_object(node, path, depth)
        }
    }

    /// Every element of a list of levels is one, so that a broken one is reported and the rest keep
    /// their numbers.
    fn visit_list(&mut self, list: Node<'a>, path: &str, depth: usize) -> Result<(), Diagnostic> {
        let mut result = Ok(());
        let mut number = 0;
        list.each(|_, element| {
            number += 1;
            result = self.visit(element, None, &format!("{path}{number}."), depth + 1);
            result.is_ok() && self.pack.cutoff().is_none()
        })?;
        result
    }

    fn visit_object(
        &mut self,
        object: Node<'a>,
        path: &str,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let members = object.members("a pack")?;
        let best = fit_below(object, self.shape, depth);
        let fits = |node: Node| {
            self.shape.is_named_level(node) || fit_within(node, self.shape, depth + 1) >= best
        };
        let is_keyed = members
            .iter()
            .any(|(key, value)| is_numbered(key) && fits(*value));
        let is_meant = |(key, value): &(String, Node)| {
            is_keyed && is_numbered(key)
                || fits(*value)
                || fit_within(*value, self.shape, depth + 1) == Fit::Near
                    && is_list_of_levels(*value, self.shape)
        };
        let (holders, others): (Members, Members) = members.into_iter().partition(is_meant);
        let outer = self.shared.len();
        self.shared.extend(others.iter().cloned());
        let is_one_of_several = holders.len() > 1 || is_keyed;
        // A key such as `data` around the only levels adds nothing to the names of their
        // neighbours.
        for (key, value) in holders {
            let inner = if is_one_of_several {
                format!("{path}{key}.")
            } else {
                path.to_owned()
            };
            self.visit(value, is_one_of_several.then_some(&key), &inner, depth + 1)?;
        }
        self.shared.truncate(outer);
        for (key, value) in others {
            let key = format!("{path}{key}");
            let extras = &self.pack.metadata.extra;
            if extras.len() < MAX_KEYS && extras.iter().take(1000).all(|extra| extra.key != key) {
                self.shape.keep(key, value, self.pack);
            }
        }
        Ok(())
    }
}

/// Whether the first thing in `node` is meant as a level.
fn is_list_of_levels(node: Node, shape: &dyn Shape) -> bool {
    node.is_array()
        && first_children(node)
            .first()
            .is_some_and(|first| shape.fit(*first) >= Fit::Near)
}

/// Gives up the one line at the start of `rest` if the file has a level a line, and returns where
/// it ends.
fn recover(
    rest: &str,
    file: &str,
    error: Diagnostic,
    shape: &dyn Shape,
    pack: &mut Pack,
) -> Result<usize, Diagnostic> {
    let mut lines = text::lines(rest)
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let line = lines.next().unwrap_or(rest);
    let is_whole = |line: &str| {
        line.starts_with('{')
            && Node::parse(line, file)
                .is_ok_and(|node| node.json == line && shape.fit(node) >= Fit::Near)
    };
    if pack.levels.is_empty()
        && (line.len() < 3 || line.starts_with('[') || !lines.take(MAX_PROBED).any(is_whole))
    {
        return Err(error);
    }
    let mut level = Level::default();
    level.spans.level = Some(Span::of(line, file));
    level.reject(Node::parse(line, file).err().unwrap_or(error));
    pack.push(level);
    Ok(Span::of(line, file).range().end)
}

/// Reads the levels of every value in `source`.
pub(crate) fn read(source: &Source, shape: &dyn Shape, pack: &mut Pack) {
    if let Err(error) = read_values(source, shape, pack) {
        pack.reject(error);
    }
}

fn read_values(source: &Source, shape: &dyn Shape, pack: &mut Pack) -> Result<(), Diagnostic> {
    let (cleaned, start) = Cleaned::of_file(source, pack)?;
    let file = cleaned.text();
    let mut rest = &file[start..];
    while !rest.is_empty() && pack.cutoff().is_none() {
        let end = match Node::parse(rest, file) {
            Ok(node) if node.is_array() && node.elements(1)?.is_empty() => node.span().range().end,
            Ok(node) => {
                Walk {
                    shape,
                    pack,
                    shared: Vec::new(),
                }
                .visit(node, None, "", 0)?;
                node.span().range().end
            }
            Err(error) => recover(rest, file, error, shape, pack)?,
        };
        rest = file[end..].trim_start_matches(|c: char| c.is_whitespace() || c == ',');
    }
    Ok(())
}

/// The one of `found` that fits best. `None` if none comes near, and an error if several are valid.
pub(crate) fn best_member<'a, 'm>(
    found: impl Iterator<Item = (Fit, &'m (String, Node<'a>))>,
) -> Result<Option<&'m (String, Node<'a>)>, Diagnostic> {
    let mut found: Vec<_> = found.filter(|(fit, _)| *fit > Fit::No).collect();
    found.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
    if let [(Fit::Valid, (one, _)), (Fit::Valid, (other, node)), ..] = &found[..] {
        let [one, other] = [one, other].map(|key| text::quoted(key));
        let message =
            format!("both {one} and {other} hold a puzzle; remove the one that is not the start");
        return Err(codes::AMBIGUOUS.says(message).at(node.span()));
    }
    Ok(found.first().map(|(_, member)| *member))
}
