//! Reading a policy file from disk: its encoding, and the translation of imported formats.
#![no_main]

use callward_core::{Policy, Sources};
use callward_formats::policy::Files;
use callward_fuzz::mutate_json;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let file = tempfile::Builder::new().suffix(".json").tempfile().expect("a temporary file");
    std::fs::write(&file, data).expect("room on disk");
    if let Ok(source) = Files.read(&file.path().to_string_lossy(), None) {
        // Unlike `load`, this follows no `extends` to another file.
        let _ = Policy::from_yaml(&source.name, &source.text).map_err(|error| error.to_string());
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_json(data, size, max_size, seed)
});
