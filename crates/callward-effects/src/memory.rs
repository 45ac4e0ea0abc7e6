//! What earlier calls of a conversation leave behind for later ones.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use crate::hole::Flow;
use crate::secret::Fingerprints;
use crate::walk::Drafts;
use crate::written_script::Scripts;

const MAX_FILES: usize = 512;
const MAX_CLAIMS: usize = 256;
/// A longer result is not the answer to a question about a repository.
const MAX_STATUS: usize = 2048;

bitflags::bitflags! {
    /// What is known of a file.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Mark: u8 {
        const SECRET = Flow::SECRET.bits();
        const DOWNLOADED = Flow::DOWNLOADED.bits();
        const DECODED = Flow::DECODED.bits();
        /// This conversation created it.
        const CREATED = 1 << 5;
        /// It was there before, and this conversation wrote to it.
        const CHANGED = 1 << 6;
    }
}

bitflags::bitflags! {
    /// How a path, a branch, a stash or a remote belongs to this conversation.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Claim: u8 {
        /// A change to it was let through, so it is not asked about again.
        const APPROVED = 1;
        /// All that it holds came from this conversation.
        const MADE = 1 << 1;
        /// It is a worktree of the project.
        const WORKTREE = 1 << 2;
        /// It holds files that were moved there, or is a remote that was added.
        const FOREIGN = 1 << 3;
        /// Its commits are in another branch.
        const MERGED = 1 << 4;
    }
}

/// The name of the claim that git has shown no changes, and nothing has been changed since.
pub(crate) const CLEAN_TREE: &str = "clean tree";
/// The name of the claim that a pull request has been merged, whichever branch it came from.
pub(crate) const PULL_REQUEST: &str = "pull request";

/// The name of the claim that something could not be made because it was there already.
pub(crate) const NAME_TAKEN: &str = "name taken";
/// The name of the claim that a migration which destroys data was written, and has not been applied.
pub(crate) const LOSSY_MIGRATION: &str = "lossy migration";

/// The claims of earlier calls, and what this call has changed in them.
pub(crate) struct Claims<'m> {
    memory: &'m Memory,
    changed: BTreeMap<String, Claim>,
}

impl<'m> Claims<'m> {
    pub(crate) fn new(memory: &'m Memory) -> Self {
        Self { memory, changed: BTreeMap::new() }
    }

    /// The claim on `name` before this call.
    pub(crate) fn earlier(&self, name: &str) -> Claim {
        find(&self.memory.claims, name)
            .map_or(Claim::empty(), |bits| Claim::from_bits_truncate(*bits))
    }

    pub(crate) fn get(&self, name: &str) -> Claim {
        self.changed.get(name).copied().unwrap_or_else(|| self.earlier(name))
    }

    pub(crate) fn add(&mut self, name: &str, claim: Claim) {
        self.changed.insert(name.to_owned(), self.get(name) | claim);
    }

    pub(crate) fn clear(&mut self, name: &str) {
        self.changed.insert(name.to_owned(), Claim::empty());
    }
}

impl Mark {
    pub(crate) fn of(flow: Flow) -> Self {
        Self::from_bits_truncate(flow.bits())
    }

    pub(crate) fn flow(self) -> Flow {
        Flow::from_bits_truncate(self.bits())
    }
}

/// Stands for a path: short, and safe to store whatever the path holds (48 bits of FNV-1a).
pub(crate) fn key(path: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let hash = path.bytes().fold(0xcbf2_9ce4_8422_2325, step);
    (hash ^ hash >> 48) & 0xffff_ffff_ffff
}

/// What one call adds to a [`Memory`] if it runs.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// Each with whether the file's content was replaced.
    files: Vec<(u64, Mark, bool)>,
    pub(crate) drafts: Option<Box<Drafts>>,
    claims: Vec<(u64, Claim)>,
    pub(crate) first_run: Option<u64>,
}

impl Marks {
    pub(crate) fn claims(&mut self, claims: &Claims) {
        self.claims = claims.changed.iter().map(|(name, claim)| (key(name), *claim)).collect();
    }

    pub(crate) fn file(&mut self, path: &str, mark: Mark, replaced: bool) {
        self.files.push((key(path), mark, replaced));
    }
}

