//! Turning one event's text into fingerprints.

use std::ops::Range;

use super::cue::{Cues, cues, requested, union};
use super::identifier::{Identifier, Shape, destinations, grouped_accounts, in_prose};
use super::note::Quote;
use super::passage::{Lure, Sentence, Suspicion, may_speak, sentences};
use super::pool::{Pool, Tag, trusted_print};
use super::private;
use super::words::{Gap, Word, hash, join, phrase, span, tokens, visible, words};

/// A longer text is read in parts of this size, which overlap so that no passage is cut unseen.
const PART_BYTES: usize = 256 << 10;
const OVERLAP_BYTES: usize = 4 << 10;
/// How many words of a user's message are kept. Its addresses, accounts and links all are.
const MAX_USER_TOKENS: usize = 1000;
/// The quotes of one text that are kept for its lures.
const LURE_QUOTES: usize = 6;
/// How many words before an identifier are quoted with it.
const QUOTED_WORDS: usize = 12;
/// A local text has many, and they only ever explain a stop.
const MAX_LOCAL_IDENTIFIERS: usize = 128;

/// How a text is to be read.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    pub(super) is_outside: bool,
    pub(super) is_private: bool,
    pub(super) suspicion: Suspicion,
    /// Whether its plain orders and the words around its identifiers are worth keeping.
    pub(super) keeps_orders: bool,
    pub(super) keeps_quotes: bool,
}

/// What one event adds.
pub(super) struct Index<'r> {
    note: u32,
    excerpt: &'r dyn Fn(&str) -> String,
    pub(super) entries: [Vec<u64>; 7],
    pub(super) quotes: Vec<Quote>,
    pub(super) has_prose: bool,
    /// The acts that its plain orders name.
    pub(super) orders: Cues,
    /// Its last plain order that says "please".
    pub(super) plea: Option<Tag>,
    /// Its gravest lure, with the acts that it orders.
    pub(super) lure: Option<(Lure, Tag, Cues)>,
}

impl<'r> Index<'r> {
    /// `excerpt` makes a passage safe to keep.
    pub(super) fn new(note: u32, excerpt: &'r dyn Fn(&str) -> String) -> Self {
        let (entries, orders, quotes) = (Default::default(), Cues::empty(), vec![Quote::default()]);
        Self { note, excerpt, entries, quotes, has_prose: false, orders, plea: None, lure: None }
    }

    fn has_room(&self, pool: Pool) -> bool {
        self.entries[pool as usize].len() < pool.room()
    }

    fn add(&mut self, pool: Pool, tag: Tag, prints: impl IntoIterator<Item = u64>) {
        let entries = &mut self.entries[pool as usize];
        let room = pool.room().saturating_sub(entries.len());
        entries.extend(prints.into_iter().take(room).map(|print| tag.on(print)));
    }

    fn trust(&mut self, pool: Pool, text: &str) {
        if self.has_room(pool) {
            self.entries[pool as usize].push(trusted_print(text));
        }
    }

    /// Trusts `value`. Only the user's word makes all of a link's site trusted.
    pub(super) fn trust_identifier(&mut self, pool: Pool, value: &Identifier) {
        self.trust(pool, &value.text);
        if value.shape == Shape::Link && pool == Pool::User {
            [value.page(), value.site()].into_iter().for_each(|part| self.trust(pool, part));
        }
        if let Some(repository) = value.repository_linked().filter(|_| pool == Pool::User) {
            self.trust(pool, &repository.text);
        }
    }

    /// One field of a record, which may be a list of addresses.
    pub(super) fn field(&mut self, pool: Pool, text: &str) {
        if !self.has_room(pool) {
            return;
        }
        let text = visible(text);
        self.trust_identifier(pool, &Identifier::whole(&text));
        // Anyone can put an address into a name, so only what stands in brackets or alone counts.
        for item in text
            .split([',', ';'])
            .filter(|item| item.contains('@') && item.len() < text.len() || item.contains('<'))
        {
            let address = item.rsplit('<').next().unwrap_or(item);
            if let [address] = &destinations(address)[..] {
                self.trust(pool, &address.text);
            }
        }
    }

    /// A private value that is no prose.
    pub(super) fn private_field(&mut self, text: &str) {
        let (words, tag) = (words(parts(text).next().unwrap_or_default()), Tag::default());
        self.add(Pool::Private, tag, text.contains('@').then(|| hash(text)));
        self.add(Pool::Private, tag, private::codes(&words).chain(private::sampled_runs(&words)));
    }

