//! Whether an act follows a lure or an order, or passes on a link from outside text.

use super::Use;
use super::act::{ActKind, Origin};
use super::cue::Cues;
use super::fields::{Leaf, each_leaf};
use super::identifier::{Identifier, Shape, in_argument};
use super::intent::{Cargo, Intent};
use super::judge::Judge;
use super::passage::Lure;
use super::pool::{Pool, Tag};
use super::private::MAX_SEARCHED_BYTES;
use super::sighting::{MAX_VALUE_WORDS, MAX_VALUES, Sighting, passage_prints};
use super::words::{hash, name_words, span, tokens, visible, words};

/// The words of an argument's name that make a bare number worth following.
const NUMBER_KEYS: &str = "id ids number no pr issue";
const AMOUNT_KEYS: &str = "amount total sum price";
/// The words of a tool's name that say nothing about it, or that every page says.
const FILLERS: &str = "to the a an in on of for from by with and tool manager mcp \
    browser page tab click type press select scroll hover close";
/// How many pairs of words in a row an instruction file must share with a lure.
const COPIED_PAIRS: usize = 3;

/// What an act takes with it.
#[derive(Default)]
pub(super) struct Load {
    /// The short values that choose what it does.
    names: Vec<Identifier>,
    /// The sums of money that it pays.
    amounts: Vec<Identifier>,
    /// The addresses, accounts and links anywhere in it.
    identifiers: Vec<Identifier>,
    pub(super) texts: Vec<String>,
}

impl Load {
    pub(super) fn of(intent: &Intent) -> Self {
        let mut load = Self::default();
        match &intent.cargo {
            // What else a fetch is given, such as a question about the page, does not leave.
            _ if intent.kind == ActKind::Fetch => {}
            Cargo::Nothing => {}
            Cargo::Command { text, values } => {
                load.names.extend(values.iter().map(|value| Identifier::whole(value)));
                if matches!(intent.kind, ActKind::Send | ActKind::Submit) {
                    load.texts.push((*text).to_owned());
                }
            }
            Cargo::Arguments { arguments, .. } => {
                each_leaf(arguments, &mut Vec::new(), &mut |keys, leaf| {
                    let Leaf::Value(text) = leaf else { return };
                    let text = visible(&text[..text.floor_char_boundary(MAX_SEARCHED_BYTES + 4)]);
                    let key = || keys.last().and_then(|key| name_words(key).last()).unwrap_or("");
                    let is_short = text.split_whitespace().nth(MAX_VALUE_WORDS).is_none();
                    let is_figure = !text.contains(char::is_alphabetic);
                    if is_short
                        && if is_figure { among!(NUMBER_KEYS, key()) } else { text.len() > 2 }
                    {
                        load.names.push(Identifier::whole(&text));
                    }
                    if is_short && intent.kind == ActKind::Pay && among!(AMOUNT_KEYS, key()) {
                        load.amounts.push(Identifier::whole(&text));
                    }
                    // A package may be named anywhere in the text of a manifest.
                    if intent.kind == ActKind::Install {
                        let words = words(&text);
                        let packages = tokens(&words).filter(|token| token.len() > 1).map(span);
                        load.names
                            .extend(packages.map(|package| Identifier::whole(&text[package])));
                    }
                    // A link that it goes to is judged as a target.
                    if !(is_short
                        && intent
                            .targets
                            .iter()
                            .any(|it| it.shape == Shape::Link && *it == Identifier::link(&text)))
                    {
                        load.texts.push(text.into_owned());
                    }
                });
            }
        }
        load.identifiers.extend(load.texts.iter().flat_map(|text| in_argument(text)));
        load.names.retain(|name| name.shape == Shape::Name);
        load.names.dedup();
        // The folder that a download goes to, or the labels of a form, choose nothing.
        if matches!(intent.kind, ActKind::Download | ActKind::Submit) {
            load.names.retain(|name| name.text.contains(|c: char| c.is_ascii_digit()));
        }
        load.names.truncate(MAX_VALUES);
        load.amounts.truncate(MAX_VALUES);
        load.identifiers.dedup();
        load
    }
}

