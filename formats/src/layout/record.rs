//! The members of a level, and what they are to the model.

use std::ops::ControlFlow;

use puzzlepipe_api::{Diagnostic, Extra, Field, Level, Pack, Span};

use super::path::advance;
use super::{Entry, Found, Paths, Places, Step};
use crate::document::{Document, Kind, Node};
use crate::plain::{MAX_KEYS, duplicate_key, skipped_header};

/// The keys that may hold a title, the likeliest first. The last is Unity's.
const TITLE_KEYS: [&str; 3] = ["title", "name", "m_Name"];

pub(crate) struct Record<'a> {
    pub node: Node<'a>,
    pub title: Option<Node<'a>>,
    pub par: Option<Node<'a>>,
    pub solution: Option<Node<'a>>,
    /// All members but those and the puzzle. Those beside a puzzle that stands deeper count too.
    pub others: Vec<Node<'a>>,
}

fn beside_puzzle<'a>(
    map: &Node<'a>,
    puzzle: &[&[Step]],
    others: &mut Vec<Node<'a>>,
) -> Result<(), Diagnostic> {
    for member in map.members("a level")? {
        let left = advance(puzzle, 0, &member);
        let leads_on = |path: &&[Step]| matches!(path, [Step::Key(_) | Step::Numbered(_), ..]);
        let is_one_of_several = puzzle
            .iter()
            .any(|path| path.first().is_some_and(Step::is_wildcard));
        if left.is_empty() {
            others.push(member);
        } else if member.kind == Kind::Map && left.iter().all(leads_on) && !is_one_of_several {
            beside_puzzle(&member, &left, others)?;
        }
    }
    Ok(())
}

/// Takes the member that `paths` lead to, or else the one under the first of `keys`.
fn take<'a>(
    level: &Node<'a>,
    paths: Option<&Paths>,
    keys: &[&str],
    others: &mut Vec<Node<'a>>,
) -> Result<Option<Node<'a>>, Diagnostic> {
    let by_key = |key: &&str| others.iter().find(|member| member.has_key(key)).cloned();
    let Some(found) =
        paths.map_or_else(|| keys.iter().find_map(by_key), |paths| paths.first(level))
    else {
        return Ok(None);
    };
    others.retain(|member| member.key_span != found.key_span);
    match others
        .iter()
        .find(|member| paths.is_none() && member.has_key(&found.key()))
    {
        Some(twin) => Err(duplicate_key(&twin.key()).at(twin.span)),
        None => Ok(Some(found)),
    }
}

impl Places {
    /// `takes_name` if a member `name` may be the title.
    pub fn record<'a>(&self, node: &Node<'a>, takes_name: bool) -> Result<Record<'a>, Diagnostic> {
        node.check()?;
        let mut others = Vec::new();
        if node.kind == Kind::Map {
            beside_puzzle(node, &self.puzzle.steps(), &mut others)?;
        }
        let is_text = |key: &&str| {
            others
                .iter()
                .all(|member| !member.has_key(key) || member.is_scalar())
        };
        let other_names = TITLE_KEYS[1..]
            .iter()
            .copied()
            .filter(|key| takes_name && is_text(key));
        let title_keys: Vec<&str> = TITLE_KEYS[..1].iter().copied().chain(other_names).collect();
        Ok(Record {
            title: take(node, self.title.as_ref(), &title_keys, &mut others)?,
            par: take(node, self.par.as_ref(), &["par"], &mut others)?,
            solution: take(node, self.solution.as_ref(), &["solution"], &mut others)?,
            node: node.clone(),
            others,
        })
    }

    /// Reads each level of `document` into `pack` with `read`, and gives `keep` what stands around them.
    pub fn read<'a>(
        &self,
        document: &Document<'a>,
        pack: &mut Pack,
        mut read: impl FnMut(&Entry<'a, '_>, &mut Level) -> Result<(), Diagnostic>,
        keep: impl Fn(String, Node<'a>, &mut Pack),
    ) {
        let source = pack.source.clone();
        pack.diagnostics.extend(
            document
                .headings
                .iter()
                .map(|line| skipped_header(line, &source)),
        );
        let mut keys = rustc_hash::FxHashSet::default();
        self.walk(document, |found| {
            match found {
                Found::Other(key, value) if keys.len() < MAX_KEYS && keys.insert(key.clone()) => {
                    keep(key, value, pack)
                }
                Found::Other(..) => {}
                Found::Level(entry) => {
                    let mut level = Level::default();
                    level.spans.level = Some(entry.node.span);
                    if let Err(error) = read(&entry, &mut level) {
                        level.reject(error);
                    }
                    if entry.is_keyed {
                        name_after_key(&entry.node, pack.levels.len() + 1, &mut level);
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
}

/// A name belongs to its level, and moves with it. A number belongs to the place.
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
        level.spans.title = node.key_span;
    } else if level.key("key").is_none() {
        level.extra.push(Extra::text("key", &key));
    }
}

impl<'a> Record<'a> {
    pub fn field(&self, field: Field) -> Option<&Node<'a>> {
        match field {
            Field::Title => self.title.as_ref(),
            Field::Par => self.par.as_ref(),
            Field::Solution => self.solution.as_ref(),
            _ => None,
        }
    }

    /// Gives `level` its title, its par, and those of its other keys that are `is_kept`.
    pub fn fill(
        &self,
        level: &mut Level,
        is_kept: impl Fn(&Node) -> bool,
    ) -> Result<(), Diagnostic> {
        let mut keys = rustc_hash::FxHashSet::default();
        let kept = self
            .others
            .iter()
            .filter(|member| is_kept(member) && keys.insert(member.key()));
        level.extra = kept.map(|member| member.to_extra(member.key())).collect();
        if let Some(title) = &self.title {
            level.spans.title = Some(title.inner_span());
            level.title = title.string("a title")?.filter(|title| !title.is_empty());
        }
        if let Some(par) = &self.par {
            level.spans.par = Some(par.inner_span());
            level.par = par.number("par")?;
        }
        Ok(())
    }

    /// Keeps a solution that can't be read as one, and says that it is not checked.
    pub fn keep_other_solution(&self, example: &str, level: &mut Level) {
        if let Some(solution) = &self.solution {
            let message = format!(
                "the solution is not moves such as `{example}`, so it is kept as `other_solution` and not checked"
            );
            level.diagnostics.push(
                puzzlepipe_api::codes::ASSUMED
                    .says(message)
                    .at(solution.span),
            );
            level.extra.push(solution.to_extra("other_solution"));
        }
    }
}