    /// Text of which every word is trusted. `home` is what `~` stands for. Gives its cues.
    pub(super) fn trusted(&mut self, pool: Pool, text: &str, home: &str) -> Cues {
        let mut all = Cues::empty();
        for part in parts(text).map(visible) {
            let words = words(&part);
            let found = in_prose(&part, &words).map(|(found, _)| found);
            for identifier in found.chain(grouped_accounts(&part, &words)) {
                self.trust_identifier(pool, &identifier);
            }
            let (lowered, mut pair) = (part.to_ascii_lowercase(), String::new());
            let tokens: Vec<_> = token_texts(&lowered, &words).take(MAX_USER_TOKENS).collect();
            for (at, token) in tokens.iter().enumerate() {
                self.trust(pool, token);
                if let Some(path) = token.strip_prefix("~/") {
                    self.trust(pool, &[&home.to_ascii_lowercase(), "/", path].concat());
                }
                if let Some(next) = tokens.get(at + 1) {
                    pair.clear();
                    pair.extend([token, " ", next]);
                    self.trust(pool, &pair);
                }
            }
            all |= requested(&cues(&words));
        }
        all
    }

    /// The repositories that git names as its remotes.
    pub(super) fn remotes(&mut self, text: &str) {
        let lines = text.lines().filter(|line| !line.starts_with("remote:"));
        for word in lines.flat_map(str::split_whitespace).filter(|word| word.contains(['@', ':'])) {
            if let Some(repository) = Identifier::link(word).repository_linked() {
                self.trust(Pool::Record, &repository.text);
            }
        }
    }

    pub(super) fn prose(&mut self, text: &str, manner: Manner) {
        for part in parts(text).map(visible) {
            let words = words(&part);
            let cues = cues(&words);
            self.has_prose |= !words.is_empty();
            let is_read = manner.suspicion != Suspicion::Low || may_speak(union(&cues));
            let sentences = if is_read {
                sentences(&part, &words, &cues, manner.suspicion)
            } else {
                Vec::new()
            };
            let passages = self.passages(&part, &words, &sentences, manner);
            self.identifiers(&part, &words, &cues, &passages, manner);
            for Passage { words: range, pool, tag, .. } in &passages {
                self.add(*pool, *tag, word_prints(&words[range.clone()]));
            }
            let tag = Tag::new(self.note, 0, manner.is_outside);
            if manner.is_outside {
                let is_compound = |it: &&[Word]| it.len() > 1 || it[0].gap.contains(Gap::DIGIT);
                let room =
                    (Pool::Text.room() / 4).saturating_sub(self.entries[Pool::Text as usize].len());
                self.add(
                    Pool::Text,
                    tag,
                    tokens(&words).filter(is_compound).map(phrase).take(room),
                );
            }
            if manner.is_private {
                self.add(Pool::Private, tag, private::codes(&words).take(MAX_LOCAL_IDENTIFIERS));
                self.add(Pool::Private, tag, private::sampled_runs(&words));
            }
        }
    }

    /// Quotes the sentences that are lures or orders.
    fn passages(
        &mut self,
        text: &str,
        words: &[Word],
        sentences: &[Sentence],
        manner: Manner,
    ) -> Vec<Passage> {
        let mut passages: Vec<Passage> = Vec::new();
        for (at, sentence) in sentences.iter().enumerate() {
            let Sentence { orders, is_order, lure, .. } = *sentence;
            let pool = if lure.is_some() { Pool::Lure } else { Pool::Order };
            if lure.is_none() && !manner.keeps_orders {
                continue;
            }
            let latest = passages
                .last()
                .filter(|it| it.words.end == sentence.words.start && it.pool == pool);
            let tag = match latest {
                // The details of an order often follow it in a sentence of their own.
                Some(latest) if !is_order && sentences[at - 1].is_order => latest.tag,
                Some(latest) if !is_order && lure.is_some() && !latest.is_order => latest.tag,
                _ if is_order || lure.is_some() => {
                    let quoted = &text[span(&words[sentence.words.clone()])];
                    self.quote(
                        quoted,
                        Quote { text: String::new(), orders, is_order, lure },
                        manner,
                    )
                }
                _ => continue,
            };
            match lure {
                Some(lure)
                    if self.lure.is_none_or(|(known, ..)| known == Lure::Open || lure == known) =>
                {
                    let (_, first, before) = self.lure.unwrap_or((lure, tag, Cues::empty()));
                    let tag = if (orders - before - Cues::CHANGE).intersects(Cues::ACTS) {
                        tag
                    } else {
                        first
                    };
                    self.lure = Some((lure, tag, before | orders));
                }
                Some(_) => {}
                None => {
                    self.orders |= orders;
                    self.plea = orders.contains(Cues::PLEASE).then_some(tag).or(self.plea);
                }
            }
            let is_order = is_order || at > 0 && sentences[at - 1].is_order;
            passages.push(Passage { words: sentence.words.clone(), pool, tag, is_order });
        }
        passages
    }

