//! Telling PowerShell from Bash, where the tool's name does not say which it is.

/// What the text outside quotes says about its language.
#[derive(Default)]
pub(crate) struct Signs {
    /// It has something that only PowerShell runs, such as a cmdlet or `$env:`.
    pub(crate) powershell: bool,
    /// It has something that only Bash runs, such as a here-document or `then`.
    pub(crate) bash: bool,
    /// It has what Bash would run but nobody would mean it to: a path with backslashes, or a piped string.
    pub(crate) doubt: bool,
    /// It has PowerShell's `@{`, after which `name=value` may be an entry.
    has_map: bool,
}

impl Signs {
    pub(crate) fn of(text: &str) -> Self {
        let mut signs = Self::default();
        let (mut rest, mut at_start) = (text, true);
        while let Some(next) = rest.chars().next() {
            // What follows the start of a here-document or here-string is no code.
            signs.bash |= rest.starts_with("<<");
            let is_here = next == '@'
                && ["@'\n", "@'\r", "@\"\n", "@\"\r"].iter().any(|start| rest.starts_with(start));
            signs.powershell |= is_here;
            if is_here || rest.starts_with("<<") {
                break;
            }
            signs.has_map |= rest.starts_with("@{")
                && (rest.starts_with("@{}")
                    || rest
                        .bytes()
                        .take(64)
                        .take_while(|byte| *byte != b'}')
                        .any(|byte| byte == b'='));
            signs.powershell |= signs.has_map;
            let length = match next {
                '\\' if rest[1..].starts_with(['"', '\'']) => 2,
                '\'' | '"' => {
                    let length = rest[1..].find(next).map_or(rest.len(), |end| end + 2);
                    signs.powershell |=
                        next == '"' && rest[..length].to_ascii_lowercase().starts_with("\"$env:");
                    signs.doubt |= at_start && rest[length..].trim_start().starts_with('|');
                    length
                }
                _ if is_separator(next) || next.is_whitespace() => next.len_utf8(),
                _ => {
                    let after_first = &rest[next.len_utf8()..];
                    let ends = |it: char| {
                        is_separator(it)
                            || it.is_whitespace()
                            || matches!(it, '\'' | '"' | '<' | '@')
                    };
                    let (word, after) = rest.split_at(
                        rest.len() - after_first.trim_start_matches(|it| !ends(it)).len(),
                    );
                    signs.note(word, after.trim_start_matches(' '), at_start);
                    word.len()
                }
            };
            at_start = is_separator(next) || at_start && next.is_whitespace();
            signs.powershell |= next == '&'
                && text[..text.len() - rest.len()]
                    .trim_end_matches(' ')
                    .chars()
                    .next_back()
                    .is_none_or(|it| ";\n".contains(it));
            rest = &rest[length..];
        }
        signs
    }

    fn note(&mut self, word: &str, after: &str, at_start: bool) {
        let folded = crate::path::folded(word);
        let is_usual = || {
            folded.split_once('-').is_some_and(|(_, noun)| {
                listed!("item content childitem object location process expression", noun)
            })
        };
        // Programs have such names too, but without capitals.
        let is_cmdlet = || super::powershell::is_cmdlet(&folded) && (word != folded || is_usual());
        let is_assigned = word.starts_with('$')
            && (after.starts_with('=') || after.starts_with("+=") || word.contains('='));
        self.powershell |= word.bytes().any(|byte| byte == b':')
            && (folded.contains("$env:") || folded.contains("]::"))
            || folded.ends_with("$null")
            || listed!("-recurse -literalpath -erroraction", &folded)
            || at_start
                && (is_cmdlet() || is_assigned || listed!("gci gc ri iwr irm iex sls", &folded))
            || at_start && listed!("foreach try", &folded) && after.starts_with(['(', '{']);
        self.bash |= word.contains("/dev/null")
            || at_start
                && (listed!("then fi done esac export unset source [ [[", word)
                    || super::assignment(word).is_some() && !self.has_map);
        self.doubt |= word.as_bytes().windows(2).any(|pair| {
            pair[0] == b'\\' && (pair[1].is_ascii_alphanumeric() || b".*".contains(&pair[1]))
        }) || word.ends_with(":\\");
    }
}

fn is_separator(character: char) -> bool {
    matches!(character, ';' | '|' | '&' | '(' | ')' | '{' | '}' | '\n')
}
