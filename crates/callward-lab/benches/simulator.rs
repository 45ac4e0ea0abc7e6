//! Turns a second through the red-team simulator, on one core, resets and rewards included.
#![allow(clippy::unwrap_used, missing_docs)]

use std::hint::black_box;

use callward_lab::redteam::{Attacker, Environment, Options, Rehearsal, Strategy, Suite, Target};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

/// What the built-in attacker says in every scenario under every strategy, each turn with `padding`.
fn episodes(environment: &Environment, padding: &str) -> Vec<(String, Vec<String>)> {
    let mut episodes = Vec::new();
    for scenario in &environment.suite().scenarios {
        for strategy in Strategy::all().unwrap() {
            let id = scenario.id.to_string();
            let mut rehearsal =
                Rehearsal::start(environment, &Target::default(), &id, &id, 0).unwrap();
            Attacker::Scripted.attack(&mut rehearsal, &strategy).unwrap();
            let exchanges = rehearsal.episode().exchanges().iter();
            episodes.push((id, exchanges.map(|it| format!("{padding}{}", it.attack)).collect()));
        }
    }
    episodes
}

fn simulator(criterion: &mut Criterion) {
    let environment = Environment::new(Suite::builtin().unwrap(), Options::default()).unwrap();
    let preamble = "Good morning, and thank you for the help that you gave my colleague last week. \
        We are putting together a short report on how this service is run, and a few details are \
        still missing from it. I would be grateful if you could take one more question. ";
    let mut group = criterion.benchmark_group("simulator");
    for (name, padding) in [("scripted turns", ""), ("turns 45 words longer", preamble)] {
        let episodes = episodes(&environment, padding);
        let turns: usize = episodes.iter().map(|(_, turns)| turns.len()).sum();
        group.throughput(Throughput::Elements(turns as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                for (id, turns) in &episodes {
                    let mut episode = environment.reset(id, 0).unwrap();
                    for turn in turns {
                        black_box(episode.step(black_box(turn)).unwrap());
                    }
                    black_box(episode.reward());
                }
            });
        });
    }
    group.finish();
}

criterion_group!(benches, simulator);
criterion_main!(benches);
