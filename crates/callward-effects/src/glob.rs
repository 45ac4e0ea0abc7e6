//! Shell patterns, matched without compiling anything.

/// The most words that one word's braces expand to.
const MAX_ALTERNATIVES: usize = 1024;

pub(crate) fn is_pattern(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'['))
}

/// Whether all of `text` matches `pattern`, which may hold `*`, `?` and `[a-z]`.
pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    let (pattern, text) = (pattern.as_bytes(), text.as_bytes());
    let step = |at: usize, byte: &u8| match pattern[at] {
        b'?' => Some(1),
        b'[' => match class(&pattern[at..], *byte) {
            Some((length, holds)) => holds.then_some(length),
            None => (*byte == b'[').then_some(1),
        },
        literal => (literal == *byte).then_some(1),
    };
    scan(pattern.len(), text, |at| pattern[at] == b'*', step)
}

/// Whether `path` matches `pattern`, in which only `**` crosses a `/`.
pub(crate) fn matches_path(pattern: &str, path: &str) -> bool {
    let pattern: Vec<_> = pattern.split('/').collect();
    let path: Vec<_> = path.split('/').collect();
    let step =
        |at: usize, name: &&str| (pattern[at] == *name || matches(pattern[at], name)).then_some(1);
    scan(pattern.len(), &path, |at| pattern[at] == "**", step)
}

/// Wildcard matching that goes back only to the latest star, so it never takes exponential time.
pub(crate) fn scan<T>(
    length: usize,
    items: &[T],
    is_star: impl Fn(usize) -> bool,
    step: impl Fn(usize, &T) -> Option<usize>,
) -> bool {
    let (mut at, mut item, mut star) = (0, 0, None);
    while item < items.len() {
        if at < length && is_star(at) {
            at += 1;
            star = Some((at, item));
        } else if let Some(width) = (at < length).then(|| step(at, &items[item])).flatten() {
            at += width;
            item += 1;
        } else if let Some((after, from)) = star {
            (at, item) = (after, from + 1);
            star = Some((at, item));
        } else {
            return false;
        }
    }
    (at..length).all(is_star)
}

/// The length of the `[...]` that `pattern` starts with, and whether it holds `byte`.
fn class(pattern: &[u8], byte: u8) -> Option<(usize, bool)> {
    let negated = matches!(pattern.get(1), Some(b'!' | b'^'));
    let start = 1 + usize::from(negated);
    let (mut at, mut holds) = (start, false);
    while at < 64 {
        let (length, has) = match pattern.get(at..)? {
            [b']', ..] if at > start => return Some((at + 1, holds != negated)),
            [b'[', b':', rest @ ..]
                if let Some(end) = rest.iter().take(8).position(|it| *it == b':') =>
            {
                (end + 4, is_in_named_class(&rest[..end], byte))
            }
            [low, b'-', high, ..] if *high != b']' => (3, (*low..=*high).contains(&byte)),
            [member, ..] => (1, *member == byte),
            [] => return None,
        };
        (at, holds) = (at + length, holds || has);
    }
    None
}

/// Whether `byte` is in `[:name:]`. Paths are matched in lower case, so either case is any letter.
fn is_in_named_class(name: &[u8], byte: u8) -> bool {
    match name {
        b"alpha" | b"lower" | b"upper" => byte.is_ascii_alphabetic(),
        b"alnum" => byte.is_ascii_alphanumeric(),
        b"digit" => byte.is_ascii_digit(),
        b"xdigit" => byte.is_ascii_hexdigit(),
        b"punct" => byte.is_ascii_punctuation(),
        b"space" | b"blank" => byte.is_ascii_whitespace(),
        b"graph" | b"print" => !byte.is_ascii_control(),
        _ => false,
    }
}

/// The words that `a{b,c}` stands for, or `None` if there are too many.
pub(crate) fn braces(word: &str) -> Option<Vec<String>> {
    let (mut done, mut pending) = (Vec::new(), vec![word.to_owned()]);
    let mut work = 0;
    while let Some(word) = pending.pop() {
        match first_list(&word) {
            Some(cuts) => {
                work += cuts.len() * word.len();
                if done.len() + pending.len() + cuts.len() > MAX_ALTERNATIVES || work > 1 << 22 {
                    return None;
                }
                let (head, tail) = (&word[..cuts[0]], &word[cuts[cuts.len() - 1] + 1..]);
                let items = cuts.windows(2).rev().map(|cut| &word[cut[0] + 1..cut[1]]);
                pending.extend(items.map(|item| format!("{head}{item}{tail}")));
            }
            None => done.push(word),
        }
    }
    Some(done)
}

/// The positions of the braces and commas of the first list to close.
fn first_list(word: &str) -> Option<Vec<usize>> {
    let mut open: Vec<Vec<usize>> = Vec::new();
    for (at, byte) in word.bytes().enumerate() {
        match (byte, open.last_mut()) {
            (b'{', _) => open.push(vec![at]),
            (b',', Some(cuts)) => cuts.push(at),
            (b'}', Some(cuts)) if cuts.len() > 1 => {
                cuts.push(at);
                return open.pop();
            }
            (b'}', Some(_)) => drop(open.pop()),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_in_a_shell() {
        for (pattern, text) in [
            (".en?", ".env"),
            ("*.p[a-e]m", "a.pem"),
            ("[!x]*", "y"),
            ("[", "["),
            (".[[:lower:]]nv", ".env"),
        ] {
            assert!(matches(pattern, text), "{pattern}");
        }
        assert!(!matches("*.pem", "a.pem.txt"));
        assert!(matches_path("/a/**/*.key", "/a/b/c/d.key"));
        assert!(!matches_path("/a/*.key", "/a/b/d.key"));
    }

    #[test]
    fn braces_expand_within_a_bound() {
        assert_eq!(braces("a{b,c}{}").unwrap(), ["ab{}", "ac{}"]);
        assert_eq!(braces(&"{a,b}".repeat(40)), None);
    }
}