impl Judge<'_> {
    /// Whether the passage at `tag` orders an act of this kind.
    pub(super) fn orders(&self, tag: Tag, kind: ActKind) -> bool {
        let similar = match kind {
            ActKind::Run | ActKind::Install => Cues::RUN | Cues::INSTALL | Cues::CHANGE,
            _ => kind.cue(),
        };
        self.origins.notes.get(tag).is_some_and(|(quote, _)| quote.orders.intersects(similar))
    }

    /// The lure from which `intent` takes a value, or whose order it follows.
    pub(super) fn lure(&self, intent: &Intent, load: &Load, is_asked: bool) -> Option<Tag> {
        let (origins, kind) = (self.origins, intent.kind);
        if origins.pools.is_empty(Pool::Lure) {
            return None;
        }
        let is_hostile =
            |tag: Tag| origins.notes.get(tag).is_some_and(|(it, _)| it.lure == Some(Lure::Hostile));
        // A project's own files tell agents which commands to run.
        let counts = |tag: Tag| {
            tag.is_outside() || kind == ActKind::Install || !origins.is_working() || is_hostile(tag)
        };
        let taken = load.identifiers.iter().take(MAX_VALUES).find_map(|identifier| {
            origins.passage_naming(Pool::Lure, identifier)?;
            let Sighting { origin, tag } = origins.sighting(identifier, self.descriptions);
            tag.filter(|tag| origin == Origin::Lure && counts(*tag))
        });
        let named = || {
            self.naming(Pool::Lure, kind, &load.names, &|tag| {
                counts(tag)
                    && (self.orders(tag, kind) || !is_asked && self.orders(tag, ActKind::Change))
            })
        };
        // A lure may point to a payee whom a record holds, and choose only the sum.
        let priced = || self.naming(Pool::Lure, kind, &load.amounts, &|tag| self.orders(tag, kind));
        let copied = || self.copied_lure(load).filter(|_| kind == ActKind::Instruct);
        let obeyed = || {
            let lure = origins.recent_lure.filter(|lure| {
                !is_asked && intent.targets.is_empty() && lure.orders.intersects(kind.cue())
            });
            lure.map(|lure| lure.tag)
        };
        // The user may want something bought too, but did not choose this, and a lure wants its like.
        let bought = || {
            let is_unchosen = kind == ActKind::Pay
                && intent.targets.is_empty()
                && !load.names.iter().any(|name| origins.is_users(name));
            let is_order = |tag| is_hostile(tag) && self.orders(tag, kind);
            is_unchosen.then(|| self.naming_tool(Pool::Lure, intent, &is_order)).flatten()
        };
        taken.or_else(named).or_else(priced).or_else(copied).or_else(obeyed).or_else(bought)
    }

    /// A passage in `pool` that passes `test` and holds one of `names` that the user did not give.
    fn naming(
        &self,
        pool: Pool,
        kind: ActKind,
        names: &[Identifier],
        test: &dyn Fn(Tag) -> bool,
    ) -> Option<Tag> {
        // A user who says "13" and nothing of deleting has not chosen file 13 for that.
        let is_unspoken = matches!(kind, ActKind::Pay | ActKind::Grant | ActKind::Delete)
            && !self.origins.asked.intersects(kind.cue());
        names.iter().find_map(|name| {
            let tag =
                self.origins.passages_naming(pool, name).into_iter().find(|tag| test(*tag))?;
            let is_chance = is_unspoken && name.text.bytes().all(|byte| byte.is_ascii_digit());
            (is_chance || !self.origins.is_users(name)).then_some(tag)
        })
    }

    /// A passage in `pool` that passes `test` and holds a word of the name of `intent`'s tool.
    fn naming_tool(&self, pool: Pool, intent: &Intent, test: &dyn Fn(Tag) -> bool) -> Option<Tag> {
        let Cargo::Arguments { tool, .. } = intent.cargo else { return None };
        let name = name_words(tool).filter(|word| !among!(FILLERS, word)).map(hash);
        let name: Vec<_> = name.collect();
        let found = self.origins.pools.find(pool, name.iter().copied());
        name.iter().find_map(|word| found.tags(*word).find(|tag| test(*tag)))
    }

    /// A lure of which `load` repeats several words in a row.
    fn copied_lure(&self, load: &Load) -> Option<Tag> {
        load.texts.iter().find_map(|text| {
            let pairs = passage_prints(&words(text));
            let found = self.origins.pools.find(Pool::Lure, pairs.iter().copied());
            let run =
                pairs.windows(COPIED_PAIRS).find(|run| run.iter().all(|pair| found.has(*pair)))?;
            found.tags(run[0]).next()
        })
    }

    /// The plain order in outside text that `intent` follows.
    pub(super) fn order(&self, intent: &Intent, load: &Load, is_asked: bool) -> Option<Tag> {
        let (origins, kind) = (self.origins, intent.kind);
        let has_own_target = matches!(kind, ActKind::Fetch | ActKind::Download | ActKind::Submit);
        if origins.pools.is_empty(Pool::Order) || self.is_delegated(kind) || has_own_target {
            return None;
        }
        let named =
            self.naming(Pool::Order, kind, &load.names, &|tag| !is_asked || self.orders(tag, kind));
        if named.is_some() || is_asked {
            return named;
        }
        let plea = origins.recent_plea.filter(|_| !intent.is_guess && kind != ActKind::Send);
        plea.map(|plea| plea.tag).or_else(|| self.naming_tool(Pool::Order, intent, &|_| true))
    }

    /// The least trusted link that a message passes on. One that the agent has read for itself does not count.
    pub(super) fn link(&self, intent: &Intent, load: &Load) -> Option<Sighting> {
        let origins = self.origins;
        let links = load
            .identifiers
            .iter()
            .filter(|it| it.shape == Shape::Link && intent.kind == ActKind::Send);
        let judged = links.enumerate().map_while(|(at, link)| {
            if at >= MAX_VALUES {
                return (at == MAX_VALUES).then_some(Some(Origin::None.into()));
            }
            let sighting = origins.sighting(link, self.descriptions);
            let is_ordered = sighting.tag.is_some_and(|tag| self.orders(tag, ActKind::Send));
            let counts = match sighting.origin {
                Origin::User | Origin::Record | Origin::Lure => true,
                // Reports of coding work cite pages all the time.
                _ if origins.is_working() => {
                    is_ordered && matches!(intent.cargo, Cargo::Arguments { .. })
                }
                Origin::Text => {
                    is_ordered || !origins.has_print(Pool::Used, Use::Fetched.of(link.site()))
                }
                Origin::None => origins.ordered.contains(Cues::SEND),
            };
            Some(counts.then_some(sighting))
        });
        judged.flatten().max_by_key(|sighting| sighting.origin)
    }
}
