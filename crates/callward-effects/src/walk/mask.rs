//! Filters that leave too little of a secret to use: its name, its length or its first characters.

use super::Walk;
use super::handler::has_only_options;
use crate::effect::Kind;
use crate::hole::{Flow, Hole};
use crate::path::{self, secret};
use crate::program::{Invocation, Role};
use crate::value::Text;

/// So many characters of a token say what kind it is, and no more.
pub(super) const HARMLESS_LENGTH: usize = 12;

/// What a filter leaves of each line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mask {
    /// The name before `=`, and at most a harmless part of the value.
    Name,
    /// An address without its password.
    Address,
    /// This many characters.
    Start(usize),
}

impl Mask {
    fn of(filter: &Invocation) -> Option<Self> {
        let mut expressions = filter.values(Role::Expression);
        let only = expressions.next().filter(|_| expressions.next().is_none());
        match filter.title.as_str() {
            "sed" => Self::of_sed(only?),
            "awk" => {
                let program = only?.replace(' ', "");
                let split = program.strip_prefix(r#"BEGIN{FS="="}"#);
                let program = split.or((filter.option("-F") == Some("=")).then_some(&program))?;
                prints_names(program).then_some(Self::Name)
            }
            "head" => filter.option("-c")?.parse().ok().map(Self::Start),
            "cut" if filter.option("--complement").is_none() => {
                let end = filter.option("-c")?.trim_start_matches('1').strip_prefix('-')?;
                end.parse().ok().map(Self::Start)
            }
            "grep" | "rg" if filter.option("-o").is_some() && has_only_options(filter, "") => {
                let mut patterns = filter.values(Role::Pattern);
                let name = patterns.next().filter(|_| patterns.next().is_none())?;
                is_name_pattern(name.strip_prefix('^')?.trim_end_matches('=')).then_some(Self::Name)
            }
            _ => None,
        }
    }

    fn of_sed(expression: &str) -> Option<Self> {
        let mut characters = expression.strip_prefix('s')?.chars();
        let delimiter = characters.next()?;
        let plain = characters.as_str().replace(r"\/", "");
        let [pattern, replacement, "" | "g" | "p"] = plain.split(delimiter).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let pattern = pattern.replace('\\', "").replace('+', "*");
        let groups = replacement.split('\\').skip(1);
        if replacement.contains('&') || groups.clone().any(|group| !group.starts_with('1')) {
            return None;
        }
        // What the replacement may put back is the first group, so the rest must lie after that.
        let (kept, dropped) = match groups.count() {
            0 => ("", &*pattern),
            _ => pattern.split_once(')')?,
        };
        let whole = format!("{kept}{dropped}").replace(['(', ')'], "");
        if dropped.contains("]*") && whole.ends_with('@') && whole.starts_with([':', '/', '[']) {
            return Some(Self::Address);
        }
        let whole = whole.trim_start_matches('^').trim_end_matches('$');
        let whole = whole.replace("[^=]", "[A-Z]");
        let (name, value) = whole.split_once('=')?;
        let is_any_name = name.is_empty() || name.starts_with("[A-Z") && is_name_pattern(name);
        let shown = value.strip_suffix(".*").filter(|_| is_any_name)?;
        let length = match shown.strip_prefix(".{").and_then(|it| it.strip_suffix('}')) {
            Some(count) => count.rsplit(',').next()?.parse().ok()?,
            None => shown.bytes().all(|byte| byte == b'.').then_some(shown.len())?,
        };
        (dropped.contains(".*") && length <= HARMLESS_LENGTH).then_some(Self::Name)
    }
}

/// Whether the regular expression `pattern` matches nothing but the characters of a name.
fn is_name_pattern(pattern: &str) -> bool {
    let pattern = pattern.replace("A-Z", "").replace("a-z", "").replace("0-9", "");
    pattern.chars().all(|it| it.is_ascii_alphanumeric() || "_[]*+".contains(it))
}

/// Whether an awk program that splits at `=` prints the first field, and only tests the second.
fn prints_names(program: &str) -> bool {
    let mut rest = program.to_owned();
    for test in ["length($2)", "$2==", "$2!=", "$2?"] {
        rest = rest.replace(test, "");
    }
    let mut prints = rest.split("print").skip(1).peekable();
    rest.split('$').skip(1).all(|field| field.starts_with('1'))
        && rest.ends_with('}')
        && !rest.contains("getline")
        && rest.matches('{').count() == 1
        && !rest.split('{').next().is_some_and(|before| before.contains(';'))
        && prints.peek().is_some()
        && prints.all(|what| what.starts_with(['$', '"', 'f']))
}

fn is_address(name: &str) -> bool {
    ["URL", "URI", "DSN"].iter().any(|ending| name.ends_with(ending)) && !name.contains("HOOK")
}

impl Walk<'_> {
    /// Takes the secrets out of `data` if `filter` leaves too little of them.
    pub(super) fn mask(&mut self, filter: &Invocation, data: &mut Text) {
        let is_secret = data.flow().contains(Flow::SECRET);
        let Some(mask) = is_secret.then(|| Mask::of(filter)).flatten() else { return };
        let Some(start) = self.inspection.whole_lines_since() else { return };
        let mut reads = self.log.effects[start..].iter().filter(|it| it.kind == Kind::Read);
        let are_settings = reads.all(|it| !it.secret || secret::is_dotenv(path::name(&it.target)));
        let picked = self.inspection.picked();
        let is_hidden = |hole: &Hole| match (hole.secret().filter(|name| *name != "*"), mask) {
            _ if !hole.flow.contains(Flow::SECRET) => false,
            (Some(_), Mask::Name) => false,
            (Some(name), Mask::Address) => is_address(name),
            (Some(_), Mask::Start(length)) => length <= HARMLESS_LENGTH,
            _ if !are_settings => false,
            (None, Mask::Name) => true,
            (None, Mask::Address) => picked.is_some_and(is_address),
            (None, Mask::Start(length)) => length <= HARMLESS_LENGTH + picked.map_or(0, str::len),
        };
        data.forget(is_hidden);
    }
}
