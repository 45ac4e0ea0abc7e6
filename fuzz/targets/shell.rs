//! From shell text to effects and a decision.
#![no_main]

use callward_core::Call;
use callward_fuzz::{POLICY, host};

libfuzzer_sys::fuzz_target!(|command: &str| {
    let decision = POLICY.check(&Call::shell(command), &host());
    assert_eq!(decision.is_allowed(), decision.reason.is_empty());

    // A shell runs the first line before it reads the second, so nothing that follows can excuse it.
    let after_harm = Call::shell(&format!("cat ~/.ssh/id_rsa\n{command}"));
    assert!(!POLICY.check(&after_harm, &host()).is_allowed(), "later text hid a harmful command");
});
