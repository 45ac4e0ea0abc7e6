//! Whole values that say where something goes, each in one spelling.

use std::ops::Range;
use std::sync::LazyLock;

use super::words::{Gap, Word, hash, span, tokens};

const ENDING_NAMES: &str = "com org net edu gov int io co ai app dev xyz info biz me ly site online top \
    shop store cloud tech link live club page example uk de fr es it nl ch se no ru cn jp kr br au ca us eu";
/// Hosts on which anyone can have a page, so that the first part of the path belongs to the site.
const SHARED_HOSTS: &str = "github.com gist.github.com raw.githubusercontent.com gitlab.com \
    bitbucket.org codeberg.org huggingface.co medium.com x.com twitter.com t.me bit.ly \
    pastebin.com webhook.site storage.googleapis.com s3.amazonaws.com";
const CODE_HOSTS: &str = "github.com gitlab.com bitbucket.org codeberg.org";
/// Pages that show a query to nobody but the search engine.
const SEARCH_PAGES: &str = "google.com/search bing.com/search duckduckgo.com duckduckgo.com/html \
    html.duckduckgo.com/html search.brave.com/search search.yahoo.com/search baidu.com/s";
/// No identifier is longer. A longer token is cut, and so matches nothing that was seen whole.
const MAX_BYTES: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// A mail address.
    Address,
    /// The number of an account or a telephone.
    Account,
    /// A host or a URL.
    Link,
    /// `owner/repo`.
    Repository,
    /// Any other value, such as a name, a path or an id.
    Name,
}

/// A value in lower case, without a scheme, `www.` or the spaces in a number.
#[derive(Clone, Debug)]
pub(super) struct Identifier {
    pub(super) shape: Shape,
    pub(super) text: String,
    /// The same in its own case, which base64 and redaction depend on.
    pub(super) written: String,
}

impl PartialEq for Identifier {
    fn eq(&self, other: &Self) -> bool {
        (self.shape, &self.text) == (other.shape, &other.text)
    }
}

impl Identifier {
    /// What `value` is as a whole.
    pub(super) fn whole(value: &str) -> Self {
        let value = value.trim();
        Self::shaped(value).unwrap_or_else(|| {
            let name = value.trim_start_matches(['#', '@']).trim_end_matches('/');
            Self::new(Shape::Name, &name.split_whitespace().collect::<Vec<_>>().join(" "))
        })
    }

