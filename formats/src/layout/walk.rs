//! Going through the levels of a document.

use std::ops::ControlFlow;

use super::path::advance;
use super::{Places, Step};
use crate::document::{Document, Kind, Node};
use crate::plain::MAX_KEYS;

/// No more of the values around a level are asked what they state.
const MAX_AROUND: usize = 200;

/// A level, where it stands.
pub(crate) struct Entry<'a, 'w> {
    pub node: Node<'a>,
    /// The list or the map that it is in.
    pub parent: Option<&'w Node<'a>>,
    /// The scalars in the maps around it, the outermost first.
    pub around: &'w [Node<'a>],
    /// Whether its key is what tells it from other levels.
    pub is_keyed: bool,
}

/// What a walk comes across.
pub(crate) enum Found<'a, 'w> {
    Level(Entry<'a, 'w>),
    /// A member of a map around the levels, with its key after those of the groups that it is in.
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
        parent: Option<&Node<'a>>,
        paths: &[&[Step]],
        is_one_of_several: bool,
        prefix: &str,
    ) -> ControlFlow<()> {
        // What can't be read may have been meant to hold levels.
        if paths.iter().any(|path| path.is_empty()) || node.kind == Kind::Unread {
            let is_keyed = is_one_of_several && node.key_span.is_some();
            return (self.visit)(Found::Level(Entry {
                node,
                parent,
                around: &self.around,
                is_keyed,
            }));
        }
        let outer = self.around.len();
        if node.kind == Kind::Map {
            let others = node
                .children()
                .take(MAX_KEYS)
                .filter(|member| advance(paths, 0, member).is_empty());
            for member in others {
                if member.is_scalar() && self.around.len() < MAX_AROUND {
                    self.around.push(member.clone());
                }
                if !self.is_code || parent.is_some() {
                    (self.visit)(Found::Other(format!("{prefix}{}", member.key()), member))?;
                }
            }
        }
        let has_several = self.has_several_paths && paths.len() > 1
            || paths.iter().any(|path| path[0].is_wildcard());
        for (place, child) in node.children().enumerate() {
            let left = advance(paths, place, &child);
            let prefix = match child.key_span {
                _ if left.iter().all(|path| path.is_empty()) || !has_several => prefix.to_owned(),
                Some(_) => format!("{prefix}{}.", child.key()),
                None => format!("{prefix}{}.", place + 1),
            };
            if !left.is_empty() {
                let is_one_of_several = has_several && left.len() < paths.len().max(2);
                self.down(child, Some(&node), &left, is_one_of_several, &prefix)?;
            }
        }
        self.around.truncate(outer);
        ControlFlow::Continue(())
    }
}

impl Places {
    /// Hands all that is in `document` to `visit`, until that says to stop.
    pub fn walk<'a>(
        &self,
        document: &Document<'a>,
        mut visit: impl FnMut(Found<'a, '_>) -> ControlFlow<()>,
    ) {
        let mut walk = Walk {
            around: Vec::new(),
            has_several_paths: self.levels.0.len() > 1,
            is_code: document.is_code(),
            visit: &mut visit,
        };
        let paths = self.levels.steps();
        _ = document
            .values()
            .try_for_each(|value| walk.down(value, None, &paths, false, ""));
    }

    /// The same for its first `max` levels alone.
    pub fn first_levels<'a, T>(
        &self,
        document: &Document<'a>,
        max: usize,
        mut read: impl FnMut(Entry<'a, '_>) -> T,
    ) -> Vec<T> {
        let mut levels = Vec::new();
        self.walk(document, |found| {
            if let Found::Level(entry) = found {
                levels.push(read(entry));
            }
            if levels.len() < max {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        levels
    }
}
