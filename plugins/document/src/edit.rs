//! Text edits that write values in the style that the document already uses.

use std::ops::Range;

use puzzlepipe_api::Edit;
use puzzlepipe_api::text::{line_end, line_start, next_line};

use super::spelling::is_yaml;
use crate::token::skip_gap;
use crate::tree::Sharing;
use crate::{Kind, Node, Syntax};

impl<'a> Node<'a> {
    /// The edit that replaces this node's value with `text`.
    pub fn replace(&self, text: &str) -> Edit {
        let bytes = self.span().range();
        match self.key_span() {
            Some(key) if text.starts_with(['\r', '\n']) => {
                Edit::replace(key.range().end..bytes.end, format!(":{text}"))
            }
            // The dashes of a block list may be indented no further than its key, so the new value
            // goes on the key's line.
            Some(key)
                if self.syntax() == Syntax::YamlBlock && self.value.sharing == Sharing::Own =>
            {
                Edit::replace(key.range().end..bytes.end, format!(": {text}"))
            }
            _ if bytes.is_empty() && !self.file()[..bytes.start].ends_with(' ') => {
                Edit::replace(bytes, format!(" {text}"))
            }
            _ => Edit::replace(bytes, text),
        }
    }

    /// The edit that changes this member's key.
    pub fn rename(&self, key: &str) -> Option<Edit> {
        Some(Edit::replace(self.key_span()?.range(), self.spell_key(key)))
    }

    /// This node's text, including its key if it has one, with `edits` applied.
    pub fn entry_with(&self, edits: Vec<Edit>) -> Option<String> {
        Edit::apply(edits, self.file(), self.entry())
    }