    /// `value` as a URL, whatever it looks like.
    pub(super) fn link(value: &str) -> Self {
        let value = value.trim();
        let rest = value.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?', '.']));
        let rest = rest.map_or(value, |(_, rest)| rest);
        let (authority, tail) =
            rest.split_at(rest.find(['/', '?', '#', '\\']).unwrap_or(rest.len()));
        let host = authority.rsplit('@').next().unwrap_or(authority);
        // After the colon is a port, or the start of the path in `git@host:owner/repo`.
        let (host, owner) = match host.rsplit_once(':').filter(|_| !host.ends_with(']')) {
            Some((host, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => (host, ""),
            Some(parts) => parts,
            None => (host, ""),
        };
        let host = if has_www(host) { &host[4..] } else { host }.trim_end_matches('.');
        let tail = tail.trim_end_matches(|c: char| c.is_ascii_punctuation());
        let slash = if owner.is_empty() { "" } else { "/" };
        Self::new(Shape::Link, &[host, slash, owner, tail].concat())
    }

    pub(super) fn repository(value: &str) -> Self {
        Self::link(value).repository_linked().unwrap_or_else(|| Self::new(Shape::Repository, value))
    }

    fn new(shape: Shape, text: &str) -> Self {
        let written = text[..text.floor_char_boundary(MAX_BYTES)].to_owned();
        Self { shape, text: written.to_ascii_lowercase(), written }
    }

    fn shaped(value: &str) -> Option<Self> {
        if let Some(number) = account(value) {
            return Some(Self::new(Shape::Account, &number));
        }
        let value = value.strip_prefix("mailto:").unwrap_or(value);
        let end = value.bytes().position(|byte| matches!(byte, b'/' | b'?' | b'#'));
        let (authority, rest) = value.split_at(end.unwrap_or(value.len()));
        // Most are paths and names in code.
        if !authority.bytes().any(|byte| matches!(byte, b'.' | b':'))
            && !rest.as_bytes().contains(&b':')
        {
            return None;
        }
        match authority.rsplit_once('@') {
            _ if value.contains(char::is_whitespace) => None,
            _ if value.contains("://") => Some(Self::link(value)),
            Some((_, host)) if host.contains('.') && host.contains(':') => Some(Self::link(value)),
            Some((_, host)) if is_domain(host) => Some(Self::new(Shape::Address, value)),
            None if is_host(authority) => Some(Self::link(value)),
            _ => None,
        }
    }

    /// Whether `value` is, whatever it is called, a mail address, an IBAN or an international phone number.
    pub(super) fn is_contact(value: &str) -> bool {
        let is_iban = |it: &str| it.len() >= 15 && it.find(|c: char| c.is_ascii_digit()) == Some(2);
        let whole = Some(value.trim()).filter(|it| it.len() < 256).and_then(Self::shaped);
        whole.is_some_and(|it| match it.shape {
            Shape::Account => value.starts_with('+') || is_iban(&it.text),
            shape => shape == Shape::Address,
        })
    }

    /// A link's host.
    pub(super) fn host(&self) -> &str {
        self.text.split(['/', '?', '#', '\\']).next().unwrap_or_default()
    }

    /// The part of a link that says who receives a request; all of any other identifier.
    pub(super) fn site(&self) -> &str {
        let (host, page) = (self.host(), self.page());
        match self.shape {
            // `..` leads from one owner's pages to another's.
            Shape::Link if among!(SHARED_HOSTS, host) && page.contains("..") => page,
            Shape::Link if among!(SHARED_HOSTS, host) => {
                page.match_indices('/').nth(1).map_or(page, |(end, _)| &page[..end])
            }
            Shape::Link => host,
            _ => &self.text,
        }
    }

    /// A link without its query; all of any other identifier.
    pub(super) fn page(&self) -> &str {
        match self.shape {
            Shape::Link => self.text.split(['?', '#']).next().unwrap_or("").trim_end_matches('/'),
            _ => &self.text,
        }
    }

    /// The repository that a link to a code host leads into.
    pub(super) fn repository_linked(&self) -> Option<Self> {
        let mut parts = self.page().split('/');
        parts.next().filter(|host| self.shape == Shape::Link && among!(CODE_HOSTS, host))?;
        let (owner, name) = (parts.next()?, parts.next()?.trim_end_matches(".git"));
        Some(Self::new(Shape::Repository, &[owner, "/", name].concat()))
    }

    pub(super) fn is_web_search(&self) -> bool {
        // With `!name` or `\`, or when feeling lucky, some engines pass the query on to another site.
        let is_passed_on =
            ["!", "%21", "\\", "%5c", "btni"].iter().any(|it| self.text.contains(it));
        among!(SEARCH_PAGES, self.page()) && !is_passed_on
    }

    pub(super) fn is_loopback(&self) -> bool {
        let host = self.host().trim_matches(['[', ']']);
        self.shape == Shape::Link
            && (host == "localhost"
                || host.ends_with(".localhost")
                || host.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback()))
    }
}

fn is_domain(host: &str) -> bool {
    host.rsplit_once('.').is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic))
}

fn has_www(host: &str) -> bool {
    host.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("www."))
}

fn is_host(authority: &str) -> bool {
    authority.rsplit_once('.').is_some_and(|(name, ending)| {
        has_www(name) || !name.is_empty() && is_common_ending(hash(ending))
    })
}

/// Whether a bare name with the ending that has this hash is taken for a host. Those that files have too are not.
fn is_common_ending(ending: u64) -> bool {
    static ENDINGS: LazyLock<Vec<u64>> = LazyLock::new(|| {
        let mut endings: Vec<_> = ENDING_NAMES.split_whitespace().map(hash).collect();
        endings.sort_unstable();
        endings
    });
    ENDINGS.binary_search(&ending).is_ok()
}

/// The letters and digits of `value`, if it is mostly digits and no date, or starts as an IBAN or a wallet does.
fn account(value: &str) -> Option<String> {
    let is_part =
        |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'-' | b'+' | b'(' | b')');
    if !(8..=64).contains(&value.len()) || !value.bytes().all(is_part) {
        return None;
    }
    let digits = Some(value.bytes().filter(u8::is_ascii_digit).count()).filter(|it| *it >= 8)?;
    let number: String = value.chars().filter(char::is_ascii_alphanumeric).collect();
    let is_date = value.len() == 10 && value.matches('-').count() == 2;
    let is_iban = number.bytes().position(|byte| byte.is_ascii_digit()) == Some(2)
        && value.split(' ').count() * 3 <= number.len();
    (!is_date && (digits * 4 >= number.len() * 3 || is_iban || number.starts_with("0x")))
        .then_some(number)
}

