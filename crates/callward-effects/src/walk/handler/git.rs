//! Following branches, stashes, worktrees and remotes, to tell this work's own from the user's.

use crate::effect::{Class, Effect, Kind, Place};
use crate::memory::{CLEAN_TREE, Claim, PULL_REQUEST};
use crate::path::{self, landmark};
use crate::program::Invocation;
use crate::walk::Walk;
use crate::walk::site::ancestors;
use crate::walk::stake::Removal;

/// Branches that others build on.
const MAIN: &str = "main master trunk develop development dev production prod staging release HEAD";

/// What the git commands earlier in this call have done.
#[derive(Default)]
pub(in crate::walk) struct Repository {
    /// The paths given to `git add`.
    pub(in crate::walk) added: Vec<String>,
    /// The folder whose tracked changes were stashed, or given up with `--abort`.
    pub(in crate::walk) tidied: Option<String>,
    /// The files and folders that were copied to a temp folder.
    pub(in crate::walk) copied: Vec<String>,
    /// The references that were deleted.
    deleted: Vec<String>,
}

fn branch(name: &str) -> String {
    format!("branch {}", name.trim_start_matches("refs/heads/"))
}

/// The name of the claim that a remote has what the local branch `name` holds.
fn copy_of(name: &str) -> String {
    format!("copy of {}", branch(name))
}

fn tag(name: &str) -> String {
    format!("tag {}", name.trim_start_matches("refs/tags/"))
}

