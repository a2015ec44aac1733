//! The literals that a file of JavaScript, TypeScript or Python assigns to names. Nothing is evaluated.

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Span, codes};
use rustc_hash::FxHashSet;

use crate::errors::{MAX_KEYS, too_many_keys};
use crate::literal::{Literals, code_token, is_type_assertion};
use crate::token::{self, skip_gap};
use crate::tree::{Tree, Value};
use crate::{Kind, Syntax};

/// The methods by which a program changes a list or a map in place.
const CHANGING_METHODS: [&str; 13] = [
    "append", "clear", "extend", "insert", "pop", "push", "remove", "reverse", "shift", "sort",
    "splice", "unshift", "update",
];
const DECLARING_WORDS: [&str; 8] = [
    "const",
    "let",
    "var",
    "static",
    "readonly",
    "public",
    "private",
    "protected",
];
/// A type, or a chain of members, is followed for at most this many tokens.
const MAX_TOKENS_AHEAD: usize = 400;

/// Whether the literal before `tail` is a whole value, and not the start of an expression.
fn ends_value(syntax: Syntax, tail: &str) -> bool {
    let next = skip_gap(syntax, tail);
    let is_on_new_line = tail[..tail.len() - next.len()].contains(['\r', '\n']);
    next.is_empty()
        || next.starts_with([';', ',', ')', '}'])
        || is_type_assertion(tail)
        || (is_on_new_line && !next.starts_with(['.', '+', '*', '?']))
}

/// Whether the name after `before` is declared outside any function. A number or a string in a
/// function is local, so it can't describe the levels.
fn is_global(before: &str) -> bool {
    let before = ["const ", "let ", "var ", "export "]
        .iter()
        .fold(before, |before, keyword| {
            before.strip_suffix(keyword).unwrap_or(before)
        });
    before.is_empty() || before.ends_with(['\r', '\n'])
}

/// The text after the `=` that `input` starts with, unless that begins `==` or `=>`.
fn after_equals(input: &str) -> Option<&str> {
    input
        .strip_prefix('=')
        .filter(|rest| !rest.starts_with(['=', '>']))
}

/// The text after the `=` that follows the type at the start of `input`.
fn after_type(mut input: &str, syntax: Syntax) -> Option<&str> {
    let mut depth = 0_usize;
    for _ in 0..MAX_TOKENS_AHEAD {
        let next = skip_gap(syntax, input);
        let is_new_line = input[..next.len().abs_diff(input.len())].contains(['\r', '\n']);
        let token = if next.starts_with("=>") {
            "=>"
        } else {
            code_token(next, ")", syntax)
        };
        match token {
            _ if depth == 0
                && is_new_line
                && (syntax == Syntax::Python || DECLARING_WORDS.contains(&token)) =>
            {
                return None;
            }
            "=" if depth == 0 => return after_equals(next),
            "," | ";" if depth == 0 => return None,
            "(" | "[" | "{" | "<" => depth += 1,
            ")" | "]" | "}" | ">" => depth = depth.checked_sub(1)?,
            _ => {}
        }
        input = &next[token.len()..];
    }
    None
}

/// Whether the name that `input` follows is changed there, as by `.push(…)`, `[0].tubes = …` or `+= …`.
fn is_changed_at(mut input: &str, syntax: Syntax) -> bool {
    let (mut depth, mut previous) = (0_usize, "");
    for _ in 0..MAX_TOKENS_AHEAD {
        input = skip_gap(syntax, input);
        let token = code_token(input, ")", syntax);
        let rest = &input[token.len()..];
        match token {
            "[" => depth += 1,
            "]" if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            "." => {}
            _ if previous == "." && rest.starts_with('(') => {
                return CHANGING_METHODS.contains(&token);
            }
            _ if previous == "." => {}
            "+" | "*" | "|" => return after_equals(rest).is_some(),
            _ => return !previous.is_empty() && after_equals(input).is_some(),
        }
        (input, previous) = (rest, token);
    }
    false
}

/// Marks as an error each name in a literal that the file assigns elsewhere. Such a name is a
/// variable, not a colour: its value may be `null`, for example.
fn reject_variables(file: &str, assigned: &FxHashSet<&str>, tree: &mut Tree) {
    for place in 0..tree.values.len() {
        let value = tree.values[place];
        let name = file[value.span.range()]
            .split('.')
            .next()
            .unwrap_or_default();
        if value.kind == Kind::Name && assigned.contains(name) {
            let message = format!(
                "{} gets its value elsewhere in the code, and only literals are read",
                quoted(name)
            );
            tree.values[place] = tree.with_error(value, codes::SYNTAX.says(message).at(value.span));
        }
    }
}

/// Parses `file` into a map of each literal that is assigned to a name, returned, or exported by default.
pub(crate) fn parse(file: &str, syntax: Syntax, tree: &mut Tree) -> Result<(), Diagnostic> {
    let mut assigned = FxHashSet::default();
    let mut changed = rustc_hash::FxHashMap::default();
    let mut rest = skip_gap(syntax, file);
    let mut previous = "";
    while !rest.is_empty() {
        tree.check_cancel()?;
        let name = code_token(rest, previous, syntax);
        let before = &file[..file.len() - rest.len()];
        let after = skip_gap(syntax, &rest[name.len()..]);
        let keyword = std::mem::replace(&mut previous, name);
        rest = after;
        if token::word(name).is_err() || keyword == "type" {
            continue;
        }
        let key = Span::of(name, file);
        let is_declared = DECLARING_WORDS.contains(&keyword) || is_global(before);
        let typed = || after_type(after.strip_prefix(':').filter(|_| is_declared)?, syntax);
        let is_returned = ["default", "return"].contains(&name);
        let Some(value) = after_equals(after)
            .or_else(typed)
            .or(is_returned.then_some(after))
        else {
            if keyword == "del" || keyword == "delete" || is_changed_at(after, syntax) {
                changed.entry(name).or_insert(key);
            }
            continue;
        };
        // `f(name=…)` and `game.name = …` don't assign a variable.
        let is_reassigned = is_declared && !is_returned && !assigned.insert(name);
        (rest, previous) = (skip_gap(syntax, value), "=");
        let literal = Literals { file, syntax, tree }.literal(rest, 0)?;
        let is_whole = literal
            .is_some_and(|(tail, value)| value.kind != Kind::Name && ends_value(syntax, tail));
        let is_container =
            literal.is_some_and(|(_, value)| matches!(value.kind, Kind::List | Kind::Map));
        if !is_whole && (is_container || (is_reassigned && !DECLARING_WORDS.contains(&keyword))) {
            changed.entry(name).or_insert(key);
        }
        if let Some((tail, value)) =
            literal.filter(|_| is_container || (is_whole && is_global(before)))
        {
            tree.push(Value {
                key_span: Some(key),
                ..value
            })?;
            (rest, previous) = (skip_gap(syntax, tail), ")");
        }
        if tree.pending.len() > MAX_KEYS {
            return Err(too_many_keys().at(key));
        }
    }
    reject_variables(file, &assigned, tree);
    tree.changed_names = changed
        .into_iter()
        .map(|(name, span)| (name.into(), span))
        .collect();
    let root = tree.close(Value::new(Kind::Map, syntax, 0..file.len()), 0);
    tree.push(root)
}
