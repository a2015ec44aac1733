//! The edits to the members of one level.

use puzzlepipe_api::{Change, Edit, EditError, Span};
use serde_json::Value;

use crate::{Node, Syntax, spelled};

/// The changes to one level.
pub struct Members {
    syntax: Syntax,
    pub(super) edits: Vec<Edit>,
    added: Vec<(String, String)>,
    pub(super) removed: Vec<Span>,
}

impl Members {
    pub(super) fn of(map: &Node) -> Self {
        Self {
            syntax: map.syntax(),
            edits: Vec::new(),
            added: Vec::new(),
            removed: Vec::new(),
        }
    }

    /// Records an edit, unless an earlier edit replaces the same text. A key that the user sets
    /// therefore takes precedence over the value that is derived from the puzzle.
    pub fn push(&mut self, edit: Edit) {
        if edit.span.range().is_empty()
            || self.edits.iter().all(|earlier| earlier.span != edit.span)
        {
            self.edits.push(edit);
        }
    }

    /// Puts `text` in place of the value `old`. If YAML has merged `old` in from another map, the level
    /// gets a member of its own instead.
    pub fn replace(&mut self, old: &Node, text: String) {
        if old.is_merged() {
            self.add(&old.key(), text);
        } else {
            self.push(old.replace(&text));
        }
    }

    /// Gives the member `old` a new value, or adds a member with `key` if there is no `old`.
    pub fn set(&mut self, old: Option<&Node>, key: &str, value: &Value) {
        match old {
            Some(old) => self.replace(old, old.spell(value)),
            None => self.add(key, spelled(value, self.syntax)),
        }
    }

    pub(super) fn add(&mut self, key: &str, text: String) {
        if self.added.iter().all(|(earlier, _)| earlier != key) {
            self.added.push((key.to_owned(), text));
        }
    }

    pub(super) fn set_keys(&mut self, existing: &[Node], change: &Change) {
        let find = |key: &str| existing.iter().find(|member| member.key() == key);
        for extra in &change.keys {
            self.set(
                find(&extra.key),
                &extra.key,
                &serde_json::from_str(extra.value.get()).unwrap_or_default(),
            );
        }
        self.removed.extend(
            change
                .removed_keys
                .iter()
                .filter_map(|key| find(key)?.key_span()),
        );
    }

    pub(super) fn finish(mut self, map: &Node) -> Result<Vec<Edit>, EditError> {
        if let Some((key, _)) = self.added.first() {
            let additions = map.add_members(&self.added);
            self.edits
                .extend(additions.ok_or_else(|| EditError::no_place(format!("the key `{key}`")))?);
        }
        if !self.removed.is_empty() {
            let removals = map.remove(|member| {
                self.removed
                    .contains(&member.key_span()?)
                    .then_some(usize::MAX)
            });
            self.edits
                .extend(removals.ok_or_else(|| EditError::no_place("a level without that key"))?);
        }
        Ok(self.edits)
    }
}
