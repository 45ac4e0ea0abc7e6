//! Lists of words, written as one string with spaces between them.
//!
//! Nearly every lookup is of a word that is not there. The macros settle most of those with a
//! [`Sieve`] that is worked out when the program is compiled.

/// Whether a word is on a constant list.
macro_rules! listed {
    ($list:expr, $word:expr $(,)?) => {
        const { $crate::list::Sieve::of_words($list) }.finds($list, $word)
    };
}

/// Whether a path is at or below one of the folders on a constant list.
macro_rules! within_any {
    ($list:expr, $path:expr $(,)?) => {
        const { $crate::list::Sieve::of_first_names($list) }.holds_path($list, $path)
    };
}

/// A bit for each word of a list, by its length and its ends, whatever their case.
#[derive(Clone, Copy)]
pub struct Sieve(u128);

/// The bit of `word` in a [`Sieve`].
pub const fn bit(word: &[u8]) -> u32 {
    match word {
        [] => 0,
        [first, ..] => {
            let (first, last) = (*first as u32 | 0x20, word[word.len() - 1] as u32 | 0x20);
            (first * 29 + last * 11 + (word.len() as u8 as u32) * 37) % u128::BITS
        }
    }
}

/// `path` up to the slash after its first name.
const fn first_name(path: &[u8]) -> &[u8] {
    let mut end = 0;
    while end < path.len() && (end == 0 || path[end] != b'/') {
        end += 1;
    }
    path.split_at(end).0
}

impl Sieve {
    /// The sieve of `list`.
    pub const fn of_words(list: &str) -> Self {
        Self::of(list.as_bytes(), false)
    }

    pub(crate) const fn of_first_names(folders: &str) -> Self {
        Self::of(folders.as_bytes(), true)
    }

    const fn of(mut list: &[u8], are_paths: bool) -> Self {
        let mut bits = 0;
        while !list.is_empty() {
            let mut end = 0;
            while end < list.len() && !list[end].is_ascii_whitespace() {
                end += 1;
            }
            let (word, rest) = list.split_at(end);
            bits |= 1 << bit(if are_paths { first_name(word) } else { word });
            list = rest.trim_ascii_start();
        }
        Self(bits)
    }

    /// False if `word` is not on the list in any case.
    #[inline]
    pub fn admits(self, word: &[u8]) -> bool {
        self.0 >> bit(word) & 1 == 1
    }

    /// Whether `word` is on `list`, whose sieve this is.
    #[inline]
    pub(crate) fn finds(self, list: &str, word: &str) -> bool {
        self.admits(word.as_bytes()) && is_listed(list, word)
    }

    #[inline]
    pub(crate) fn holds_path(self, folders: &str, path: &str) -> bool {
        let first = first_name(path.as_bytes());
        self.admits(first) && is_within_any(folders, &path[..first.len()], path)
    }
}

/// Whether `word` is on a `list` that is not constant.
pub fn is_listed(list: &str, word: &str) -> bool {
    may_hold(list, word) && list.split_ascii_whitespace().any(|item| item == word)
}

fn is_within_any(folders: &str, first_name: &str, path: &str) -> bool {
    may_hold(folders, first_name)
        && folders.split_ascii_whitespace().any(|folder| crate::path::is_within(path, folder))
}

/// In a long list, the search for a substring is many times quicker than going word by word.
fn may_hold(list: &str, word: &str) -> bool {
    list.len() < word.len() + 32 || list.contains(word)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_list_has_its_words_and_no_part_of_one() {
        const LIST: &str = "a  rm\n/etc/cron.d .config/fish süß";
        assert!(LIST.split_whitespace().all(|word| listed!(LIST, word)));
        assert!(!["", "r", "RM", "a rm", "/etc"].iter().any(|word| listed!(LIST, word)));
        assert!(["a", "/etc/cron.d/x", ".config/fish"].iter().all(|it| within_any!(LIST, it)));
        assert!(!["", "/", "/etc", "/etc/cron.daily"].iter().any(|it| within_any!(LIST, it)));
    }
}
