//! Adding to a policy's text, so that its comments and layout stay.

/// `text` with `item` first in the list that `keys` lead to, which is made if it is missing.
///
/// `item` is YAML: one line in flow style, or several lines of a map. `None` if the layout is unusual.
pub fn with_item(text: &str, keys: &[&str], item: &str) -> Option<String> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    if lines.iter().find(|line| has_content(line)).is_some_and(|line| line.starts_with('{')) {
        return None;
    }
    let end = lines.iter().position(|line| line.trim_end() == "...").unwrap_or(lines.len());
    let (mut block, mut indent) = (0..end, 0);
    for (depth, key) in keys.iter().enumerate() {
        let start = format!("{:indent$}{key}:", "");
        let Some(at) = block.clone().find(|&at| lines[at].starts_with(&start)) else {
            let last = block.clone().rfind(|&at| depth == 0 || has_content(&lines[at]));
            let at = last.map_or(block.start, |last| last + 1);
            lines.splice(at..at, nested(&keys[depth..], item, indent));
            break;
        };
        let value = lines[at][start.len()..].trim_start().to_owned();
        if depth + 1 == keys.len() {
            extend_list(&mut lines, at, &start, &value, item)?;
        } else if let Some(entries) = value.strip_prefix('{') {
            let [key] = keys[depth + 1..] else { return None };
            lines[at] = format!("{start} {{{}", with_flow_entry(entries, key, item)?);
            break;
        } else if has_content(&value) {
            return None;
        } else {
            let is_past = |line: &String| has_content(line) && indent_of(line) <= indent;
            block = at + 1..(at + 1..end).find(|&at| is_past(&lines[at])).unwrap_or(end);
            let first = lines[block.clone()].iter().find(|line| has_content(line));
            indent = first.map_or(indent + 2, |line| indent_of(line));
        }
    }
    Some(lines.join(newline) + newline)
}

/// The lines of `keys`, each inside the one before, and of `item` inside the last.
fn nested(keys: &[&str], item: &str, indent: usize) -> Vec<String> {
    let heads =
        (indent..).step_by(2).zip(keys).map(|(indent, key)| format!("{:indent$}{key}:", ""));
    heads.chain(listed(item, indent + 2 * keys.len())).collect()
}

fn listed(item: &str, indent: usize) -> impl Iterator<Item = String> {
    let marks = std::iter::once('-').chain(std::iter::repeat(' '));
    marks.zip(item.lines()).map(move |(mark, line)| format!("{:indent$}{mark} {line}", ""))
}

/// Adds `item` to the list whose key, `start`, is on line `at` and is followed there by `value`.
fn extend_list(
    lines: &mut Vec<String>,
    at: usize,
    start: &str,
    value: &str,
    item: &str,
) -> Option<()> {
    let own = indent_of(start);
    if let Some(comment) = value.strip_prefix("[]").filter(|_| item.contains('\n')) {
        lines[at] = format!("{start}{comment}");
    } else if let Some(items) = value.strip_prefix('[') {
        lines[at] = format!("{start} [{}", before(item, items)?);
        return Some(());
    } else if has_content(value) {
        return None;
    }
    let first = lines[at + 1..].iter().find(|line| has_content(line)).map_or("", String::as_str);
    let indent = match indent_of(first) {
        indent if indent >= own && first.trim_start().starts_with('-') => indent,
        indent if indent <= own => own + 2,
        _ => return None,
    };
    // First in the list, so that no comment is parted from its item.
    lines.splice(at + 1..at + 1, listed(item, indent));
    Some(())
}

/// The rest of a map in flow style, `entries`, with `item` in its list `key`.
fn with_flow_entry(entries: &str, key: &str, item: &str) -> Option<String> {
    match entries.split_once(&format!("{key}: [")) {
        Some((others, items)) => Some(format!("{others}{key}: [{}", before(item, items)?)),
        None if entries.contains(key) || !entries.contains('}') => None,
        None => before(&format!("{key}: [{item}]"), entries),
    }
}

/// `item` in front of `rest`, which is what follows an opening bracket.
fn before(item: &str, rest: &str) -> Option<String> {
    let comma = if rest.trim_start().starts_with([']', '}']) { "" } else { ", " };
    (!item.contains('\n')).then(|| format!("{item}{comma}{rest}"))
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn has_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

#[cfg(test)]
mod tests {
    use super::with_item;

    #[test]
    fn an_item_joins_a_nested_list_in_any_usual_layout() {
        for (before, after) in [
            ("", "settings:\n  hosts:\n    - new\n"),
            ("settings:\nrules: []\n", "settings:\n  hosts:\n    - new\nrules: []\n"),
            (
                "settings:\n    a: 1\n\n# b\nb:\n",
                "settings:\n    a: 1\n    hosts:\n      - new\n\n# b\nb:\n",
            ),
            ("settings:\n  hosts: []  # none\n", "settings:\n  hosts: [new]  # none\n"),
            ("settings:\n  hosts:\n  - old\n", "settings:\n  hosts:\n  - new\n  - old\n"),
            ("settings: {hosts: [old]}\n", "settings: {hosts: [new, old]}\n"),
            ("settings: {a: 1}\n", "settings: {hosts: [new], a: 1}\n"),
        ] {
            let edited = with_item(&format!("version: 1\n{before}"), &["settings", "hosts"], "new");
            assert_eq!(edited, Some(format!("version: 1\n{after}")));
        }
    }

    #[test]
    fn several_lines_go_only_into_a_list_of_lines() {
        let add = |text| with_item(text, &["rules"], "id: a\nbecause: b");
        assert_eq!(add("rules: []\r\n").unwrap(), "rules:\r\n  - id: a\r\n    because: b\r\n");
        for unusual in ["rules: [{id: c}]", "{rules: []}", "rules: *others", "rules:\n  id: c"] {
            assert_eq!(add(unusual), None, "{unusual}");
        }
    }
}
