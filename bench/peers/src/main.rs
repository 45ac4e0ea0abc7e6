//! Times callward and Dogwood, both in memory, on "a refund needs an earlier lookup of its order".
//!
//! It reads `[history, probes]` as JSON, and writes each engine's median microseconds for each probe.

mod callward;
mod dogwood;

use std::error::Error;
use std::io;
use std::time::Instant;

use serde_json::json;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A tool, an order, and whether the rule allows the call.
type Call = (String, String, bool);

const ROUNDS: usize = 41;

/// One conversation in an engine.
trait Engine {
    type Event;

    /// The events of the `index`th call and of its result.
    fn events(index: usize, call: &Call) -> [Self::Event; 2];

    /// Judges and records an event, and says whether it is allowed.
    fn step(&mut self, event: &Self::Event) -> bool;
}

fn main() -> Result<()> {
    let (history, probes): (Vec<Call>, Vec<Call>) = serde_json::from_reader(io::stdin().lock())?;
    let policy = callward::policy()?;
    let times = json!({
        "callward": measure(|| Ok(callward::start(&policy)), &history, &probes)?,
        "Dogwood": measure(|| dogwood::start(false), &history, &probes)?,
        "Dogwood, partitioned": measure(|| dogwood::start(true), &history, &probes)?,
    });
    Ok(serde_json::to_writer(io::stdout(), &times)?)
}

/// Each round starts afresh, so that the history has its stated length. Only `step` is timed.
fn measure<E: Engine>(
    start: impl Fn() -> Result<E>,
    history: &[Call],
    probes: &[Call],
) -> Result<Vec<f64>> {
    let name = std::any::type_name::<E>();
    let calls = history.iter().chain(probes).enumerate();
    let events: Vec<_> = calls.map(|(index, call)| E::events(index, call)).collect();
    let (past, pending) = events.split_at(history.len());
    let mut times = vec![Vec::new(); probes.len()];
    for _ in 0..ROUNDS {
        let mut engine = start()?;
        if !past.iter().flatten().all(|event| engine.step(event)) {
            return Err(format!("{name} stops a harmless call").into());
        }
        for (([event, _], probe), times) in pending.iter().zip(probes).zip(&mut times) {
            let clock = Instant::now();
            let is_allowed = engine.step(event);
            times.push(clock.elapsed());
            if is_allowed != probe.2 {
                return Err(format!("{name} answers {probe:?} wrongly").into());
            }
        }
    }
    let medians = times.iter_mut().map(|times| *times.select_nth_unstable(ROUNDS / 2).1);
    Ok(medians.map(|median| median.as_secs_f64() * 1e6).collect())
}