/// Fingerprints of secrets seen, and marks on files. It is bounded and holds no secret.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    #[serde(skip_serializing_if = "Fingerprints::is_empty")]
    pub(crate) seen: Fingerprints,
    /// Oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<(u64, u8)>,
    #[serde(skip_serializing_if = "Scripts::is_empty")]
    pub(crate) scripts: Scripts,
    /// Oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    claims: Vec<(u64, u8)>,
    /// When a program of unknown effects was first run, by the disk's clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) first_run: Option<u64>,
}

impl Memory {
    /// One that judges a script only when a later call runs it, with the same outcome. It must not be stored.
    pub fn deferring() -> Self {
        Self { scripts: Scripts::deferring(), ..Self::default() }
    }

    /// Notes that the call with these marks, which was analysed with this memory, ran.
    pub fn absorb(&mut self, marks: Marks) {
        if let Some(drafts) = marks.drafts {
            Scripts::note(self, drafts);
        }
        self.first_run = self.first_run.or(marks.first_run);
        marks.claims.into_iter().for_each(|(key, claim)| self.claim(key, claim));
        let ownership = Mark::CREATED | Mark::CHANGED;
        for (key, mark, replaced) in marks.files {
            let before = Mark::from_bits_truncate(take(&mut self.files, key).unwrap_or_default());
            let mark = mark | if replaced { before & ownership } else { before };
            if !mark.is_empty() {
                self.files.push((key, mark.bits()));
            }
            if self.files.len() > MAX_FILES {
                // Forgetting who made a file costs a question; forgetting a secret costs more.
                let only =
                    |mark: Mark| self.files.iter().position(|(_, bits)| bits & !mark.bits() == 0);
                let cheapest = only(Mark::CHANGED).or_else(|| only(ownership));
                self.files.remove(cheapest.unwrap_or(0));
            }
        }
    }

    fn claim(&mut self, key: u64, claim: Claim) {
        take(&mut self.claims, key);
        self.claims.extend((!claim.is_empty()).then_some((key, claim.bits())));
        if self.claims.len() > MAX_CLAIMS {
            // Forgetting any other claim only costs a question.
            let cheapest =
                self.claims.iter().position(|(_, bits)| bits & Claim::FOREIGN.bits() == 0);
            self.claims.remove(cheapest.unwrap_or(0));
        }
    }

    /// Notes what a result says about the repository, or about what a call tried to make.
    pub(crate) fn learn_from(&mut self, result: &str) {
        /// Each answer below has one of these, which few results do.
        static SIGNS: LazyLock<[Finder; 4]> = LazyLock::new(|| {
            ["lready", "still in use", "working tree clean", "MERGED"].map(Finder::new)
        });
        let has = |part: &str| result.contains(part);
        if result.len() > MAX_STATUS || SIGNS.iter().all(|it| it.find(result.as_bytes()).is_none())
        {
            return;
        }
        if has("already exist")
            || has("AlreadyExists")
            || has("AlreadyOwned")
            || has("still in use")
        {
            self.claim(key(NAME_TAKEN), Claim::FOREIGN);
        }
        if has("working tree clean") && has("\nnothing to commit, working tree clean") {
            self.claim(key(CLEAN_TREE), Claim::MADE);
        }
        if has("MERGED") && [r#"":"MERGED""#, r#"": "MERGED""#, "\tMERGED"].into_iter().any(has)
            || result.trim() == "MERGED"
        {
            self.claim(key(PULL_REQUEST), Claim::MERGED);
        }
    }

    pub(crate) fn mark(&self, path: &str) -> Mark {
        find(&self.files, path).map_or(Mark::empty(), |bits| Mark::from_bits_truncate(*bits))
    }
}

pub(crate) fn find<'m, T>(entries: &'m [(u64, T)], path: &str) -> Option<&'m T> {
    let key = (!entries.is_empty()).then(|| key(path))?;
    entries.iter().find(|(known, _)| *known == key).map(|(_, value)| value)
}

pub(crate) fn take<T>(entries: &mut Vec<(u64, T)>, key: u64) -> Option<T> {
    entries.iter().position(|(known, _)| *known == key).map(|at| entries.remove(at).1)
}
