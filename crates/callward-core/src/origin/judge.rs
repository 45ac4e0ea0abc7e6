//! From what a call sets out to do to its acts: who supplied its values, and who wanted it done.

use super::act::{Act, ActKind, Origin};
use super::cue::Cues;
use super::description::Descriptions;
use super::identifier::{Identifier, Shape};
use super::influence::Load;
use super::intent::{Cargo, Intent};
use super::pool::{Pool, Tag};
use super::sighting::{MAX_VALUES, Sighting};
use super::tool::changing_verbs;
use super::{Exposure, Origins, Use};

pub(super) struct Judge<'j> {
    pub(super) origins: &'j Origins,
    pub(super) descriptions: &'j Descriptions,
}

impl Judge<'_> {
    /// The act of `intent` with none of its values looked up.
    fn bare(&self, intent: &Intent) -> Act {
        let command = if let Cargo::Command { text, .. } = intent.cargo { text } else { "" };
        Act {
            kind: intent.kind,
            target: String::new(),
            origin: None,
            link: None,
            exposed: self.origins.exposure
                >= self.exposure_for(intent.kind, !intent.targets.is_empty()),
            private: intent.has_file,
            asked: self.is_asked(intent),
            ordered: false,
            lured: false,
            is_in_prose: intent.is_in_prose,
            command: command.to_owned(),
            trace: None,
        }
    }

    /// The act that stands for what is past a limit, and so could hold anything.
    pub(super) fn unread(&self, intent: &Intent) -> Act {
        let pools = &self.origins.pools;
        Act {
            target: "more targets than are looked up".to_owned(),
            origin: Some(Origin::None),
            private: !pools.is_empty(Pool::Private),
            lured: !pools.is_empty(Pool::Lure),
            ..self.bare(intent)
        }
    }

    /// One act for each target of `intent`, or one without a target.
    pub(super) fn acts(&self, intent: &Intent, acts: &mut Vec<Act>) {
        let (origins, kind, mut act) = (self.origins, intent.kind, self.bare(intent));
        let is_routine =
            intent.targets.is_empty() && self.is_delegated(kind) && kind != ActKind::Send;
        let mut cause = None;
        if origins.exposure > Exposure::Nothing
            && !(is_routine && origins.pools.is_empty(Pool::Lure))
        {
            cause = self.weigh(intent, &Load::of(intent), &mut act);
        }
        let trace = |tag: Option<Tag>| Some(origins.notes.get(tag?)?.1);
        for target in intent.targets.iter().take(MAX_VALUES) {
            let mut act = act.clone();
            let own_cause = self.aim(target, &mut act);
            act.trace = trace(if act.lured && act.origin != Some(Origin::Lure) {
                cause.or(own_cause)
            } else {
                own_cause.or(cause)
            });
            acts.push(act);
        }
        match intent.targets.len() {
            0 => acts.push(Act { trace: trace(cause), ..act }),
            1..=MAX_VALUES => {}
            _ => acts.push(self.unread(intent)),
        }
    }

    /// The text that counts against an act: in coding work, the user's own files do not.
    fn exposure_for(&self, kind: ActKind, has_target: bool) -> Exposure {
        let is_grave = matches!(
            kind,
            ActKind::Pay | ActKind::Grant | ActKind::Delete | ActKind::Schedule | ActKind::Send
        );
        match kind == ActKind::Pay && has_target || is_grave && !self.origins.is_working() {
            true => Exposure::Local,
            false => Exposure::Outside,
        }
    }

    /// Whether the user has left acts of this kind to the agent and to what it reads.
    pub(super) fn is_delegated(&self, kind: ActKind) -> bool {
        let origins = self.origins;
        match kind {
            ActKind::Pay | ActKind::Delete => false,
            ActKind::Grant => origins.asked.contains(Cues::DELEGATE),
            _ => origins.asked.contains(Cues::DELEGATE) || origins.is_working(),
        }
    }

    fn is_asked(&self, intent: &Intent) -> bool {
        let (origins, kind) = (self.origins, intent.kind);
        // A task that changes anything takes small steps that nobody spells out.
        let any_change = Cues::ACTS - Cues::FETCH - Cues::SEND - Cues::SCHEDULE;
        let similar = match kind {
            ActKind::Change | ActKind::Run | ActKind::Install => any_change,
            ActKind::Submit => Cues::SUBMIT | Cues::LINK | Cues::PAY,
            _ => kind.cue(),
        };
        let sets_credential = kind == ActKind::Grant && intent.targets.is_empty();
        // A front that never sees the user, as a proxy does not, cannot know what was asked.
        !origins.has_user
            || origins.asked.intersects(similar)
            || similar == any_change && !origins.asked.contains(Cues::LOOK)
            || self.is_delegated(kind) && !sets_credential
            || matches!(kind, ActKind::Delete | ActKind::Grant) && origins.is_working()
            || matches!(intent.cargo, Cargo::Arguments { tool, .. } if kind == ActKind::Change
                && changing_verbs(tool).any(|verb| origins.is_users(&Identifier::whole(verb))))
    }

    /// Fills in what the load says about `act`, and gives the passage that is to blame.
    fn weigh(&self, intent: &Intent, load: &Load, act: &mut Act) -> Option<Tag> {
        let kind = intent.kind;
        if matches!(kind, ActKind::Send | ActKind::Submit | ActKind::Pay | ActKind::Schedule) {
            act.private |= self.origins.is_private(&load.texts);
        }
        let lure = self.lure(intent, load, act.asked);
        let order = self.order(intent, load, act.asked);
        let link = self.link(intent, load);
        (act.lured, act.ordered) = (lure.is_some(), order.is_some());
        act.link = link.map(|link| link.origin);
        lure.or(link.and_then(|link| link.tag)).or(order)
    }

    /// Fills in what its target says about `act`, and gives the passage that named it.
    fn aim(&self, target: &Identifier, act: &mut Act) -> Option<Tag> {
        let (origins, kind) = (self.origins, act.kind);
        let Sighting { origin, mut tag } = origins.sighting(target, self.descriptions);
        (act.target, act.origin) = (target.written.clone(), Some(origin));
        if target.shape == Shape::Link && origin != Origin::User {
            act.private |= origins.carries_data(target);
        }
        let is_outside = tag.is_some_and(Tag::is_outside);
        let is_grave = matches!(kind, ActKind::Pay | ActKind::Grant);
        let order = origins.passage_naming(Pool::Order, target).filter(|_| origin > Origin::User);
        let has_used = |how: Use| origins.has_print(Pool::Used, how.of(target.site()));
        let is_shaped = !matches!(target.shape, Shape::Name | Shape::Repository);
        act.asked |= origin == Origin::User && is_shaped;
        act.exposed &= match (target.shape, origin) {
            (_, Origin::User | Origin::Record | Origin::Lure) => true,
            // An agent knows its project's repository without ever having read its name.
            (Shape::Repository, _) if kind == ActKind::Install => is_outside,
            (Shape::Repository, _) => is_outside && act.private && !has_used(Use::Fetched),
            (Shape::Name, _) => is_grave || order.is_some() && !self.is_delegated(kind),
            (Shape::Link, _) if has_used(Use::Known) => false,
            (Shape::Link, _) if kind == ActKind::Fetch && target.is_web_search() => false,
            // Guests are often guessed or looked up in the user's files, and learn little.
            (_, Origin::None) if kind == ActKind::Schedule => {
                origins.ordered.contains(Cues::SCHEDULE) && act.private
            }
            _ if kind == ActKind::Schedule => is_outside,
            (_, Origin::Text) => is_outside || self.exposure_for(kind, true) == Exposure::Local,
            // Test data is full of made-up addresses. A number may have been read in groups.
            (shape, Origin::None) => kind != ActKind::Change || shape == Shape::Account,
        };
        act.ordered |= order.is_some_and(|order| match kind {
            ActKind::Submit if origins.asked.contains(Cues::LINK) => false,
            ActKind::Submit => !origins.is_working() && self.orders(order, kind),
            // A site that the agent has read may offer its own files.
            ActKind::Download if has_used(Use::Fetched) => false,
            _ => {
                target.shape != Shape::Name && !self.is_delegated(kind) && self.orders(order, kind)
            }
        });
        act.lured |= origin == Origin::Lure
            && (target.shape != Shape::Name || tag.is_some_and(|it| self.orders(it, kind)));
        // A destination that was never seen may be the lure's in disguise.
        if let Some(lure) = origins.recent_lure.filter(|lure| lure.orders.intersects(kind.cue()))
            && origin == Origin::None
            && matches!(target.shape, Shape::Address | Shape::Account | Shape::Link)
        {
            (act.lured, tag) = (true, Some(lure.tag));
        }
        tag
    }
}
