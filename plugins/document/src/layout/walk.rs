//! Visits and reads the levels of a document.

use std::ops::ControlFlow;

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Extra, Level, Pack, Span, codes};
use rustc_hash::FxHashSet;

use super::{Layout, Record};
use crate::errors::{MAX_KEYS, duplicate_key, skipped_header};
use crate::path::advance;
use crate::{Document, Kind, Node, Paths, Step};

/// How many scalars around a level are searched for keys with a default meaning.
pub(super) const MAX_AROUND: usize = 200;

/// A level, and where it is.
pub(super) struct Placed<'a, 'w> {
    pub node: Node<'a>,
    /// The list or the map that contains the level.
    pub parent: Option<Node<'a>>,
    /// The scalars in the maps around it, the outermost first.
    pub around: &'w [Node<'a>],
    /// Whether the level's key distinguishes it from other levels.
    is_keyed: bool,
}

/// One item that a walk finds.
pub(super) enum Found<'a, 'w> {
    Level(Placed<'a, 'w>),
    /// A member of a map around the levels. Its key is prefixed with the keys of the enclosing
    /// groups.
    Other(String, Node<'a>),
}

struct Walk<'a, 'v> {
    around: Vec<Node<'a>>,
    has_several_paths: bool,
    is_code: bool,
    visit: &'v mut dyn FnMut(Found<'a, '_>) -> ControlFlow<()>,
}

impl<'a> Walk<'a, '_> {
    fn down(
        &mut self,
        node: Node<'a>,
        parent: Option<Node<'a>>,
        paths: &[&[Step]],
        is_one_of_several: bool,
        prefix: &str,
    ) -> ControlFlow<()> {
        // A value that can't be read may have held levels, so it is reported as a level.
        if paths.iter().any(|path| path.is_empty()) || node.kind() == Kind::Unread {
            let is_keyed = is_one_of_several && node.key_span().is_some();
            return (self.visit)(Found::Level(Placed {
                node,
                parent,
                around: &self.around,
                is_keyed,
            }));
        }
        let outer = self.around.len();
        if node.kind() == Kind::Map {
            for member in node
                .children()
                .take(MAX_KEYS)
                .filter(|member| advance(paths, 0, member).is_empty())
            {
                if member.is_scalar() && self.around.len() < MAX_AROUND {
                    self.around.push(member);
                }
                if !self.is_code || parent.is_some() {
                    (self.visit)(Found::Other(format!("{prefix}{}", member.key()), member))?;
                }
            }
        }
        let has_several = (self.has_several_paths && paths.len() > 1)
            || paths.iter().any(|path| path[0].is_wildcard());
        for (place, child) in node.children().enumerate() {
            let left = advance(paths, place, &child);
            let prefix = match child.key_span() {
                _ if left.iter().all(|path| path.is_empty()) || !has_several => prefix.to_owned(),
                Some(_) => format!("{prefix}{}.", child.key()),
                None => format!("{prefix}{}.", place + 1),
            };
            if !left.is_empty() {
                let is_one_of_several = has_several && left.len() < paths.len().max(2);
                self.down(child, Some(node), &left, is_one_of_several, &prefix)?;
            }
        }
        self.around.truncate(outer);
        ControlFlow::Continue(())
    }
}

fn steps_to_levels(layout: &impl Layout) -> Vec<&[Step]> {
    layout
        .paths()
        .levels
        .as_ref()
        .map_or(vec![&[]], Paths::steps)
}

/// Calls `visit` for each item of `document`, until `visit` breaks.
pub(super) fn walk<'a>(
    layout: &impl Layout,
    document: &'a Document,
    mut visit: impl FnMut(Found<'a, '_>) -> ControlFlow<()>,
) {
    let paths = steps_to_levels(layout);
    let mut walk = Walk {
        around: Vec::new(),
        has_several_paths: paths.len() > 1,
        is_code: document.is_code(),
        visit: &mut visit,
    };
    _ = document
        .values()
        .try_for_each(|value| walk.down(value, None, &paths, false, ""));
}

/// Applies `look` to each of the first `max` levels of `document`. A malformed level gives `None`.
pub fn first_records<T>(
    layout: &impl Layout,
    document: &Document,
    max: usize,
    mut look: impl FnMut(&Record) -> Option<T>,
) -> Vec<Option<T>> {
    let mut all = Vec::new();
    walk(layout, document, |found| {
        if let Found::Level(placed) = found {
            all.push(
                Record::new(layout, placed.node, placed.around)
                    .ok()
                    .and_then(|record| look(&record)),
            );
        }
        if all.len() < max && !document.is_interrupted() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    all
}

/// Fails if source code changes a value with levels in it, since its literal is then not what the game plays.
pub(super) fn check_unchanged(layout: &impl Layout, document: &Document) -> Result<(), Diagnostic> {
    let paths = steps_to_levels(layout);
    let members = document
        .values()
        .filter(|_| document.is_code())
        .flat_map(|root| root.children());
    let names: FxHashSet<_> = members
        .filter(|member| !advance(&paths, 0, member).is_empty())
        .map(|member| member.key())
        .collect();
    let changed = document
        .tree
        .changed_names
        .iter()
        .filter(|(name, _)| names.contains(&**name));
    match changed.min_by_key(|(_, span)| span.range().start) {
        Some((name, span)) => {
            let message = format!(
                "the code changes {} here, and only literals are read",
                quoted(name)
            );
            Err(codes::SYNTAX.says(message).at(*span))
        }
        None => Ok(()),
    }
}

/// Reads each level of `document` into `pack`.
pub(super) fn read(layout: &impl Layout, document: &Document, pack: &mut Pack) {
    pack.diagnostics.extend(
        document
            .headings()
            .map(|line| skipped_header(line, document.source)),
    );
    let mut other_keys = FxHashSet::default();
    let mut level_keys = FxHashSet::default();
    walk(layout, document, |found| {
        match found {
            Found::Other(key, value)
                if other_keys.len() < MAX_KEYS && other_keys.insert(key.clone()) =>
            {
                layout.keep(key, value, pack)
            }
            Found::Other(..) => {}
            Found::Level(Placed {
                node,
                parent,
                around,
                is_keyed,
            }) => {
                let mut level = Level::default();
                level.spans.level = Some(node.span());
                if let Err(error) = Record::new(layout, node, around)
                    .and_then(|record| record.read(layout, &mut level))
                {
                    level.reject(error);
                }
                if is_keyed {
                    name_after_key(&node, pack.levels.len() + 1, &mut level);
                    // A game sees only one of two members with the same key. A program may reuse a name.
                    let map = parent
                        .map(|map| map.span().range())
                        .filter(|map| !document.is_code() || map.start > 0);
                    if map.is_some() && !level_keys.insert((map, node.key())) {
                        level.reject(duplicate_key(&node.key()).at(node.key_span()));
                    }
                }
                pack.push(level);
            }
        }
        if pack.cutoff().is_none() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
}

/// Derives a level's title from its key. A name belongs to the level and moves with it, but a
/// number belongs to the position.
fn name_after_key(node: &Node, position: usize, level: &mut Level) {
    let key = node.key();
    if matches!(Step::to_key(&key), Step::Numbered(_)) {
        if level.title.is_none() && key != position.to_string() {
            level.title = Some(key.into());
        }
        return;
    }
    level.spans.level = Some(Span::new(node.entry()));
    if level.title.is_none() {
        level.title = Some(key.into());
        level.spans.title = node.key_span();
    } else if level.key("key").is_none() {
        level.extra.push(Extra::text("key", &key));
    }
}