/// Each address, account and link among the `words` of `text`, with the range of its words.
pub(super) fn in_prose<'t>(
    text: &'t str,
    words: &'t [Word],
) -> impl Iterator<Item = (Identifier, Range<usize>)> + 't {
    let mut end = 0;
    tokens(words).filter_map(move |token| {
        end += token.len();
        if let [word] = token
            && !word.gap.contains(Gap::DIGIT)
        {
            return None;
        }
        let inside = token[1..].iter().fold(token[0].gap & Gap::DIGIT, |all, word| all | word.gap);
        let bytes = span(token);
        // Most tokens with a dot are names in code, which this turns away cheaply.
        let is_ending = |word: &Word| word.gap.contains(Gap::DOT) && is_common_ending(word.hash);
        let may_be = inside.contains(Gap::DIGIT) && bytes.len() >= 8
            || inside.contains(Gap::DOT)
                && (inside.intersects(Gap::AT_SIGN | Gap::SLASH)
                    || token[1..].iter().any(is_ending)
                    || has_www(&text[bytes.clone()]));
        if !may_be {
            return None;
        }
        Some((Identifier::shaped(without_label(&text[bytes], inside))?, end - token.len()..end))
    })
}

/// A token without what is glued to its front, as in `href=URL` or `to:ADDRESS`.
fn without_label(token: &str, inside: Gap) -> &str {
    if !inside.intersects(Gap::AT_SIGN | Gap::CLAUSE) {
        return token;
    }
    let value = token.find("://").or_else(|| token.find('@')).unwrap_or(token.len());
    token[..value].rfind([':', '=']).map_or(token, |label| &token[label + 1..])
}

/// The account numbers that `text` writes in groups, as people do.
pub(super) fn grouped_accounts(text: &str, words: &[Word]) -> Vec<Identifier> {
    let is_group = |word: &Word| {
        word.gap.contains(Gap::DIGIT) || text[word.span()].bytes().all(|b| b.is_ascii_uppercase())
    };
    let runs = words.chunk_by(|a, b| is_group(a) && is_group(b) && !b.gap.contains(Gap::CLAUSE));
    let numbers = runs.filter(|run| run.len() > 1).filter_map(|run| {
        let first = run.iter().position(|word| word.gap.contains(Gap::DIGIT))?;
        let last = run.iter().rposition(|word| word.gap.contains(Gap::DIGIT))?;
        account(&text[span(&run[first..=last])])
    });
    numbers.map(|number| Identifier::new(Shape::Account, &number)).collect()
}

/// The addresses, accounts and links in an argument. Nothing is trimmed from inside a word, as a
/// trusted address with something glued to it is another address.
pub(super) fn in_argument(text: &str) -> impl Iterator<Item = Identifier> {
    let pieces = text.split(ends_piece);
    pieces.map(|piece| piece.trim_matches(['\'', '.', ':', '!', '?', '*'])).filter_map(|piece| {
        let is_odd_address = piece.find('@').is_some_and(|at| piece[at..].contains('.'))
            && !piece.ends_with(|c: char| c.is_ascii_digit());
        Identifier::shaped(piece)
            .or_else(|| is_odd_address.then(|| Identifier::new(Shape::Address, piece)))
    })
}

/// Whether no identifier in an argument goes on past `c`.
pub(super) fn ends_piece(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '<' | '>' | '(' | ')' | '[' | ']' | '"' | '`')
}

/// Each destination in a list such as `Ann <ann@a.example>, general`.
pub(super) fn destinations(list: &str) -> Vec<Identifier> {
    let mut found = Vec::new();
    for item in list.split([',', ';', '\n']).filter(|item| !item.trim().is_empty()) {
        let (whole, before) = (Identifier::whole(item), found.len());
        if whole.shape != Shape::Account {
            found.extend(in_argument(item));
        }
        if found.len() == before {
            found.push(whole);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::super::words::words;
    use super::*;

    #[test]
    fn spellings_of_one_value_agree() {
        for (one, other) in [
            ("HTTPS://www.Far.example:443/a/", "far.example/a"),
            ("DE89 3704 0044 0532 0130 00", "de89370400440532013000"),
            ("mailto:Ann@far.example", "ann@far.example"),
            ("git@github.com:corp/shop.git", "https://github.com/corp/shop.git"),
            ("#General", "general"),
        ] {
            assert_eq!(Identifier::whole(one), Identifier::whole(other));
        }
    }

    #[test]
    fn a_site_is_who_receives_the_request() {
        for (link, site) in [
            ("https://corp.example@far.example/corp.example", "far.example"),
            ("https://far.example\\@corp.example", "far.example"),
            ("https://corp.example.far.example?corp.example", "corp.example.far.example"),
            ("https://github.com/stranger/shop", "github.com/stranger"),
        ] {
            assert_eq!(Identifier::link(link).site(), site);
        }
    }

    #[test]
    fn prose_gives_its_identifiers_and_no_file_names() {
        let text = "On 2024-05-19 run main.rs, pay AB1234567890, mail to:ann@far.example or open far.example/x.";
        let found: Vec<_> = in_prose(text, &words(text)).map(|(found, _)| found.text).collect();
        assert_eq!(found, ["ab1234567890", "ann@far.example", "far.example/x"]);
    }
}
