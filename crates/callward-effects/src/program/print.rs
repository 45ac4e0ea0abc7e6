//! What `echo` and `printf` print, since it may go on to be run.

use crate::walk::{Field, joined};

/// No format repeats beyond this size.
const MAX_BYTES: usize = 16 << 20;

pub(super) fn echo(words: &[Field]) -> String {
    let is_option = |word: &&Field| {
        word.strip_prefix('-')
            .is_some_and(|letters| letters.bytes().all(|letter| b"neE".contains(&letter)))
    };
    let (options, words) = words.split_at(words.iter().take_while(is_option).count());
    let given = |letter| options.iter().any(|option| option.contains(letter));
    let text = if given('e') { unescaped(&joined(words)) } else { joined(words) };
    if given('n') { text } else { text + "\n" }
}

pub(super) fn printf(words: &[Field]) -> String {
    let words = if words.first().is_some_and(|word| word == "--") { &words[1..] } else { words };
    let Some((format, values)) = words.split_first() else { return String::new() };
    let (format, mut values, mut output) = (unescaped(format), values.iter(), String::new());
    loop {
        let (left, mut rest) = (values.len(), format.as_str());
        while let Some((before, after)) = rest.split_once('%') {
            output.push_str(before);
            let mut after = after
                .trim_start_matches(|flag: char| flag.is_ascii_digit() || "-+ #.".contains(flag))
                .chars();
            match after.next() {
                Some('%') => output.push('%'),
                Some('b') => output.extend(values.next().map(|value| unescaped(value))),
                _ => output.extend(values.next().map(|value| &**value)),
            }
            rest = after.as_str();
        }
        output.push_str(rest);
        if values.len() == 0 || values.len() == left || output.len() > MAX_BYTES {
            return output;
        }
    }
}

/// `text` with its backslash escapes carried out.
fn unescaped(text: &str) -> String {
    let (mut output, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once('\\') {
        output.push_str(before);
        let (skip, radix, most) = match after.bytes().next() {
            Some(b'x') => (1, 16, 2),
            Some(b'u') => (1, 16, 4),
            Some(b'U') => (1, 16, 8),
            Some(b'0') => (0, 8, 4),
            _ => (0, 8, 3),
        };
        let digits =
            after[skip..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let coded =
            u32::from_str_radix(&after[skip..skip + digits], radix).ok().and_then(char::from_u32);
        let (character, length) = match (coded, after.bytes().next()) {
            (Some(character), _) => (character, skip + digits),
            (_, Some(b'n')) => ('\n', 1),
            (_, Some(b't')) => ('\t', 1),
            (_, Some(b'\\')) => ('\\', 1),
            _ => ('\\', 0),
        };
        output.push(character);
        rest = &after[length..];
    }
    output + rest
}