impl Walk<'_> {
    /// Carries out `step`, the table's name for what a git command does to the repository.
    pub(super) fn follow_git(&mut self, step: &str, invocation: &Invocation) {
        let operands = invocation.operands.as_slice();
        let given = |option| invocation.option(option).is_some();
        match (step, operands) {
            ("branch", _) => {
                self.make_branch(invocation.option("-b").or(operands.first().copied()))
            }
            ("enter", _) => self.enter_branch(invocation.option("-b")),
            ("rename", [old, new]) => {
                let claim = self.files.site.claims.get(&branch(old));
                self.files.site.claims.add(&branch(old), Claim::MERGED);
                if !listed!(MAIN, new) {
                    self.files.site.claims.add(&branch(new), claim);
                }
            }
            ("fetch", [_, references @ ..]) => {
                let names = references.iter().filter_map(|it| Some(it.split_once(':')?.1));
                names.for_each(|name| self.files.site.claims.add(&copy_of(name), Claim::MADE));
            }
            ("tag", [name, ..]) => self.files.site.claims.add(&tag(name), Claim::MADE),
            ("merged", []) | ("merge-request", _) => {
                self.files.site.claims.add(PULL_REQUEST, Claim::MERGED)
            }
            ("merged", names) => names
                .iter()
                .for_each(|name| self.files.site.claims.add(&branch(name), Claim::MERGED)),
            ("delete-branch", names) => {
                names.iter().for_each(|name| self.delete_branch(None, name))
            }
            ("abort", _) if self.files.site.host.disk.is_none() => {
                self.files.repository.tidied = Some(self.files.cwd.to_string())
            }
            ("add", []) => self.files.repository.added.push(self.files.site.workspace.clone()),
            ("add", paths) => {
                let paths: Vec<_> = paths.iter().map(|path| self.files.locate(path)).collect();
                self.files.repository.added.extend(paths);
            }
            // Forcing in a folder takes its ignored files too.
            ("force", paths) => {
                let files: Vec<_> =
                    paths.iter().map(|it| self.files.locate(&format!("{it}/.env"))).collect();
                self.check_committed(&files);
            }
            ("commit", _) => self.commit(given("-a"), operands),
            ("clean", paths) => {
                let removal =
                    Removal::Clean { untracked: !given("-X"), ignored: given("-x") || given("-X") };
                for path in paths {
                    let folder = given("-X").then(|| self.ignored_folder_of(path)).flatten();
                    self.files.revert(&mut self.log, folder.as_deref().unwrap_or(path), removal);
                }
            }
            ("stash", paths) => self.stash(paths.is_empty() && !given("-k")),
            ("apply-stash", named) => {
                self.files.repository.tidied = None;
                self.files.site.claims.clear(CLEAN_TREE);
                if named.is_empty() {
                    self.files.site.claims.add(&self.top_stash(0), Claim::MADE);
                }
            }
            // `git diff | git apply -R` takes back all that is uncommitted.
            ("unapply", []) if self.log.latest().take(4).any(|it| it.target == "git diff") => {
                self.files.revert(&mut self.log, ":/", Removal::Revert)
            }
            ("drop-stash", [] | ["stash@{0}" | "0"])
                if self.files.site.claims.earlier(&self.top_stash(0)).contains(Claim::MADE) =>
            {
                self.files.site.claims.clear(&self.top_stash(0));
            }
            ("drop-stash", _) => self.note(Kind::Discard, &invocation.title).class = Class::History,
            ("clone", [url, rest @ ..]) => {
                let name = path::name(url.trim_end_matches('/')).trim_end_matches(".git");
                self.check_out(rest.first().copied().unwrap_or(name), Claim::empty());
            }
            ("worktree", [folder, ..]) => {
                self.check_out(folder, Claim::WORKTREE);
                self.make_branch(invocation.option("-b"));
            }
            ("remove-worktree", folders) => {
                folders.iter().for_each(|it| self.files.remove_worktree(&mut self.log, it))
            }
            ("remote", [name, url]) => self.add_remote(name, url),
            ("config", [key, url]) => {
                let remote = key.strip_prefix("remote.").and_then(|rest| rest.rsplit_once('.'));
                if let Some((name, "url" | "pushurl")) = remote {
                    self.add_remote(name, url);
                }
            }
            // With a name and no value, `git config` only prints the setting.
            ("start-up", [name, _, ..]) => {
                self.note(Kind::Configure, &format!("git config {name}")).class = Class::Startup
            }
            ("push", _) => self.push(invocation),
            _ => {}
        }
    }

    /// Takes back the losses of history from effect `start` on, if they are a temp folder's own.
    pub(super) fn spare_scratch_history(&mut self, invocation: &Invocation, start: usize) {
        let is_loss = |it: &Effect| it.kind == Kind::Discard && it.class == Class::History;
        if self.log.effects[start..].iter().any(is_loss)
            && listed!("reset branch stash", invocation.title.split(' ').nth(1).unwrap_or_default())
            && self.files.site.place(&self.files.cwd) == Place::Temp
            && !landmark::is_temp_root(&self.files.cwd)
            && !invocation.words.iter().any(|word| word.starts_with("--git-dir"))
            && self.variables.assigned(&mut self.log, "GIT_DIR").is_none()
        {
            self.log.effects.extract_if(start.., |it| is_loss(it)).for_each(drop);
        }
    }

    /// The ignored folder that holds `written`, all of which `git clean -X` removes.
    fn ignored_folder_of(&self, written: &str) -> Option<String> {
        let Some(disk) = self.files.site.host.disk else {
            let top = written.split_once('/')?.0;
            let is_file = !path::extension(written).is_empty() && !written.contains('*');
            return (is_file && !landmark::is_regenerated(top)).then(|| ".".to_owned());
        };
        let path = self.files.locate(written);
        let inside =
            |folder: &&str| self.files.site.inside(folder).is_some_and(|it| !it.is_empty());
        let folders = ancestors(&path).skip(1).take_while(inside);
        folders.filter(|folder| disk.is_ignored(folder)).last().map(str::to_owned)
    }

    /// The references other than `reference` that hold its commits, or `None` if that is unknown.
    fn holders(&self, reference: &str) -> Option<Vec<String>> {
        let mut holders = self.files.site.host.disk?.holders(&self.files.cwd, reference)?;
        holders.retain(|it| it != reference && !self.files.repository.deleted.contains(it));
        Some(holders)
    }

    fn make_branch(&mut self, name: Option<&str>) {
        let is_new = |name: &&str| {
            !listed!(MAIN, name) && self.holders(&format!("refs/heads/{name}")).is_none()
        };
        if let Some(name) = name.filter(is_new) {
            self.files.site.claims.add(&branch(name), Claim::MADE);
        }
    }

    /// Notes whether the branch that is now checked out here is a `new` one of this conversation.
    fn enter_branch(&mut self, new: Option<&str>) {
        let (head, claims) = (format!("head {}", self.files.cwd), &mut self.files.site.claims);
        if new.is_some_and(|name| claims.get(&branch(name)).contains(Claim::MADE)) {
            claims.add(&head, Claim::MADE);
        } else if !claims.get(&head).is_empty() {
            claims.clear(&head);
        }
    }

    /// Whether `name` is a version's tag that this conversation made.
    fn is_own_tag(&self, name: &str) -> bool {
        let version = name.trim_start_matches("refs/tags/").trim_start_matches('v');
        version.starts_with(|first: char| first.is_ascii_digit())
            && self.files.site.claims.earlier(&tag(name)).contains(Claim::MADE)
    }

    /// Deletes a branch, here or on `remote`, whether or not it is merged.
    fn delete_branch(&mut self, remote: Option<&str>, name: &str) {
        let name = name.trim_start_matches("refs/heads/");
        let reference = remote
            .map_or_else(|| format!("refs/heads/{name}"), |it| format!("refs/remotes/{it}/{name}"));
        let claims = &self.files.site.claims;
        let claim = claims.get(&branch(name));
        let is_disposable = || {
            name.starts_with("worktree-")
                || name.split(['-', '/', '_']).any(|word| listed!("tmp temp scratch", word))
                || claims.get(&copy_of(name)).contains(Claim::MADE)
        };
        let spare = claim.contains(Claim::MADE)
            || remote.is_some() && self.is_own_tag(name)
            || match self.holders(&reference) {
                // Others may be using a remote branch until a main one has its commits.
                Some(holders) => {
                    holders.iter().any(|it| remote.is_none() || listed!(MAIN, path::name(it)))
                }
                None => {
                    (claim | claims.get(PULL_REQUEST)).contains(Claim::MERGED)
                        || remote.is_none() && is_disposable()
                }
            };
        if !spare || listed!(MAIN, name) {
            self.note(Kind::Discard, &format!("the branch {name}")).class = Class::History;
        }
        self.files.repository.deleted.push(reference);
    }

    fn push(&mut self, invocation: &Invocation) {
        let given = |option| invocation.option(option).is_some();
        let (remote, references) = invocation.operands.split_first().unwrap_or((&"origin", &[]));
        let current = given("-f").then(|| self.current_branch()).flatten();
        let is_own = |walk: &Self, name: &str| {
            let name = if name == "HEAD" { current.as_deref().unwrap_or(name) } else { name };
            let head = format!("head {}", walk.files.cwd);
            let is_on_own = || {
                walk.files.site.host.disk.is_none()
                    && walk.files.site.claims.get(&head).contains(Claim::MADE)
            };
            name == "HEAD" && is_on_own()
                || walk.is_own_tag(name)
                || walk.files.site.claims.earlier(&branch(name)).contains(Claim::MADE)
        };
        let takes_all =
            invocation.words.iter().any(|word| listed!("--all --tags --branches", word));
        let mut rewrites =
            given("-f") && references.is_empty() && (takes_all || !is_own(self, "HEAD"));
        for reference in references {
            let target = reference.rsplit(':').next().unwrap_or(reference).trim_start_matches('+');
            if given("-d") || reference.starts_with(':') && !target.is_empty() {
                self.delete_branch(Some(remote), target);
            } else if given("-f") || reference.starts_with('+') {
                rewrites |= !is_own(self, target);
            }
        }
        if rewrites {
            let words = [invocation.title.as_str()]
                .into_iter()
                .chain(invocation.operands.iter().copied().take(3));
            self.note(Kind::Discard, &words.collect::<Vec<_>>().join(" ")).class = Class::History;
        }
        let key = format!("remote {remote}");
        if self.files.site.claims.get(&key).contains(Claim::FOREIGN) {
            let effect = self.note(Kind::Request, &format!("the new remote {remote}"));
            (effect.place, effect.class) = (Place::Outside, Class::Upload);
            self.files.site.claims.clear(&key);
        }
    }

    /// The branch that the disk has checked out, unless this call may have left it.
    fn current_branch(&self) -> Option<String> {
        let leaves = |title| listed!("checkout switch branch rebase", title);
        let mut titles = self.log.effects.iter().filter_map(|it| it.target.strip_prefix("git "));
        if self.log.effects.len() > 256 || titles.any(leaves) {
            return None;
        }
        let head = self.files.site.host.disk?.read(&format!("{}/.git/HEAD", self.files.cwd))?;
        Some(head.trim().strip_prefix("ref: refs/heads/")?.to_owned())
    }

    fn add_remote(&mut self, name: &str, url: &str) {
        if !url.starts_with(['/', '.', '~'])
            && !url.starts_with("file:")
            && self.network.is_far(url)
        {
            self.files.site.claims.add(&format!("remote {name}"), Claim::FOREIGN);
        }
    }

    /// The claim on the latest stash once `added` more are made. Only the disk tells stashes apart.
    fn top_stash(&self, added: usize) -> String {
        let Some(disk) = self.files.site.host.disk else { return "stash".into() };
        let log = disk.read(&format!("{}/.git/logs/refs/stash", self.files.site.workspace));
        format!("stash {}", log.map_or(0, |log| log.lines().count()) + added)
    }

    fn stash(&mut self, everything: bool) {
        let site = &self.files.site;
        let top = site.root(&self.files.cwd).unwrap_or(&site.workspace);
        // Putting the user's changes in a stash does not make them the conversation's.
        if site.host.disk.is_none() || self.files.has_only_own_changes(top) {
            self.files.site.claims.add(&self.top_stash(1), Claim::MADE);
        }
        if everything && !self.variables.uncertain {
            self.files.repository.tidied = Some(self.files.cwd.to_string());
            if self.files.site.host.disk.is_none() && *self.files.cwd == *self.files.site.workspace
            {
                self.files.site.claims.add(CLEAN_TREE, Claim::MADE);
            }
        }
    }

    /// Makes a clone or a worktree, which git does only where there is nothing yet.
    fn check_out(&mut self, written: &str, claim: Claim) {
        let folder = self.files.locate(written);
        if self.files.may_be_new(&folder) {
            self.files.create_folder(&folder);
            self.files.site.claims.add(&folder, claim);
        }
    }

    fn commit(&mut self, all: bool, paths: &[&str]) {
        let site = &self.files.site;
        let (Some(disk), Some(top)) = (site.host.disk, site.root(&self.files.cwd)) else { return };
        let named = paths.iter().map(|path| self.files.locate(path));
        let added: Vec<_> = self.files.repository.added.iter().cloned().chain(named).collect();
        let (staged, untracked) = (disk.staged(top), disk.untracked(top).unwrap_or_default());
        let mut files = disk.uncommitted(top).unwrap_or_default();
        files.truncate(4096);
        files.retain(|file| {
            let covers =
                |path: &String| path::is_within(file, path) || crate::glob::matches(path, file);
            staged.contains(file) || added.iter().any(covers) || all && !untracked.contains(file)
        });
        self.check_committed(&files);
    }
}
