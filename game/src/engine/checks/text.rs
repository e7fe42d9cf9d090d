//! Keeps a message short, whatever name or value it echoes.

/// Characters. No word of our own is this long, and few paths are.
const LONGEST_WORD: usize = 120;
/// Characters. No message of our own is this long.
const LONGEST_MESSAGE: usize = 900;

/// Cuts the middle out of each word that is too long, and then out of the message if it is still too
/// long. A message's advice comes at its end, and is kept.
pub fn brief(message: &str) -> String {
    let words = message.split(' ').map(|word| cut(word, LONGEST_WORD));
    cut(&words.collect::<Vec<_>>().join(" "), LONGEST_MESSAGE)
}

fn cut(text: &str, longest: usize) -> String {
    let length = text.chars().count();
    if length <= longest {
        return text.to_owned();
    }
    let kept = longest / 3;
    let (start, end) = (text.chars().take(kept), text.chars().skip(length - kept));
    start.chain(['…']).chain(end).collect()
}