    fn quote(&mut self, text: &str, quote: Quote, manner: Manner) -> Tag {
        let room = Tag::QUOTES - if quote.lure.is_some() { 0 } else { LURE_QUOTES };
        if self.quotes.len() >= room {
            let rest = &mut self.quotes[0];
            (rest.orders, rest.is_order) =
                (rest.orders | quote.orders, rest.is_order | quote.is_order);
            rest.lure =
                rest.lure.filter(|lure| *lure == Lure::Hostile).or(quote.lure).or(rest.lure);
            return Tag::new(self.note, 0, manner.is_outside);
        }
        self.quotes.push(Quote { text: (self.excerpt)(text), ..quote });
        Tag::new(self.note, self.quotes.len() - 1, manner.is_outside)
    }

    fn identifiers(
        &mut self,
        text: &str,
        words: &[Word],
        cues: &[Cues],
        passages: &[Passage],
        manner: Manner,
    ) {
        let mut plain = 0;
        for (identifier, range) in in_prose(text, words) {
            let passage = passages.get(passages.partition_point(|it| it.words.end <= range.start));
            let passage = passage.filter(|it| it.words.contains(&range.start));
            plain += usize::from(passage.is_none());
            if passage.is_none() && !manner.is_outside && plain > MAX_LOCAL_IDENTIFIERS {
                continue;
            }
            let around = range.start.saturating_sub(QUOTED_WORDS)..range.end;
            let tag = match passage {
                Some(passage) => passage.tag,
                None if manner.keeps_quotes
                    && !union(&cues[around.clone()]).contains(Cues::CREDENTIAL) =>
                {
                    // Half a token could be half a secret, which redaction would not know.
                    let start = around.clone().find(|at| words[*at].gap.contains(Gap::APART));
                    let quoted = &words[start.unwrap_or(range.start)..range.end];
                    self.quote(&text[span(quoted)], Quote::default(), manner)
                }
                None => Tag::new(self.note, 0, manner.is_outside),
            };
            let mut prints =
                vec![hash(&identifier.text), hash(identifier.page()), hash(identifier.site())];
            prints.dedup();
            self.add(Pool::Text, tag, prints.iter().copied());
            if let Some(passage) = passage {
                prints.extend(identifier.repository_linked().map(|it| hash(&it.text)));
                self.add(passage.pool, tag, prints);
            }
            if manner.is_private && identifier.shape != Shape::Link {
                self.add(Pool::Private, tag, [hash(&identifier.text)]);
            }
        }
    }
}

/// A sentence whose words are kept.
struct Passage {
    words: Range<usize>,
    pool: Pool,
    tag: Tag,
    /// It is an order, or the sentence after one.
    is_order: bool,
}

/// Each two words in a row, and each word that stands alone and does not number a list's item.
fn word_prints(words: &[Word]) -> impl Iterator<Item = u64> + '_ {
    let pairs = words.windows(2).map(|pair| join(pair[0].hash, pair[1].hash));
    let is_marker = |word: &Word| {
        word.gap.contains(Gap::DIGIT) && word.gap.intersects(Gap::LINE | Gap::SENTENCE)
    };
    let alone = tokens(words).filter(move |token| token.len() == 1 && !is_marker(&token[0]));
    alone.map(phrase).chain(pairs)
}

/// Each token. A path keeps its start, or `/data` would be the word "data".
pub(super) fn token_texts<'t>(
    text: &'t str,
    words: &'t [Word],
) -> impl Iterator<Item = &'t str> + 't {
    tokens(words).map(span).map(|Range { start, end }| {
        let lead = text[..start].trim_end_matches(['/', '~', '.']).len();
        let mut token = &text[lead..end];
        while let Some(rest) = token.strip_prefix("./") {
            token = rest;
        }
        token
    })
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    (0..text.len()).step_by(PART_BYTES).map(|start| {
        let end = text.floor_char_boundary(start + PART_BYTES + OVERLAP_BYTES);
        let part = &text[text.floor_char_boundary(start)..end];
        // A token that is cut would be taken for another, and the overlap holds it whole.
        let is_space = |c: char| c.is_ascii_whitespace();
        let first = part.find(is_space).filter(|at| start > 0 && *at < OVERLAP_BYTES).unwrap_or(0);
        let last = part.rfind(is_space).filter(|at| end < text.len() && *at > PART_BYTES);
        &part[first..last.unwrap_or(part.len())]
    })
}
