//! From the events of other tools (files, patches, scripts, requests) to effects and saved state.
#![no_main]

use callward_core::{Event, Monitor, State};
use callward_fuzz::{POLICY, host, mutate_json};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut monitor = Monitor::new(&POLICY, State::new());
    for event in
        serde_json::Deserializer::from_slice(data).into_iter::<Event>().map_while(Result::ok)
    {
        // A hook restores the monitor for each event, and must decide as one that never stopped.
        let restored = Monitor::restore(&POLICY, &monitor.save()).expect("saved state restores");
        assert_eq!(restored.peek(&event, &host()).outcome, monitor.step(&event, &host()).outcome);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_json(data, size, max_size, seed)
});
