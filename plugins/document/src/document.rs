//! A parsed file.

use std::sync::Arc;

use puzzlepipe_api::{Diagnostic, Source};

use crate::json::first_value;
use crate::tree::{Tree, Value};
use crate::{Node, Syntax, code, json, yaml};

/// JSON, YAML, a Unity asset or the literals in source code, as a tree of [`Node`]s.
pub struct Document<'a> {
    pub(crate) source: &'a Source,
    pub(crate) text: &'a str,
    pub(crate) tree: Arc<Tree>,
    syntax: Syntax,
}

impl Syntax {
    /// The syntax of a file, by its extension or else by its first line.
    pub fn of(source: &Source) -> Self {
        match &*source.extension() {
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Self::JavaScript,
            "py" => Self::Python,
            "yaml" | "yml" | "asset" => Self::Yaml,
            _ if source.text().trim_start().starts_with("%YAML") => Self::Yaml,
            // Standard input has no name. No JSON has a line like an item of a YAML list.
            "" if source
                .text()
                .lines()
                .take(100)
                .any(|line| line.trim_start().starts_with("- "))
                && crate::first_value(source).is_none() =>
            {
                Self::Yaml
            }
            _ => Self::Json,
        }
    }
}

fn parse_tree(source: &Source, syntax: Syntax) -> Result<Arc<Tree>, Diagnostic> {
    let mut tree = Tree::new(source);
    match syntax {
        Syntax::Json => json::parse(source, &mut tree)?,
        Syntax::JavaScript | Syntax::Python => code::parse(source.text(), syntax, &mut tree)?,
        _ => yaml::parse(source.text(), &mut tree)?,
    }
    tree.roots = std::mem::take(&mut tree.pending);
    Ok(Arc::new(tree))
}

impl<'a> Document<'a> {
    /// Parses `source`. The tree is cached in the source, so that several formats can share it.
    pub fn parse(source: &'a Source) -> Result<Self, Diagnostic> {
        let syntax = Syntax::of(source);
        let tree = source.parsed(|| parse_tree(source, syntax))?;
        Ok(Self::new(source, tree, syntax))
    }

    /// Parses `source` as JSON, whatever its name.
    pub fn json(source: &'a Source) -> Result<Self, Diagnostic> {
        match Syntax::of(source) {
            Syntax::Json => Self::parse(source),
            _ => Ok(Self::new(
                source,
                parse_tree(source, Syntax::Json)?,
                Syntax::Json,
            )),
        }
    }

    fn new(source: &'a Source, tree: Arc<Tree>, syntax: Syntax) -> Self {
        Self {
            source,
            text: source.text(),
            tree,
            syntax,
        }
    }

    /// Like [`Document::parse`], for a file of unknown type. Returns `None` if the file is not a
    /// well-formed document.
    pub fn sniffed(source: &'a Source) -> Option<Self> {
        let may_be_one = Syntax::of(source) != Syntax::Json || first_value(source).is_some();
        may_be_one.then(|| Self::parse(source).ok())?
    }

    pub(crate) fn node(&self, value: Value) -> Node<'_> {
        Node {
            document: self,
            value,
        }
    }

    /// The top-level values. Most files have one. JSON Lines has one for each line, and a line that
    /// can't be parsed is a node of [`Kind::Unread`](crate::Kind::Unread).
    pub fn values(&self) -> impl ExactSizeIterator<Item = Node<'_>> + Clone {
        self.tree.roots.iter().map(|&value| self.node(value))
    }

    /// The lines of prose above the first value.
    pub fn headings(&self) -> impl Iterator<Item = &'a str> {
        self.tree
            .headings
            .iter()
            .map(|span| &self.text[span.range()])
    }

    /// The syntax of the file.
    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// Whether the file is source code. Source code has one top-level value: a map from each name
    /// to the literal that is assigned to it.
    pub fn is_code(&self) -> bool {
        matches!(self.syntax, Syntax::JavaScript | Syntax::Python)
    }

    /// Whether the run has been interrupted. Long loops should check this regularly.
    pub fn is_interrupted(&self) -> bool {
        self.source.cancel().is_interrupted()
    }
}

