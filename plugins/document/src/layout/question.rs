//! The error `ambiguous`, for a file that several layouts can read.

use std::fmt::Write;

use itertools::Itertools;
use puzzlepipe_api::layout::{toml_lines, values_by_key};
use puzzlepipe_api::text::{PathText, printable, quoted};
use puzzlepipe_api::{AnyLayout, Meaning, OptionValue, Options, Pack, Puzzle, codes};
use serde_json::Value;

/// What one value of an open key means.
pub struct Answer {
    /// What the key decides, worded to follow "the file does not say", such as "how much a move
    /// takes".
    pub topic: &'static str,
    /// This value in words, such as "A move takes one ball".
    pub about: String,
    /// The reading option that selects this value.
    pub option: (&'static str, OptionValue),
}

impl Answer {
    fn flag(&self) -> String {
        match &self.option {
            (name, OptionValue::Text(text))
                if text.is_empty() || !text.chars().all(char::is_alphanumeric) =>
            {
                format!("--{name}='{}'", printable(text))
            }
            (name, OptionValue::Text(text)) => format!("--{name} {text}"),
            (name, OptionValue::Number(number)) => format!("--{name} {number}"),
            (name, _) => format!("--{name}"),
        }
    }
}

/// One thing that the user must decide.
struct Question {
    topic: &'static str,
    /// Each answer, its flag if it has one, and the first candidate that it selects.
    answers: Vec<(Meaning, Option<String>, usize)>,
}

type Explain = fn(&str, &Value) -> Option<Answer>;

fn option_value(value: &Value) -> Option<OptionValue> {
    match value {
        Value::Array(paths) => Some(paths.iter().filter_map(Value::as_str).join(" | ").into()),
        scalar => serde_json::from_value(scalar.clone()).ok(),
    }
}

/// One question for all keys that have no flag. Those keys are paths, which are chosen together.
fn question_of_paths(candidates: &[AnyLayout], keys: &[&str]) -> Question {
    let answer = |(place, candidate): (usize, &AnyLayout)| {
        let values = keys
            .iter()
            .filter_map(|key| Some((*key, option_value(candidate.table.get(*key)?)?)))
            .collect_vec();
        let words = |(key, _): &(&str, _)| {
            format!(
                "`{key}` is {}",
                quoted(candidate.table[*key].to_string().trim_matches('"'))
            )
        };
        let options: Options = values.iter().map(|(key, value)| (*key, value)).collect();
        (
            Meaning::new(values.iter().map(words).join(" and "), options),
            None,
            place,
        )
    };
    let answers = candidates
        .iter()
        .enumerate()
        .map(answer)
        .unique_by(|(meaning, ..)| meaning.about.clone());
    Question {
        topic: "which values are its puzzles",
        answers: answers.collect(),
    }
}

fn questions(candidates: &[AnyLayout], unconfirmed: &[&str], explain: Explain) -> Vec<Question> {
    let mut questions = Vec::new();
    let mut paths = unconfirmed.to_vec();
    for (key, values) in values_by_key(candidates.iter())
        .into_iter()
        .filter(|(_, values)| values.len() > 1)
    {
        let Some(answers) = values
            .iter()
            .map(|value| explain(key, value))
            .collect::<Option<Vec<Answer>>>()
        else {
            paths.extend((!paths.contains(&key)).then_some(key));
            continue;
        };
        let entry = |(answer, value): (&Answer, &Value)| {
            let first = candidates
                .iter()
                .position(|candidate| candidate.table.get(key).unwrap_or(&Value::Null) == value);
            let options = Options::new().with(answer.option.0, answer.option.1.clone());
            (
                Meaning::new(&*answer.about, options),
                Some(answer.flag()),
                first.unwrap_or(0),
            )
        };
        questions.push(Question {
            topic: answers[0].topic,
            answers: answers.iter().zip(values).map(entry).collect(),
        });
    }
    if !paths.is_empty() {
        questions.insert(0, question_of_paths(candidates, &paths));
    }
    questions
}

impl Question {
    /// Lists the answers, each with a drawing of the first level that they read differently.
    fn write(&mut self, puzzles_of: &dyn Fn(usize) -> Vec<Option<Puzzle>>, text: &mut String) {
        let puzzles = self
            .answers
            .iter()
            .map(|(.., candidate)| puzzles_of(*candidate))
            .collect_vec();
        let at = |level: usize| {
            puzzles
                .iter()
                .map(move |all| all.get(level).and_then(Option::as_ref))
        };
        let differs = |level: &usize| {
            at(*level).all(|puzzle| puzzle.is_some())
                && (puzzles.len() == 1
                    || !at(*level)
                        .flatten()
                        .map(|puzzle| puzzle.draw(None).to_string())
                        .all_equal())
        };
        let shown = (0..puzzles[0].len()).find(differs);
        for ((meaning, flag, _), puzzles) in self.answers.iter_mut().zip(&puzzles) {
            let flag = flag
                .as_ref()
                .map(|flag| format!("{flag}: "))
                .unwrap_or_default();
            _ = write!(text, "{flag}{}.", meaning.about);
            if let Some((level, puzzle)) =
                shown.and_then(|level| Some((level + 1, puzzles[level].as_ref()?)))
            {
                let drawing = meaning.drawing.insert(puzzle.draw(None).to_string());
                _ = write!(
                    text,
                    " Level {level} is then:\n{}",
                    drawing.lines().map(|line| format!("  {line}")).join("\n")
                );
            }
            text.push('\n');
        }
    }
}

fn layout_to_paste(pack: &Pack) -> String {
    let keys = values_by_key(pack.layout.candidates.iter());
    let mut text = "[format.mine]\n".to_owned();
    let reader = match pack.game {
        Some(game) if keys.iter().any(|(key, _)| *key == "levels") => ("game", game.name),
        _ => ("from", pack.origin.as_deref().unwrap_or_default()),
    };
    text += &toml_lines(reader.0, &[&reader.1.into()]);
    text += &toml_lines("files", &[&vec![pack.source.path().portable()].into()]);
    text.extend(keys.iter().map(|(key, values)| toml_lines(key, values)));
    text
}

/// Adds the error `ambiguous` to `pack`, asking the user to choose one of `candidates`. The error
/// asks about the keys in `unconfirmed` even if all candidates agree on them. `puzzles_of` reads
/// the first levels with the candidate at an index.
pub fn ask(
    pack: &mut Pack,
    candidates: Vec<AnyLayout>,
    unconfirmed: &[&str],
    explain: Explain,
    puzzles_of: &dyn Fn(usize) -> Vec<Option<Puzzle>>,
) {
    let mut questions = questions(&candidates, unconfirmed, explain);
    pack.layout.candidates = candidates;
    let flags = |question: &Question| {
        let flags = question
            .answers
            .iter()
            .map(|(_, flag, _)| Some(format!("`{}`", flag.as_ref()?)));
        Some(flags.collect::<Option<Vec<_>>>()?.join(" or "))
    };
    let advice = match questions.iter().map(flags).collect::<Option<Vec<_>>>() {
        Some(flags) => format!("pass {}", flags.join(", and ")),
        None => "say so in a layout".to_owned(),
    };
    let topics = questions
        .iter()
        .map(|question| question.topic)
        .join(", or ");
    let mut detail = String::new();
    questions
        .iter_mut()
        .for_each(|question| question.write(puzzles_of, &mut detail));
    detail += "To save the answers, put this into puzzlepipe.toml and remove the `#` before each right line:\n";
    detail += &layout_to_paste(pack);
    let meanings = questions
        .into_iter()
        .take(1)
        .flat_map(|question| question.answers)
        .map(|(meaning, ..)| meaning);
    let error = codes::AMBIGUOUS.says(format!("the file does not say {topics}; {advice}"));
    pack.reject(error.with_detail(detail).with_meanings(meanings));
}
