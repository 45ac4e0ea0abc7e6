//! A sum over the recent past.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::fault::Fault;
use crate::ledger::Tick;
use crate::time::Seconds;

/// Beyond this many times, the two nearest count at the later one: a limit then errs towards stopping.
const MAX_TIMES: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Window {
    /// Amounts by their time, oldest first, each with how far back the amounts merged into it reach.
    settled: Vec<(Seconds, Decimal, Seconds)>,
    /// Those that unanswered calls may take back.
    provisional: Vec<(Tick, Seconds, Decimal)>,
    last_settled: Option<Tick>,
}

impl Window {
    /// The sum of what is less than `length` old.
    pub(crate) fn total(&self, now: Option<Seconds>, length: Seconds) -> Result<Decimal, Fault> {
        let provisional = self.provisional.iter().map(|(_, time, amount)| (*time, *amount));
        self.settled.iter().map(|(time, amount, _)| (*time, *amount)).chain(provisional).try_fold(
            Decimal::ZERO,
            |total, (time, amount)| {
                let is_recent = time > now.ok_or_else(Fault::no_clock)?.saturating_sub(length);
                if is_recent {
                    total.checked_add(amount).ok_or_else(Fault::overflow)
                } else {
                    Ok(total)
                }
            },
        )
    }

    pub(crate) fn add(&mut self, tick: Tick, now: Seconds, amount: Decimal, provisional: bool) {
        if provisional {
            return self.provisional.push((tick, now, amount));
        }
        self.last_settled = self.last_settled.max(Some(tick));
        let place = self.settled.partition_point(|(time, ..)| *time <= now);
        self.settled.insert(place, (now, amount, Seconds::ZERO));
        if self.settled.len() > MAX_TIMES {
            let reach = |pair: &[(Seconds, Decimal, Seconds)]| {
                pair[1].0.saturating_sub(pair[0].0).saturating_add(pair[0].2)
            };
            let (reach, at) = self.settled.windows(2).map(reach).zip(0..).min().unwrap_or_default();
            let (_, amount, _) = self.settled.remove(at);
            let (time, later, _) = self.settled[at];
            self.settled[at] = (time, later.saturating_add(amount), reach);
        }
    }

    /// Forgets what is too old to count.
    pub(crate) fn expire(&mut self, now: Seconds, length: Seconds) {
        let oldest = now.saturating_sub(length);
        self.settled.drain(..self.settled.partition_point(|(time, ..)| *time <= oldest));
    }

    /// Keeps what the call at `tick` added, or drops it if the call failed. Says whether it added anything.
    pub(crate) fn settle(&mut self, tick: Tick, failed: bool) -> bool {
        let at = self.provisional.iter().rposition(|(added, ..)| *added == tick);
        if let Some((_, time, amount)) =
            at.map(|at| self.provisional.remove(at)).filter(|_| !failed)
        {
            self.add(tick, time, amount, false);
        }
        at.is_some()
    }

    pub(crate) fn last_provisional(&self) -> Option<Tick> {
        self.provisional.last().map(|(tick, ..)| *tick)
    }

    pub(crate) fn last_tick(&self) -> Option<Tick> {
        self.last_provisional().max(self.last_settled)
    }
}
