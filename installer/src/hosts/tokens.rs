//! Code as a flat list of words, and the way back from a syntax tree to the text.
//!
//! `syn` knows where its nodes are only with a feature of `proc-macro2` that would build the engine
//! again. But every statement ends in `;` or `}`, so counting those in the tree and in the text
//! finds the end of a statement.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use rustc_lexer::TokenKind;

/// Each name, literal, bracket and sign, also inside macros. `::` is one word.
pub fn words(code: &impl ToTokens) -> Vec<String> {
    let mut words = Vec::new();
    flatten(code.to_token_stream(), &mut words);
    words
}

fn flatten(tokens: TokenStream, words: &mut Vec<String>) {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Brace => ("{", "}"),
                    _ => ("(", ")"),
                };
                words.push(open.to_owned());
                flatten(group.stream(), words);
                words.push(close.to_owned());
            }
            TokenTree::Punct(sign) if sign.as_char() == ':' && sign.spacing() == Spacing::Joint => {
                let second = tokens.next_if(|next| next.to_string() == ":");
                words.push(if second.is_some() { "::" } else { ":" }.to_owned());
            }
            other => words.push(other.to_string()),
        }
    }
}

pub fn is_terminator(word: &str) -> bool {
    word == ";" || word == "}"
}

/// The byte after each `;` and `}` that is not in a comment or a literal.
pub fn terminator_ends(text: &str) -> Vec<usize> {
    let tokens =
        lex(text).filter(|(kind, _)| matches!(kind, TokenKind::Semi | TokenKind::CloseBrace));
    tokens.map(|(_, range)| range.end).collect()
}

/// Whether text, which need not parse, has one of some names outside its comments and literals.
pub fn mentions(text: &str, names: &[&str]) -> bool {
    lex(text).any(|(kind, range)| kind == TokenKind::Ident && names.contains(&&text[range]))
}

fn lex(text: &str) -> impl Iterator<Item = (TokenKind, std::ops::Range<usize>)> + '_ {
    let mut end = 0;
    rustc_lexer::tokenize(text).map(move |token| {
        end += token.len;
        (token.kind, end - token.len..end)
    })
}
