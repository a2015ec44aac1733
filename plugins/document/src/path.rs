//! A subset of JSONPath, extended with `#` for the number in a key such as `level12`.
//!
//! ```text
//! paths = path { "|" path }
//! path  = "$" { ".." name | "." name | "[" ( "*" | digits | string ) "]" }
//! name  = "*" | key | [ key ] "#"
//! ```

use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{escaped_transform, is_not, tag, take_while, take_while1};
use nom::character::complete::{anychar, char, digit1, space0};
use nom::combinator::{opt, peek};
use nom::multi::{many_m_n, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use puzzlepipe_api::text::quoted;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::token::Parsed;
use crate::{Kind, Node};

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// The member with this key, in any letter case.
    Key(String),
    /// Every member whose key is this text and a number.
    Numbered(String),
    /// The element at this index, counted from 0.
    Index(usize),
    /// Every element or member.
    Any,
    /// Any number of steps, before the next one.
    Below,
}

fn is_in_key(c: char) -> bool {
    c.is_alphanumeric() || "_-".contains(c)
}

impl Step {
    /// The step to a member with this key, and to its numbered siblings.
    pub fn to_key(key: &str) -> Self {
        let stem = key.trim_end_matches(|c: char| c.is_ascii_digit());
        if stem.len() < key.len() {
            Self::Numbered(stem.to_owned())
        } else {
            Self::Key(key.to_owned())
        }
    }

    /// Whether the step can match several nodes.
    pub fn is_wildcard(&self) -> bool {
        matches!(self, Self::Numbered(_) | Self::Any | Self::Below)
    }

    fn leads_to(&self, place: usize, child: &Node) -> bool {
        match self {
            Self::Key(key) => child.has_key(key.trim()),
            Self::Numbered(stem) => {
                matches!(Self::to_key(&child.key()), Self::Numbered(own) if own.eq_ignore_ascii_case(stem))
            }
            Self::Index(index) => child.key_span().is_none() && place == *index,
            Self::Any | Self::Below => true,
        }
    }
}

/// The rest of each path after a step to `child`.
pub(crate) fn advance<'p>(paths: &[&'p [Step]], place: usize, child: &Node) -> Vec<&'p [Step]> {
    let mut left = Vec::new();
    for &path in paths {
        let (stays, steps) = match path {
            [Step::Below, steps @ ..] => (Some(path), steps),
            _ => (None, path),
        };
        let goes_on = steps
            .split_first()
            .filter(|(step, _)| step.leads_to(place, child));
        for rest in stays.into_iter().chain(goes_on.map(|(_, rest)| rest)) {
            if !left.contains(&rest) {
                left.push(rest);
            }
        }
    }
    left
}

/// Calls `visit` for each match of `paths`, until `visit` breaks.
fn visit_matches<'a>(
    paths: &[&[Step]],
    node: &Node<'a>,
    visit: &mut impl FnMut(Node<'a>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    match paths {
        _ if paths.iter().any(|path| path.is_empty()) => visit(*node),
        // One plain path is the usual case, and needs no list of the paths that are left.
        [[step, rest @ ..]] if *step != Step::Below => {
            if node.kind() == Kind::List && matches!(step, Step::Key(_)) {
                return ControlFlow::Continue(());
            }
            let mut children = node.children().enumerate();
            children.try_for_each(|(place, child)| match step.leads_to(place, &child) {
                true => visit_matches(&[rest], &child, visit),
                false => ControlFlow::Continue(()),
            })
        }
        [] => ControlFlow::Continue(()),
        _ => node.children().enumerate().try_for_each(|(place, child)| {
            visit_matches(&advance(paths, place, &child), &child, visit)
        }),
    }
}

