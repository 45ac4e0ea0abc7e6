//! Adding to a policy's text, so that its comments and layout stay.

const KEY: &str = "exceptions:";

/// `text` with `exception`, a one-line map, among its exceptions; `None` if its layout is unusual.
pub(super) fn with_exception(text: &str, exception: &str) -> Option<String> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    match lines.iter().position(|line| line.starts_with(KEY)) {
        Some(key) => insert(&mut lines, key, exception)?,
        None if lines.iter().find(|line| has_content(line))?.starts_with('{') => return None,
        None => {
            let end = lines.iter().position(|line| line.trim_end() == "...").unwrap_or(lines.len());
            lines.splice(end..end, [KEY.to_owned(), format!("  - {exception}")]);
        }
    }
    Some(lines.join(newline) + newline)
}

fn insert(lines: &mut Vec<String>, key: usize, exception: &str) -> Option<()> {
    let value = lines[key][KEY.len()..].trim_start();
    if let Some(items) = value.strip_prefix('[') {
        let comma = if items.trim_start().starts_with(']') { "" } else { ", " };
        lines[key] = format!("{KEY} [{exception}{comma}{items}");
        return Some(());
    }
    if has_content(value) {
        return None;
    }
    let first = lines[key + 1..].iter().find(|line| has_content(line)).map_or("", String::as_str);
    let indent = first.len() - first.trim_start().len();
    let indent = match (first.trim_start().starts_with('-'), indent) {
        (true, indent) => indent,
        (false, 0) => 2,
        (false, _) => return None,
    };
    // First in the list, so that no comment is parted from its item.
    lines.insert(key + 1, format!("{:indent$}- {exception}", ""));
    Some(())
}

fn has_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}
