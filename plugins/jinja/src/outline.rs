//! Checking the size of a template or an expression before it is compiled.
//!
//! The compiler recurses once for each operator of a chain and for each `elif`, and it computes
//! constants such as `"x" * 99999999`. Neither is covered by its own limits.

use minijinja::machinery::{Token, tokenize};

use crate::failure::Failure;

/// The most operators, names and opening brackets in one expression, and the most `elif`s in one
/// template. Literals and commas are not counted, so a long table of values is allowed.
const MAX_OPERATORS: usize = 300;

/// What kind of text is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grammar {
    Expression,
    Template,
}

/// Returns `text` with every number replaced by 1, or fails if the text is past the limit.
///
/// The outline has the same names, lines and syntax errors as the text, but no large constant. It is
/// therefore safe to compile in the main process.
pub(crate) fn outline(text: &str, grammar: Grammar) -> Result<String, Failure> {
    let is_expression = grammar == Grammar::Expression;
    let tokens = tokenize(text, is_expression, Default::default(), Default::default());
    let mut outline = String::new();
    let mut copied = 0;
    let (mut operators, mut branches) = (0, 0);
    for token in tokens {
        let (token, span) = token?;
        match token {
            Token::VariableStart | Token::BlockStart => operators = 0,
            Token::Ident("elif") => branches += 1,
            Token::Int(_) | Token::Int128(_) | Token::Float(_) => {
                outline.extend([&text[copied..span.start_offset as usize], "1"]);
                copied = span.end_offset as usize;
            }
            Token::TemplateData(_) | Token::Str(_) | Token::String(_) => {}
            Token::Comma | Token::Colon | Token::VariableEnd | Token::BlockEnd => {}
            Token::BracketClose | Token::ParenClose | Token::BraceClose => {}
            _ => operators += 1,
        }
        let excess = if operators > MAX_OPERATORS {
            "an expression has more operators, names and brackets"
        } else if branches > MAX_OPERATORS {
            "the template has more `elif` branches"
        } else {
            continue;
        };
        return Err(Failure {
            line: Some(span.start_line.into()),
            cause: format!("{excess} than the limit of {MAX_OPERATORS}"),
        });
    }
    Ok(outline + &text[copied..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::environment;

    #[test]
    fn only_numbers_change() {
        let text = "é 9 {{ 'é9' * 0x99 }}\n{% if a.b > 2.5 %}";
        assert_eq!(
            outline(text, Grammar::Template).unwrap(),
            "é 9 {{ 'é9' * 1 }}\n{% if a.b > 1 %}"
        );
    }

    /// Tests run on threads with the same stack as those of the server.
    #[test]
    fn the_longest_chains_compile_and_longer_ones_are_refused() {
        let template = |link: &str, links: usize, branches: usize| {
            let (chain, elifs) = (link.repeat(links), "{% elif 0 %}".repeat(branches));
            format!("{{% if 0 %}}{elifs}{{% else %}}{{{{ 1{chain} }}}}{{% endif %}}")
        };
        for (link, operators) in [
            ("+1", 1),
            (" or 1", 1),
            ("|abs", 2),
            ("[0]", 1),
            (" if 1", 1),
        ] {
            let links = MAX_OPERATORS / operators;
            let longest = template(link, links, MAX_OPERATORS);
            let longest = outline(&longest, Grammar::Template).unwrap();
            let environment = environment();
            let compiled = environment.template_from_str(&longest).unwrap();
            assert!(compiled.undeclared_variables(true).is_empty());
            assert!(outline(&template(link, links + 1, 0), Grammar::Template).is_err());
        }
        assert!(outline(&template("", 0, MAX_OPERATORS + 1), Grammar::Template).is_err());
    }
}
