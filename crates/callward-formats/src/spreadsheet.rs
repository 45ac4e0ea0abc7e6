//! Text that a spreadsheet must not run.

use std::borrow::Cow;

/// `text` as the content of a CSV cell that no spreadsheet reads as a formula, and that no terminal
/// takes for a command when the file is printed.
///
/// Quoting is left to the CSV writer.
pub fn csv_cell(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_command = |c: char| c.is_control() && !matches!(c, '\t' | '\r' | '\n');
    if !is_formula && !text.contains(is_command) {
        return Cow::Borrowed(text);
    }
    let mut cell = String::from(if is_formula { "'" } else { "" });
    for c in text.chars() {
        // JSON's spelling, so that a cell of arguments still parses.
        if is_command(c) { cell += &format!("\\u{:04x}", u32::from(c)) } else { cell.push(c) }
    }
    Cow::Owned(cell)
}
