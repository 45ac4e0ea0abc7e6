//! Columns of text.

use std::io::{self, Write};

use comfy_table::{Table, presets};

use super::{STRONG, safe};

/// Writes `rows` under `header`, lined up.
pub(crate) fn write(
    out: &mut impl Write,
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    table
        .add_rows(rows.into_iter().map(|row| row.into_iter().map(|cell| safe(&cell).into_owned())));
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    let mut lines = table.lines();
    writeln!(out, "{STRONG}{}{STRONG:#}", lines.next().unwrap_or_default().trim_end())?;
    lines.try_for_each(|line| writeln!(out, "{}", line.trim_end()))
}
