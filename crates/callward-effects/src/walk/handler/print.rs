//! What `echo` and `printf` print, since it may go on to be run.

use crate::value::Text;

/// No format repeats beyond this size.
const MAX_COST: usize = 1 << 16;

pub(super) fn echo(words: &[Text]) -> Text<'static> {
    let is_option = |word: &&Text| {
        word.strip_prefix('-')
            .is_some_and(|letters| letters.bytes().all(|letter| b"neE".contains(&letter)))
    };
    let (options, words) = words.split_at(words.iter().take_while(is_option).count());
    let given = |letter| options.iter().any(|option| option.contains(letter));
    let text = if given('e') { unescaped(&Text::join(words, " ")) } else { Text::join(words, " ") };
    if given('n') { text } else { text + "\n" }
}

pub(super) fn printf(words: &[Text]) -> Text<'static> {
    let words = if words.first().is_some_and(|word| word == "--") { &words[1..] } else { words };
    let Some((format, values)) = words.split_first() else { return Text::default() };
    let (format, mut values, mut output) = (unescaped(format), values.iter(), Text::default());
    loop {
        let (left, mut rest) = (values.len(), &*format);
        while let Some((before, after)) = rest.split_once('%') {
            output.push(&format.part(before));
            let mut after = after
                .trim_start_matches(|flag: char| flag.is_ascii_digit() || "-+ #.".contains(flag))
                .chars();
            match after.next() {
                Some('%') => output.push_str("%"),
                Some('b') => output.push(&values.next().map(unescaped).unwrap_or_default()),
                _ => output.push(values.next().unwrap_or(&Text::default())),
            }
            rest = after.as_str();
        }
        output.push(&format.part(rest));
        if values.len() == 0 || values.len() == left || output.cost() > MAX_COST {
            return output;
        }
    }
}

/// `text` with its backslash escapes carried out.
fn unescaped(text: &Text) -> Text<'static> {
    let (mut output, mut rest) = (Text::default(), &**text);
    while let Some((before, after)) = rest.split_once('\\') {
        output.push(&text.part(before));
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
        output.push_str(character.encode_utf8(&mut [0; 4]));
        rest = &after[length..];
    }
    output.push(&text.part(rest));
    output
}