    /// This node's children, except those that YAML has merged in from another map.
    fn own_children(&self) -> impl Iterator<Item = Self> + use<'a> {
        self.children().filter(|child| !child.is_merged())
    }

    /// The separator between this node's children, copied from the text before the child at `last`.
    fn separator(&self, before_last: Option<Range<usize>>, last: &Range<usize>) -> String {
        let ending = self.document.tree.line_ending;
        let indent_of = |offset: usize| {
            let before = &self.file()[..offset];
            let indent = &before[before.trim_end_matches([' ', '\t']).len()..];
            before[..offset - indent.len()]
                .ends_with(['\r', '\n'])
                .then_some(indent)
        };
        let start = self.span().range().start;
        match self.syntax() {
            Syntax::Packed => String::new(),
            Syntax::YamlBlock => {
                let indent = " ".repeat(start - line_start(self.file(), start));
                format!(
                    "{ending}{indent}{}",
                    if self.kind() == Kind::List { "- " } else { "" }
                )
            }
            _ => match (
                indent_of(last.start),
                before_last.and_then(|before| self.file().get(before.end..last.start)),
            ) {
                (Some(indent), _) => format!(",{ending}{indent}"),
                (None, Some(gap)) if gap.trim() == "," => gap.to_owned(),
                _ => ", ".to_owned(),
            },
        }
    }

    /// The bytes of this node's last child, and the separator between its children.
    fn last_and_separator(&self) -> Option<(Range<usize>, String)> {
        let (before_last, last) = self
            .own_children()
            .fold((None, None), |(_, last), child| (last, Some(child.entry())));
        let last = last?;
        let separator = self.separator(before_last, &last);
        Some((last, separator))
    }

    /// The list or the map, at or below this node, that has `inner` as a child.
    pub fn parent_of(&self, inner: &Self) -> Option<Self> {
        let wanted = inner.entry();
        let child = self
            .children()
            .find(|child| child.entry().start <= wanted.start && wanted.end <= child.entry().end)?;
        if child.entry() == wanted
            && child.kind() == inner.kind()
            && child.key_span() == inner.key_span()
        {
            Some(*self)
        } else {
            child.parent_of(inner)
        }
    }

    /// The separator between `child` and its siblings.
    pub fn separator_before(&self, child: &Self) -> String {
        let before = self
            .own_children()
            .map(|child| child.entry())
            .take_while(|entry| entry.start < child.entry().start)
            .last();
        self.separator(before, &child.entry())
    }

    /// This node's text with `entries` as its children. Returns `None` if the node has no child to
    /// take the style from.
    pub fn relisted(&self, entries: &[String]) -> Option<String> {
        let (last, separator) = self.last_and_separator()?;
        let first = self.own_children().next()?.entry();
        Edit::apply(
            vec![Edit::replace(
                first.start..last.end,
                entries.join(&separator),
            )],
            self.file(),
            self.span().range(),
        )
    }

    /// The edits that add `entries` after this node's last child. A comment on that child's line
    /// stays on that line.
    pub fn append(&self, entries: &[String]) -> Option<Vec<Edit>> {
        let (last, separator) = self.last_and_separator()?;
        let added = |separator: &str| {
            entries
                .iter()
                .flat_map(|entry| [separator, entry])
                .collect::<String>()
        };
        if !separator.contains(['\r', '\n']) {
            return Some(vec![Edit::insert(last.end, added(&separator))]);
        }
        let end = line_end(self.file(), last.end);
        let rest = self.file()[last.end..end].trim_start();
        let comment = rest.strip_prefix(',').unwrap_or(rest).trim_start();
        if !comment.starts_with('#') && !comment.starts_with("//") {
            return Some(vec![Edit::insert(last.end, added(&separator))]);
        }
        let lines = added(&separator);
        Some(match lines.strip_prefix(',') {
            Some(lines) if rest.starts_with(',') => vec![Edit::insert(end, format!("{lines},"))],
            Some(lines) => vec![Edit::insert(last.end, ","), Edit::insert(end, lines)],
            None => vec![Edit::insert(end, lines)],
        })
    }

    /// The edits that add members to this map. Each member is a key and the text of a value.
    pub fn add_members(&self, members: &[(String, String)]) -> Option<Vec<Edit>> {
        let last = self
            .own_children()
            .last()
            .filter(|_| self.kind() == Kind::Map)?;
        let colon = self
            .file()
            .get(last.key_span()?.range().end..last.span().range().start);
        let colon = colon
            .filter(|colon| colon.trim_matches(' ') == ":" && !is_yaml(self.syntax()))
            .unwrap_or(": ");
        let entry = |(key, value): &(String, String)| {
            let colon = if value.starts_with(['\r', '\n']) {
                ":"
            } else {
                colon
            };
            format!("{}{colon}{value}", last.spell_key(key))
        };
        self.append(&members.iter().map(entry).collect::<Vec<_>>())
    }

    /// The whole lines of a child, if no sibling shares them.
    fn lines_of(
        &self,
        child: &Range<usize>,
        previous_end: usize,
        next_start: usize,
    ) -> Option<Range<usize>> {
        let room = &self.file()[previous_end..child.start];
        let start = previous_end + room.rfind(['\r', '\n'])? + 1;
        let rest = self.file()[child.end..next_start]
            .split_once(['\r', '\n'])?
            .0
            .trim_start();
        let is_alone = matches!(self.file()[start..child.start].trim(), "" | "-")
            && skip_gap(Syntax::Json, rest.strip_prefix(',').unwrap_or(rest)).is_empty();
        is_alone.then(|| start..next_line(self.file(), child.end))
    }

    /// The edits that remove some of this node's children. For each child to remove, `removed`
    /// returns the offset at which the comments above it start.
    pub fn remove(&self, removed: impl Fn(&Self) -> Option<usize>) -> Option<Vec<Edit>> {
        let children: Vec<_> = self
            .own_children()
            .map(|child| (child.entry(), removed(&child)))
            .collect();
        let last_kept = children.iter().rposition(|(_, removed)| removed.is_none());
        let is_in_order = children
            .windows(2)
            .all(|pair| pair[0].0.end <= pair[1].0.start);
        let lines = |(at, (child, above)): (usize, &(Range<usize>, Option<usize>))| {
            let previous_end = at
                .checked_sub(1)
                .map_or(0, |previous| children[previous].0.end);
            let next_start = children
                .get(at + 1)
                .map_or(self.file().len(), |next| next.0.start);
            let above = (*above)?;
            Some(
                self.lines_of(child, previous_end, next_start)
                    .map(|lines| Edit::replace(lines.start.min(above)..lines.end, "")),
            )
        };
        let (last, is_last_removed) = children
            .last()
            .filter(|_| is_in_order)
            .map(|(last, removed)| (last, removed.is_some()))?;
        let comma_after = |child: &Range<usize>| {
            let tail = skip_gap(Syntax::Json, &self.file()[child.end..]);
            tail.starts_with(',')
                .then(|| self.file().len() - tail.len())
        };
        if let Some(mut edits) = children
            .iter()
            .enumerate()
            .filter_map(lines)
            .collect::<Option<Vec<Edit>>>()
        {
            let is_comma_spare = is_last_removed && comma_after(last).is_none();
            let spare_comma = last_kept
                .filter(|_| is_comma_spare)
                .and_then(|kept| comma_after(&children[kept].0));
            edits.extend(spare_comma.map(|at| Edit::replace(at..at + 1, "")));
            return Some(edits);
        }
        let Some(last_kept) = last_kept else {
            let end = comma_after(last).map_or(last.end, |at| at + 1);
            return Some(vec![Edit::replace(children[0].0.start..end, "")]);
        };
        let before_kept = children[..=last_kept]
            .windows(2)
            .filter(|pair| pair[0].1.is_some());
        let before_kept =
            before_kept.map(|pair| Edit::replace(pair[0].0.start..pair[1].0.start, ""));
        Some(
            before_kept
                .chain([Edit::replace(children[last_kept].0.end..last.end, "")])
                .collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use puzzlepipe_api::Source;

    use super::*;
    use crate::Document;

    fn edited(name: &str, text: &str, edits: impl Fn(&Node) -> Option<Vec<Edit>>) -> String {
        let source = Source::new(name, text);
        let document = Document::parse(&source).unwrap();
        let root = document.values().next().unwrap();
        Edit::apply(edits(&root).unwrap(), text, 0..text.len()).unwrap()
    }

    #[test]
    fn a_new_member_is_written_as_the_last_one_is() {
        let added = |name, text| {
            edited(name, text, |map| {
                map.add_members(&[("b".to_owned(), "2".to_owned())])
            })
        };
        assert_eq!(added("a", r#"{"z":0,"a":1}"#), r#"{"z":0,"a":1,"b":2}"#);
        assert_eq!(
            added("a", "{\r\n\ta: 1 // one\r\n}"),
            "{\r\n\ta: 1, // one\r\n\tb: 2\r\n}"
        );
        assert_eq!(
            added("a.yml", "a:\n- 'x' # one\n"),
            "a:\n- 'x' # one\nb: 2\n"
        );
    }

    #[test]
    fn a_block_scalar_keeps_its_lines_and_can_be_replaced() {
        let text = "a: |+\n  x\n\n# end\n";
        let added = edited("a.yml", text, |map| {
            map.add_members(&[("b".to_owned(), "2".to_owned())])
        });
        assert_eq!(
            crate::document::tests::read("a.yml", &added),
            r#"{"a":"x\n\n","b":2}"#
        );
        let replaced = edited("a.yml", text, |map| {
            map.children()
                .map(|old| Some(old.replace(&old.spell_text("2020-01-02"))))
                .collect()
        });
        assert_eq!(replaced, "a: \"2020-01-02\"\n# end\n");
    }

    #[test]
    fn a_removed_child_leaves_no_comma_or_line_behind() {
        let without_two = |name, text| {
            edited(name, text, |list| {
                list.remove(|child| (child.raw() == "2").then_some(usize::MAX))
            })
        };
        assert_eq!(without_two("a", "[2, 1, 2, 2]"), "[1]");
        assert_eq!(
            without_two("a", "[\n 1, // one\n 2 // two\n]"),
            "[\n 1 // one\n]"
        );
        assert_eq!(without_two("a.yml", "- 2\n- 1\n- 2\n"), "- 1\n");
    }

    #[test]
    fn a_text_stays_text_in_every_syntax() {
        for (name, text) in [("a.json", "['x']"), ("a.yml", "- x"), ("a.yml", "- 'x'")] {
            let title = "it's: \"#1\"\n\\";
            let changed = edited(name, text, |list| {
                list.children()
                    .map(|old| Some(old.replace(&old.spell_text(title))))
                    .collect()
            });
            assert_eq!(
                crate::document::tests::read(name, &changed),
                serde_json::json!([title]).to_string()
            );
        }
    }
}