fn select<'a>(paths: &[&[Step]], node: &Node<'a>, max: usize) -> Vec<Node<'a>> {
    let mut found = Vec::with_capacity(max.min(16));
    _ = visit_matches(paths, node, &mut |node| {
        found.push(node);
        if found.len() < max {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    found
}

fn first<'a>(paths: &[&[Step]], node: &Node<'a>) -> Option<Node<'a>> {
    let mut found = None;
    _ = visit_matches(paths, node, &mut |node| {
        found = Some(node);
        ControlFlow::Break(())
    });
    found
}

/// A path such as `$.levels[*].tubes`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(pub Vec<Step>);

impl Path {
    /// The path to the member with this key.
    pub fn key(key: impl Into<String>) -> Self {
        Self(vec![Step::Key(key.into())])
    }

    /// This path, followed by `steps`.
    pub fn then(&self, steps: &[Step]) -> Self {
        Self([&self.0, steps].concat())
    }

    /// The first `max` matches from `node`.
    pub fn select<'a>(&self, node: &Node<'a>, max: usize) -> Vec<Node<'a>> {
        select(&[&self.0], node, max)
    }

    /// The first match from `node`.
    pub fn first<'a>(&self, node: &Node<'a>) -> Option<Node<'a>> {
        first(&[&self.0], node)
    }

    /// Splits the path after its last wildcard. Returns `None` if it has no wildcard.
    pub fn split_after_wildcard(&self) -> Option<(Self, Self)> {
        let (head, tail) = self
            .0
            .split_at(self.0.iter().rposition(Step::is_wildcard)? + 1);
        Some((Self(head.to_vec()), Self(tail.to_vec())))
    }

    /// The keys that lead from `outer` to `inner`.
    pub fn between(outer: &Node, inner: &Node) -> Option<Self> {
        if outer.span() == inner.span() && outer.key_span() == inner.key_span() {
            return Some(Self::default());
        }
        let mut members = outer
            .children()
            .filter(|member| member.key_span().is_some());
        members.find_map(|member| {
            Some(Self(vec![Step::Key(member.key().into())]).then(&Self::between(&member, inner)?.0))
        })
    }
}

/// Several paths. Their matches come in the order of the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Written")]
pub struct Paths(pub Vec<Path>);

/// Paths as they are written in a config.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a path such as `$.levels[*]`, or a list of paths"
)]
enum Written {
    One(String),
    Several(Vec<String>),
}

impl TryFrom<Written> for Paths {
    type Error = PathError;

    fn try_from(written: Written) -> Result<Self, PathError> {
        match written {
            Written::One(text) => text.parse(),
            Written::Several(texts) => texts.join(" | ").parse(),
        }
    }
}

impl Serialize for Paths {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [only] => serializer.collect_str(only),
            several => serializer.collect_seq(several.iter().map(Path::to_string)),
        }
    }
}

impl JsonSchema for Paths {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Paths".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "array"], "items": {"type": "string"}})
    }
}

impl From<Path> for Paths {
    fn from(path: Path) -> Self {
        Self(vec![path])
    }
}

impl Paths {
    pub(crate) fn steps(&self) -> Vec<&[Step]> {
        self.0.iter().map(|path| &path.0[..]).collect()
    }

    /// The first `max` matches from `node`.
    pub fn select<'a>(&self, node: &Node<'a>, max: usize) -> Vec<Node<'a>> {
        select(&self.steps(), node, max)
    }

    /// The first match from `node`.
    pub fn first<'a>(&self, node: &Node<'a>) -> Option<Node<'a>> {
        match &self.0[..] {
            [only] => only.first(node),
            _ => first(&self.steps(), node),
        }
    }
}

fn key_in_quotes(input: &str) -> Parsed<'_, String> {
    let quoted = |quote, stops| {
        delimited(
            char(quote),
            opt(escaped_transform(is_not(stops), '\\', anychar)),
            char(quote),
        )
    };
    alt((quoted('\'', "\\'"), quoted('"', "\\\"")))
        .map(Option::unwrap_or_default)
        .parse(input)
}

