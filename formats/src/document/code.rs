//! The literals that a file of JavaScript, TypeScript or Python gives a name. Nothing is evaluated.

use puzzlepipe_api::{Diagnostic, Span};

use super::literal::{Literals, is_type_assertion};
use super::node::Content;
use super::token::{self, skip_gap};
use super::{Kind, Node, Syntax};
use crate::plain::{MAX_KEYS, too_many_keys};

/// Whether a literal that `tail` follows is a whole value, and not a part of an expression.
fn ends_value(syntax: Syntax, tail: &str) -> bool {
    let next = skip_gap(syntax, tail);
    let is_on_new_line = tail[..tail.len() - next.len()].contains(['\r', '\n']);
    next.is_empty()
        || next.starts_with([';', ',', ')', '}'])
        || is_type_assertion(tail)
        || is_on_new_line && !next.starts_with(['.', '+', '*', '?'])
}

/// Whether the name at `offset` is declared outside any function. Only such a number or text can be
/// about the levels.
fn is_global(file: &str, offset: usize) -> bool {
    let before = ["const ", "let ", "var ", "export "]
        .iter()
        .fold(&file[..offset], |before, keyword| {
            before.strip_suffix(keyword).unwrap_or(before)
        });
    before.is_empty() || before.ends_with(['\r', '\n'])
}

/// A map of each literal that is assigned to a name, returned, or exported by default.
pub(super) fn assignments(file: &str, syntax: Syntax) -> Result<Node<'_>, Diagnostic> {
    let literals = Literals::new(file, syntax);
    let mut members = Vec::new();
    let mut rest = skip_gap(syntax, file);
    while let Some(first) = rest.chars().next() {
        let Ok((after, name)) = token::word(rest) else {
            let after = token::string(rest).map_or(&rest[first.len_utf8()..], |(after, _)| after);
            rest = skip_gap(syntax, after);
            continue;
        };
        let assigned = token::assignment(after).ok().map(|(value, _)| value);
        let value = assigned.or(["default", "return"].contains(&name).then_some(after));
        rest = skip_gap(syntax, value.unwrap_or(after));
        let Some((after, node)) = value.map(|_| literals.literal(rest)).transpose()?.flatten()
        else {
            continue;
        };
        let key = Span::of(name, file);
        let is_wanted =
            node.is_container() || node.kind != Kind::Name && is_global(file, key.range().start);
        if is_wanted && ends_value(syntax, after) {
            members.push(Node {
                key_span: Some(key),
                ..node
            });
        }
        if members.len() > MAX_KEYS {
            return Err(too_many_keys().at(key));
        }
        rest = skip_gap(syntax, after);
    }
    let mut root = Node::new(Kind::Map, syntax, file, 0..file.len());
    root.content = Content::Children(members.into());
    Ok(root)
}
