//! Reading recordings. The format is detected, so the seeds choose which reader is exercised.
#![no_main]

use callward_formats::transcript::{Source, read};
use callward_fuzz::{POLICY, host, mutate_json};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for recording in read(vec![Source::Bytes { name: "fuzz".to_owned(), bytes: data.to_vec() }]) {
        match recording {
            Ok(recording) => {
                for finding in POLICY.audit(&recording.conversation, &host()).findings {
                    recording.line(finding.event);
                }
            }
            Err(error) => assert!(error.to_string().starts_with("fuzz"), "{error} names no file"),
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_json(data, size, max_size, seed)
});