#[cfg(test)]
pub(crate) mod tests {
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
            r#"{"a":[{"b":"Hue.Red"},"f(1, [2])"],"d":[1,2],"default":["s"]}"#
        );
        assert_eq!(read("a.js", "let\u{a0}a\u{a0}=\u{a0}[1]"), r#"{"a":[1]}"#);
        let python = "'''x = [0]'''\nN = 4  # a = [1]\ndef f():\n    n = 5\n    return {1: (A, None), 2: [B] * 2}\n";
        assert_eq!(
            read("a.py", python),
            r#"{"N":4,"return":{"1":["A",null],"2":"[B] * 2"}}"#
        );
    }

    #[test]
    fn no_regex_and_no_type_hides_a_literal() {
        for text in [
            "s.replace(/\\/*$/, '').split(/[/'(]/);\nconst a = [1]; /* end */",
            "const half = n / 2, a = [1] // n / 2",
            "type T = { b: [2] };\nexport const a: Array<{\n  f?: () => void;\n  n: [3];\n}> = [1];",
        ] {
            assert_eq!(read("a.ts", text), r#"{"a":[1]}"#, "{text}");
        }
        assert_eq!(
            read("a.py", "a: list[int] = [('ab'), ('ab',), 0x10]"),
            r#"{"a":["ab",["ab"],16]}"#
        );
    }

    #[test]
    fn a_variable_does_not_stand_for_itself() {
        let source = Source::new("a.js", "const N = null;\nconst a = [N, RED];");
        let document = Document::parse(&source).unwrap();
        let list = document.values().next().unwrap().get("a").unwrap();
        assert_eq!(
            Vec::from_iter(list.children().map(|ball| ball.check().is_ok())),
            [false, true]
        );
    }

    #[test]
    fn the_names_that_the_code_changes_are_known() {
        for (name, change, is_changed) in [
            ("a.js", "a.push(2)", true),
            ("a.js", "a[0].tubes = []", true),
            ("a.js", "a = a.concat(b)", true),
            ("a.py", "a += [2]", true),
            ("a.js", "b = a[0].tubes.map(f); a.length == 2", false),
        ] {
            let source = Source::new(name, format!("a = [1]\n{change}"));
            let document = Document::parse(&source).unwrap();
            assert_eq!(
                document
                    .tree
                    .changed_names
                    .iter()
                    .any(|(name, _)| &**name == "a"),
                is_changed,
                "{change}"
            );
        }
    }

    #[test]
    fn an_interrupted_run_stops_parsing() {
        let cancel = puzzlepipe_api::Cancel::default();
        cancel.interrupt();
        for name in ["a.json", "a.yaml", "a.js"] {
            let source = Source::new(name, format!("[{}]", "[1],".repeat(2000)));
            assert!(Document::parse(&source.within(Default::default(), cancel.clone())).is_err());
        }
    }

    #[test]
    fn yaml_has_aliases_and_a_hex_scalar_is_a_list_only_on_request() {
        assert_eq!(
            read("a.yml", "é: &x {n: 1}\nb:\n  <<: *x\n  c:\n  - '2'\n  -\n"),
            r#"{"é":{"n":1},"b":{"c":["2",null],"n":1}}"#
        );
        let asset = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &1 stripped\nM:\n  note: 'x\n\n'\n  a: 0b000000ffffffff\n  b: \n  prize: 10000000\n";
        assert_eq!(
            read("a.asset", asset),
            r#"{"M":{"note":"x\n","a":"0b000000ffffffff","b":null,"prize":10000000}}"#
        );
        let source = Source::new("a.asset", asset);
        let document = Document::parse(&source).unwrap();
        let hex = document
            .values()
            .next()
            .unwrap()
            .get("M")
            .unwrap()
            .get("a")
            .unwrap();
        assert_eq!(
            [8, 4].map(|width| hex.unpacked(width).to_json()),
            ["[11,-1]", "[11,0,-1,-1]"]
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
}
