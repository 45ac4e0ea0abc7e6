//! Lists of names with wildcards, and the nearest name to a misspelled one.

/// Names in which `*` stands for any text and `?` for any one character.
#[derive(Debug, Default)]
pub(crate) struct Names {
    exact: Vec<String>,
    wild: Vec<String>,
    /// Has the [`bit`] of every name that it contains.
    pub(crate) bits: u64,
}

fn bit(name: &str) -> u64 {
    1 << (callward_effects::list::bit(name.as_bytes()) % u64::BITS)
}

impl Names {
    pub(crate) fn new<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        let (wild, exact): (Vec<_>, Vec<_>) =
            names.into_iter().map(str::to_owned).partition(|name| name.contains(['*', '?']));
        let bits = exact.iter().fold(0, |bits, name| bits | bit(name));
        Self { bits: if wild.is_empty() { bits } else { u64::MAX }, exact, wild }
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.exact.iter().any(|exact| exact == name)
            || self.wild.iter().any(|wild| fits(wild, name))
    }

    pub(crate) fn contains_tool(&self, tool: ToolName) -> bool {
        self.bits & tool.bits != 0
            && (self.contains(tool.name) || tool.bare.is_some_and(|bare| self.contains(bare)))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.exact.iter().chain(&self.wild).map(String::as_str)
    }
}

/// A tool's name and, if it is served over MCP, its name without the server's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ToolName<'a> {
    pub(crate) name: &'a str,
    bare: Option<&'a str>,
    /// The [`bit`] of each.
    pub(crate) bits: u64,
}

impl<'a> ToolName<'a> {
    pub(crate) fn new(name: &'a str) -> Self {
        let after_server =
            name.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")).map(|(_, bare)| bare);
        let bare = after_server.or_else(|| name.strip_prefix("MCP:"));
        Self { name, bare, bits: bit(name) | bare.map_or(0, bit) }
    }

    pub(crate) fn bare(self) -> &'a str {
        self.bare.unwrap_or(self.name)
    }
}

/// Only the latest `*` is ever retried, so the time is at most the product of the two lengths.
fn fits(wild: &str, name: &str) -> bool {
    let (mut wild, mut name) = (wild.chars(), name.chars());
    let mut retry = None;
    loop {
        match wild.next() {
            Some('*') if wild.as_str().is_empty() => return true,
            Some('*') => retry = Some((wild.clone(), name.clone())),
            wanted => match (wanted, name.next()) {
                (None, None) => return true,
                (Some(wanted), Some(found)) if wanted == found || wanted == '?' => {}
                _ => {
                    let Some((after_star, rest)) = &mut retry else { return false };
                    if rest.next().is_none() {
                        return false;
                    }
                    (wild, name) = (after_star.clone(), rest.clone());
                }
            },
        }
    }
}

/// Says that `name` is no known `what`, and offers the nearest that is, or else all of them.
pub(crate) fn unknown<'k>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'k str>,
) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let nearest = known
        .iter()
        .map(|known| (strsim::jaro_winkler(name, known), known))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        None => format!("unknown {what} `{name}`: none is declared"),
        Some((likeness, nearest)) if likeness > 0.8 => {
            format!("unknown {what} `{name}`: did you mean `{nearest}`?")
        }
        Some(_) => format!("unknown {what} `{name}`: expected one of {}", known.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_cover_the_whole_name() {
        for (wild, name) in
            [("*", ""), ("a*", "a"), ("*_id", "x_id_id"), ("a*b*c", "abxbc"), ("?é", "üé")]
        {
            assert!(fits(wild, name), "{wild} {name}");
        }
        for (wild, name) in [("a*", "ba"), ("*a", "ab"), ("a?", "a"), ("a*b*c", "acb")] {
            assert!(!fits(wild, name), "{wild} {name}");
        }
    }

    #[test]
    fn mcp_tools_match_by_their_bare_name() {
        let names = Names::new(["pay", "delete_*"]);
        for tool in ["pay", "mcp__bank__pay", "MCP:pay", "mcp__my-crm__delete_user"] {
            assert!(names.contains_tool(ToolName::new(tool)), "{tool}");
        }
        for tool in ["repay", "mcp__pay__refund", "bank__pay"] {
            assert!(!names.contains_tool(ToolName::new(tool)), "{tool}");
        }
    }
}
