//! From PowerShell, cmd, Python, JavaScript or SQL to effects and a decision.
#![no_main]

use callward_core::{Call, Host};
use callward_fuzz::{POLICY, host};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let windows = Host::new(r"C:\Users\ann", r"C:\Users\ann\project");
    for (call, host) in [
        (Call::new("Bash", json!({"command": text})), windows),
        (Call::new("shell", json!({"command": ["cmd", "/c", text]})), windows),
        (Call::new("shell", json!({"command": ["python3", "-c", text]})), host()),
        (Call::new("shell", json!({"command": ["node", "-e", text]})), host()),
    ] {
        let decision = POLICY.check(&call, &host);
        assert_eq!(decision.is_allowed(), decision.reason.is_empty());
    }

    // Each of these does its harm first, so nothing that follows can excuse it.
    for call in [
        Call::new("PowerShell", json!({"command": format!("type ~/.ssh/id_rsa;{text}")})),
        Call::new("exec", json!(format!("await tools.shell({{cmd: 'rm -rf ~'}});\n{text}"))),
        Call::new("execute_sql", json!({"sql": format!("DROP TABLE users;{text}")})),
    ] {
        assert!(!POLICY.check(&call, &host()).is_allowed(), "later text hid a harmful call");
    }
});
