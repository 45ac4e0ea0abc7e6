//! A record that was written straight after the stub of another, as when an agent is killed or two
//! of its processes append at once.

/// The object that ends `text` and does not start it, found by matching brackets backwards.
pub(super) fn last_object(text: &str) -> Option<&str> {
    let bytes = text.strip_suffix('}')?.as_bytes();
    let (mut depth, mut in_string) = (1_usize, false);
    for (at, byte) in bytes.iter().enumerate().rev() {
        match byte {
            b'"' => {
                let backslashes = bytes[..at].iter().rev().take_while(|it| **it == b'\\').count();
                in_string ^= backslashes % 2 == 0;
            }
            _ if in_string => {}
            b'}' | b']' => depth += 1,
            b'{' | b'[' if depth == 1 => return (at > 0).then(|| &text[at..]),
            b'{' | b'[' => depth -= 1,
            _ => {}
        }
    }
    None
}