fn name(input: &str) -> Parsed<'_, Step> {
    alt((
        char('*').map(|_| Step::Any),
        terminated(take_while(is_in_key), char('#'))
            .map(|stem: &str| Step::Numbered(stem.to_owned())),
        take_while1(is_in_key).map(|key: &str| Step::Key(key.to_owned())),
    ))
    .parse(input)
}

fn step(input: &str) -> Parsed<'_, Step> {
    let selector = alt((
        char('*').map(|_| Step::Any),
        digit1.map_res(str::parse).map(Step::Index),
        terminated(key_in_quotes, char('#')).map(Step::Numbered),
        key_in_quotes.map(Step::Key),
    ));
    alt((
        terminated(char('.'), peek((char('.'), name))).map(|_| Step::Below),
        preceded(char('.'), name),
        delimited((char('['), space0), selector, (space0, char(']'))),
    ))
    .parse(input)
}

/// The error for a text that is not a path.
#[derive(Debug, thiserror::Error)]
#[error(
    "{} is not a path such as `$.levels[*].tubes[*]`: it goes wrong at {}. Filters and slices are not supported",
    quoted(whole),
    quoted(rest)
)]
pub struct PathError {
    whole: String,
    rest: String,
}

impl FromStr for Paths {
    type Err = PathError;

    fn from_str(text: &str) -> Result<Self, PathError> {
        // No document is nested deeper than these steps can go.
        let steps = many_m_n(0, 2 * crate::errors::MAX_DEPTH, step);
        let path = delimited((space0, char('$')), steps, space0).map(Path);
        match separated_list1(tag("|"), path).parse(text) {
            Ok(("", paths)) => Ok(Self(paths)),
            partly => Err(PathError {
                whole: text.to_owned(),
                rest: partly.map_or(text, |(rest, _)| rest).to_owned(),
            }),
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_quotes = |key: &str| format!("'{}'", key.replace('\\', "\\\\").replace('\'', "\\'"));
        f.write_str("$")?;
        self.0.iter().try_for_each(|step| match step {
            Step::Key(key) if !key.is_empty() && key.chars().all(is_in_key) => write!(f, ".{key}"),
            Step::Key(key) => write!(f, "[{}]", in_quotes(key)),
            Step::Numbered(stem) if stem.chars().all(is_in_key) => write!(f, ".{stem}#"),
            Step::Numbered(stem) => write!(f, "[{}#]", in_quotes(stem)),
            Step::Index(index) => write!(f, "[{index}]"),
            Step::Any => f.write_str("[*]"),
            Step::Below => f.write_str("."),
        })
    }
}

impl fmt::Display for Paths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &self
                .0
                .iter()
                .map(Path::to_string)
                .collect::<Vec<_>>()
                .join(" | "),
        )
    }
}

#[cfg(test)]
mod tests {
    use puzzlepipe_api::Source;

    use super::*;
    use crate::Document;

    #[test]
    fn a_path_is_printed_as_it_is_read() {
        for text in [
            "$",
            "$.a[*].b[2]",
            "$.level# | $['it\\'s']",
            "$['Level '#]..x",
            "$.#",
        ] {
            assert_eq!(text.parse::<Paths>().unwrap().to_string(), text);
        }
        let error = "$.a[?(@.b)]".parse::<Paths>().unwrap_err().to_string();
        assert!(error.contains("goes wrong at `[?(@.b)]`"), "{error}");
    }

    #[test]
    fn matches_come_in_the_order_of_the_file() {
        let source = Source::new(
            "",
            r#"{"B": [1, 2], "t1": 3, "t": 4, "a": {"x": 5}, "t10": {"x": 6}}"#,
        );
        let document = Document::parse(&source).unwrap();
        let root = document.values().next().unwrap();
        let matches = |text: &str| {
            text.parse::<Paths>()
                .unwrap()
                .select(&root, 9)
                .iter()
                .map(Node::raw)
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(
            ["$.a.* | $.b[1]", "$.t#", "$..x"].map(matches),
            ["2 5", r#"3 {"x": 6}"#, "5 6"]
        );
    }
}
