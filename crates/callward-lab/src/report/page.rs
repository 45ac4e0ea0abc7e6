//! Fills the templates. All data passes through here, and so stays text.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior, Value};
use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use crate::eval::{percent, range};

const STYLE: &str = include_str!("templates/page.css");
const SCRIPT: &str = include_str!("templates/page.js");

/// Those whose names end in `.html` escape what they are given.
const TEMPLATES: [(&str, &str); 7] = [
    ("page.html", include_str!("templates/page.html")),
    ("parts.html", include_str!("templates/parts.html")),
    ("audit.html", include_str!("templates/audit.html")),
    ("eval.html", include_str!("templates/eval.html")),
    ("redteam.html", include_str!("templates/redteam.html")),
    ("scenario.html", include_str!("templates/scenario.html")),
    ("eval.md", include_str!("templates/eval.md")),
];

/// A report that could not be made.
#[derive(Debug, thiserror::Error)]
#[error("cannot make the report: {0}")]
pub struct ReportError(#[from] minijinja::Error);

/// The template `name`, filled with `data`.
pub(super) fn render(name: &str, data: &Json) -> Result<String, ReportError> {
    let mut templates = Environment::new();
    let mut syntax = SyntaxConfig::builder();
    syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
    templates.set_syntax(syntax.build()?);
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    for (name, source) in TEMPLATES {
        templates.add_template(name, source)?;
    }
    for (name, source) in [("style", STYLE), ("script", SCRIPT)] {
        // A browser hashes the text with its line ends made plain, however git checked it out.
        let source = source.replace("\r\n", "\n");
        let hash = STANDARD.encode(Sha256::digest(&source));
        templates.add_global(format!("{name}_hash"), Value::from_safe_string(hash));
        templates.add_global(name, Value::from_safe_string(source));
    }
    templates.add_global("version", env!("CARGO_PKG_VERSION"));
    templates.add_global("today", day(Timestamp::now()));
    templates.add_filter("percent", percent);
    templates.add_filter("interval", |ends: Option<Vec<f64>>| {
        range(ends.and_then(|ends| ends.try_into().ok()))
    });
    templates.add_filter("grouped", grouped);
    templates.add_filter("markdown", markdown);
    Ok(templates.get_template(name)?.render(value(data))?)
}

fn value(data: &Json) -> Value {
    match data {
        Json::Null => Value::from(()),
        Json::Bool(flag) => Value::from(*flag),
        Json::Number(number) => number.as_u64().map_or(number.as_f64().into(), Value::from),
        Json::String(text) => visible(text).into(),
        Json::Array(items) => items.iter().map(value).collect::<Vec<_>>().into(),
        Json::Object(fields) => {
            let fields = fields.iter().map(|(name, field)| (visible(name), value(field)));
            fields.collect::<std::collections::BTreeMap<_, _>>().into()
        }
    }
}

/// `text` with terminal escapes and characters that reorder or hide text spelled out.
fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            '\n' | '\t' => shown.push(c),
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}' => {
                shown.extend(c.escape_default());
            }
            _ if c.is_control() => shown.extend(c.escape_default()),
            _ => shown.push(c),
        }
    }
    shown
}

/// A count with commas between its thousands.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// `number` of `noun`, such as `1 call` or `1,200 calls`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// The date of `time`, in UTC.
pub fn day(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d").to_string()
}

/// `text` as a code span that can stand in a Markdown table: no markup or link takes effect in it.
fn markdown(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 || text.is_empty() { " " } else { "" };
    // Some renderers read `\\|` as the end of the cell.
    let text = text.replace('\n', r"\n").replace(r"\|", r"\ |").replace('|', r"\|");
    format!("{fence}{pad}{text}{pad}{fence}")
}
