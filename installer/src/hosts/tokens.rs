//! Rust code as a flat list of words, each of which knows its place in the text.
//!
//! `syn` would do, but it knows places only with a feature of `proc-macro2` that builds the engine again.

use rustc_lexer::TokenKind;

/// A name, a literal, a bracket or one character of a sign.
pub struct Word<'a> {
    pub text: &'a str,
    /// The byte after it.
    pub end: usize,
}

/// Leaves out comments and tests.
pub fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut end = 0;
    for token in rustc_lexer::tokenize(text) {
        let start = end;
        end += token.len;
        if !matches!(
            token.kind,
            TokenKind::Whitespace | TokenKind::LineComment | TokenKind::BlockComment { .. }
        ) {
            let text = &text[start..end];
            words.push(Word { text, end });
        }
    }
    for attribute in ["# [ test ]", "# [ cfg ( test ) ]"] {
        while let Some(start) = find(&words, attribute) {
            let length = first_statement(&words[start..]).map_or(1, <[_]>::len);
            words.drain(start..start + length);
        }
    }
    words
}

/// The index of the first run of words that reads as `phrase`, which has a space between each two.
pub fn find(code: &[Word], phrase: &str) -> Option<usize> {
    let phrase: Vec<_> = phrase.split(' ').collect();
    code.windows(phrase.len())
        .position(|run| run.iter().map(|word| &word.text).eq(&phrase))
}

pub fn contains(code: &[Word], phrase: &str) -> bool {
    find(code, phrase).is_some()
}

/// The statements from here to the end of the block, without the expression that is its result.
pub fn statements<'a>(mut code: &'a [Word<'a>]) -> impl Iterator<Item = &'a [Word<'a>]> {
    std::iter::from_fn(move || {
        let statement = first_statement(code)?;
        code = &code[statement.len()..];
        Some(statement)
    })
}

/// The statement or item that starts here. `None` if its block ends first.
fn first_statement<'a>(code: &'a [Word<'a>]) -> Option<&'a [Word<'a>]> {
    let mut depth = 0_usize;
    for (index, word) in code.iter().enumerate() {
        match word.text {
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" => depth = depth.checked_sub(1)?,
            _ => {}
        }
        let next = code.get(index + 1).map_or("", |next| next.text);
        let goes_on = matches!(next, "else" | "in" | "=" | "." | "?" | ";");
        if depth == 0 && (word.text == ";" || (word.text == "}" && !goes_on)) {
            return Some(&code[..=index]);
        }
    }
    None
}
