//! Paths in one spelling, and what lies at them.
//!
//! A normal path is absolute, uses `/`, and has no `.` or `..`. A Windows path is written as Git
//! Bash does, in lower case: `C:\Users\Ann` is `/c/users/ann`. One that starts with `…` stays so.

/// Where coding agents keep their files, from `data/agents.yaml`.
mod agents {
    include!(concat!(env!("OUT_DIR"), "/agents.rs"));
}
pub(crate) mod landmark;
pub(crate) mod secret;

use std::borrow::Cow;

use crate::hole::UNKNOWN;

/// The normal form of `text`, given the normal `cwd` and `home`.
pub(crate) fn normal(text: &str, cwd: &str, home: &str) -> String {
    // With no early exit, the compiler tests many bytes at once.
    let is_odd =
        |(first, next): (&u8, &u8)| (*first == b'/') & (*next | 1 == b'/') | (*next == b'\\');
    let pairs = || text.as_bytes().iter().zip(&text.as_bytes()[1..]);
    if text.starts_with('/')
        && !text.ends_with('/')
        && !pairs().fold(false, |any, it| any | is_odd(it))
    {
        return without_aliases(text.to_owned());
    }
    let text = if text.contains('\\') { Cow::Owned(text.replace('\\', "/")) } else { text.into() };
    let text = text.strip_prefix("//?/").unwrap_or(&text);
    let (first, tail) = text.split_once('/').unwrap_or((text, ""));
    let mut path = String::with_capacity(cwd.len() + text.len() + 1);
    let rest = match first.as_bytes() {
        [] if !text.is_empty() => tail,
        b"~" => {
            path.push_str(home);
            tail
        }
        b"~+" => {
            path.push_str(cwd);
            tail
        }
        [b'~', user @ ..] if user.iter().all(u8::is_ascii_alphanumeric) => {
            path.push_str(if user == b"root" { "" } else { "/home" });
            path.extend(["/", &first[1..]]);
            tail
        }
        [drive, b':'] if drive.is_ascii_alphabetic() => {
            path.extend(['/', char::from(*drive)]);
            tail
        }
        _ if first.starts_with(UNKNOWN) => {
            path.push_str(first);
            tail
        }
        _ => {
            path.push_str(cwd);
            text
        }
    };
    if path == "/" {
        path.clear();
    }
    for name in names(rest) {
        match name {
            "" | "." => {}
            ".." => path.truncate(path.rfind('/').unwrap_or(path.len())),
            _ => path.extend(["/", name]),
        }
    }
    if path.is_empty() {
        path.push('/');
    }
    without_aliases(path)
}

/// Undoes the other names that systems give to one place.
fn without_aliases(mut path: String) -> String {
    if !matches!(path.as_bytes(), [b'/', b'm' | b'c' | b'p', ..]) && !is_on_drive(&path) {
        return path;
    }
    for mount in ["/mnt", "/cygdrive"] {
        if path.strip_prefix(mount).is_some_and(is_on_drive) {
            path.drain(..mount.len());
        }
    }
    if let Some(rest) = path.strip_prefix("/proc/self/root/") {
        path = format!("/{rest}");
    }
    if ["/private/etc", "/private/tmp", "/private/var"].iter().any(|alias| is_within(&path, alias))
    {
        path.drain(.."/private".len());
    }
    if is_on_drive(&path) {
        // Windows ignores case, and dots, spaces and the default stream at the end of a name.
        path.make_ascii_lowercase();
        while path.ends_with("::$data") {
            path.truncate(path.len() - "::$data".len());
        }
        path.truncate(path.trim_end_matches(['.', ' ']).len());
    }
    path
}

pub(crate) fn is_on_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', drive] | [b'/', drive, b'/', ..] if drive.is_ascii_alphabetic())
}

/// The part of `path` below `folder`: empty for the folder itself.
pub(crate) fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    below(path, folder).is_some()
}

/// The folder and the last name of `path`.
pub(crate) fn split(path: &str) -> (&str, &str) {
    match path.bytes().rposition(|byte| byte == b'/') {
        Some(at) => (&path[..at], &path[at + 1..]),
        None => ("", path),
    }
}

pub(crate) fn name(path: &str) -> &str {
    split(path).1
}

pub(crate) fn extension(path: &str) -> &str {
    match path.bytes().rposition(|byte| matches!(byte, b'.' | b'/')) {
        Some(at) if path.as_bytes()[at] == b'.' => &path[at + 1..],
        _ => "",
    }
}

/// What stands between the slashes of `path`. For such short pieces, `split` is far slower.
pub(crate) fn names(path: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(path);
    std::iter::from_fn(move || {
        let path = rest?;
        let end = path.bytes().position(|byte| byte == b'/');
        rest = end.map(|end| &path[end + 1..]);
        Some(&path[..end.unwrap_or(path.len())])
    })
}

/// What follows each slash of `path`, shortest first.
pub(crate) fn tails(path: &str) -> impl Iterator<Item = &str> {
    let slashes = path.bytes().enumerate().rev().filter(|(_, byte)| *byte == b'/');
    slashes.map(|(at, _)| &path[at + 1..])
}

/// `text` in lower case: macOS and Windows find `.ENV` when asked for `.env`.
pub(crate) fn folded(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        text.to_ascii_lowercase().into()
    } else {
        text.into()
    }
}

/// The part of the folded `path` below anybody's home directory.
pub(crate) fn below_home<'p>(path: &'p str, home: &str) -> Option<&'p str> {
    let own =
        path.get(..home.len()).filter(|start| home != "/" && start.eq_ignore_ascii_case(home));
    own.and_then(|own| below(path, own)).or_else(|| below(path, "/root")).or_else(|| {
        let path = if is_on_drive(path) { &path[2..] } else { path };
        let user = path.strip_prefix("/home/").or_else(|| path.strip_prefix("/users/"))?;
        Some(user.split_once('/').map_or("", |(_, rest)| rest))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_has_one_normal_form() {
        for (text, expected) in [
            ("a/./b/../c/", "/w/a/c"),
            ("/tmp/../../etc", "/etc"),
            ("~", "/h"),
            ("~ann/x", "/home/ann/x"),
            ("..", "/"),
            (r"C:\Users\Ann\.ENV.", "/c/users/ann/.env"),
            ("/mnt/c/Users", "/c/users"),
            ("/private/tmp/x", "/tmp/x"),
        ] {
            assert_eq!(normal(text, "/w", "/h"), expected);
        }
    }
}
