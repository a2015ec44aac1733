//! JSON, YAML, Unity's assets and the literals in source code, as one kind of tree with a span on
//! every node.

mod code;
pub(crate) mod edit;
mod json;
mod literal;
mod node;
mod token;
mod yaml;

use puzzlepipe_api::{Diagnostic, Source};

pub(crate) use self::json::first_value;
pub(crate) use self::node::{Kind, Node, Syntax};

/// Lists and maps may be nested this deep.
const MAX_DEPTH: usize = 64;

fn too_deep() -> Diagnostic {
    puzzlepipe_api::codes::LIMIT_EXCEEDED.says(format!(
        "lists and objects are nested deeper than the limit of {MAX_DEPTH}"
    ))
}

/// The values of a file. Most files have one, and JSON Lines has one a line.
pub(crate) struct Document<'a> {
    pub syntax: Syntax,
    /// The lines of prose above the first value.
    pub headings: Vec<&'a str>,
    first: Vec<Node<'a>>,
    /// The JSON after those. It is read only on demand, since it may hold millions of values.
    rest: json::Values<'a>,
}

impl Syntax {
    /// That of a file, by its extension or else by its first line.
    pub fn of(source: &Source) -> Self {
        match &*source.extension() {
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Self::JavaScript,
            "py" => Self::Python,
            "yaml" | "yml" | "asset" => Self::Yaml,
            _ if source.text().trim_start().starts_with("%YAML") => Self::Yaml,
            _ => Self::Json,
        }
    }
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a Source) -> Result<Self, Diagnostic> {
        let syntax = Syntax::of(source);
        let first = match syntax {
            Syntax::Json => return Self::json(source),
            Syntax::JavaScript | Syntax::Python => vec![code::assignments(source.text(), syntax)?],
            _ => yaml::documents(source.text())?,
        };
        Ok(Self {
            syntax,
            headings: Vec::new(),
            first,
            rest: json::Values::default(),
        })
    }

    /// The document that a file is, if it is a whole one.
    pub fn sniffed(source: &'a Source) -> Option<Self> {
        let may_be_one = Syntax::of(source) != Syntax::Json || first_value(source).is_some();
        may_be_one.then(|| Self::parse(source).ok())?
    }

    /// Reads JSON, whatever the file is called.
    pub fn json(source: &'a Source) -> Result<Self, Diagnostic> {
        let (text, headings) = first_value(source).unwrap_or((source.text(), Vec::new()));
        let mut rest = json::Values::new(source.text(), text);
        let first = vec![rest.first()?];
        Ok(Self {
            syntax: Syntax::Json,
            headings,
            first,
            rest,
        })
    }

    /// Each value. A line of JSON Lines that can't be read is a node of [`Kind::Unread`].
    pub fn values(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.first.clone().into_iter().chain(self.rest.clone())
    }

    /// Whether it is source code. Its one value is then a map of all that is assigned to a name.
    pub fn is_code(&self) -> bool {
        matches!(self.syntax, Syntax::JavaScript | Syntax::Python)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values of a file as JSON, or else the message.
    pub fn read(name: &str, text: &str) -> String {
        let source = Source::new(name, text);
        match Document::parse(&source) {
            Ok(document) => document
                .values()
                .map(|value| value.to_json())
                .collect::<Vec<_>>()
                .join(" "),
            Err(error) => error.message.into(),
        }
    }

    #[test]
    fn json_is_read_as_people_save_it() {
        let text = "My levels\n```json\n{ // one\n \"a\": [1, 2.50,], /* x */ b: 'it\\'s \\u00e9',\n}\n```\n";
        assert_eq!(read("a", text), r#"{"a":[1,2.50],"b":"it's é"}"#);
        assert_eq!(read("a", "[1 2]"), "invalid JSON: expected `,` or `]`");
        assert_eq!(read("a", "[red]"), "invalid JSON: expected a value");
        assert_eq!(
            read("a", "{\"a\": [1,"),
            "invalid JSON: the text ends in the middle of a value"
        );
    }

    #[test]
    fn source_code_gives_its_literals_and_nothing_is_evaluated() {
        let script = "import x from 'y';\n// a = [0]\nexport const a: T[] = [{ b: Hue.Red, ...c }, f(1, [2])] as const;\n\
                      let d = [1, 2].reverse()\nif (a == [3]) {}\nexport default Object.freeze([`s`]);";
        assert_eq!(
            read("a.ts", script),
            r#"{"a":[{"b":"Hue.Red"},"f(1, [2])"],"default":["s"]}"#
        );
        assert_eq!(read("a.js", "let\u{a0}a\u{a0}=\u{a0}[1]"), r#"{"a":[1]}"#);
        let python = "'''x = [0]'''\nN = 4  # a = [1]\ndef f():\n    n = 5\n    return {1: (A, None), 2: [B] * 2}\n";
        assert_eq!(
            read("a.py", python),
            r#"{"N":4,"return":{"1":["A",null],"2":"[B] * 2"}}"#
        );
    }

    #[test]
    fn yaml_has_aliases_and_unity_packs_numbers() {
        assert_eq!(
            read("a.yml", "é: &x {n: 1}\nb:\n  <<: *x\n  c:\n  - '2'\n  -\n"),
            r#"{"é":{"n":1},"b":{"c":["2",null],"n":1}}"#
        );
        let asset = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &1\nM:\n  a: 01000000ffffffff\n  b: \n  seed: 12345678\n";
        assert_eq!(
            read("a.asset", asset),
            r#"{"M":{"a":[1,-1],"b":null,"seed":12345678}}"#
        );
    }

    #[test]
    fn nesting_and_aliases_have_a_limit() {
        for name in ["a.json", "a.yaml"] {
            assert!(
                read(name, &"[".repeat(100)).contains("limit of 64"),
                "{name}"
            );
        }
        let doubling = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
        let bomb = "a0: &a0 x\n".to_owned() + &doubling.collect::<String>();
        assert!(read("a.yaml", &bomb).contains("aliases"));
    }

    #[test]
    fn a_large_list_is_read_again_on_demand() {
        let text = format!("[{}[2]]", "[1],".repeat(100_000));
        assert_eq!(read("a", &text), text);
    }
}
