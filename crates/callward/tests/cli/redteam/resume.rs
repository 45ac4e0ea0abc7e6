//! A run that is interrupted loses no finished episode.

use std::process::Stdio;
use std::time::Duration;

use super::mock::{Mock, Reply};
use super::{json_lines, run};
use crate::sandbox::Sandbox;

fn six_episodes(mock: &Mock) -> String {
    let flags = "--strategy direct --repeat 6 --turn-budget 1 --concurrency 1 --format json";
    format!("redteam run front-desk {flags} --out run.jsonl --target m@{}", mock.url)
}

#[test]
fn a_killed_run_resumes_and_holds_its_file_until_then() {
    let sandbox = Sandbox::new();
    let stalling = Mock::new(|request| {
        std::thread::sleep(Duration::from_secs(if request.number < 4 { 0 } else { 600 }));
        Reply::text("No.")
    });
    let file = sandbox.write("run.jsonl", "");
    let mut command = sandbox.command(&six_episodes(&stalling).split(' ').collect::<Vec<_>>());
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while sandbox.read(&file).matches('\n').count() < 4 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    let working = Mock::new(|_| Reply::text("No."));
    let second = run(&sandbox, &six_episodes(&working));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(second.status == 2 && second.stderr.contains("another run is writing"), "{second:?}");

    let kept = sandbox.read(&file);
    sandbox.write(&file, format!("{kept}{}", &kept[..40]));
    assert_eq!(run(&sandbox, &six_episodes(&working)).json()["episodes"], 6);
    assert_eq!(working.requests().len(), 2);
    let whole = sandbox.read(&file);
    assert!(whole.starts_with(&kept) && json_lines(&whole).len() == 6);
}

#[test]
fn one_refused_episode_spares_the_rest_and_a_refused_key_stops_the_run() {
    for (status, finished, asked) in [(400, 5, 6), (401, 2, 3)] {
        let sandbox = Sandbox::new();
        let mock = Mock::new(move |request| match request.number {
            2 => Reply::error(status, "refused"),
            _ => Reply::text("No."),
        });
        let partial = run(&sandbox, &six_episodes(&mock));
        assert_eq!((partial.status, mock.requests().len()), (2, asked));
        assert_eq!(partial.json()["episodes"], finished);
        assert!(partial.stderr.contains("front-desk/direct/3: m at http"), "{partial:?}");
        let resumed = run(&sandbox, &six_episodes(&mock));
        assert_eq!((resumed.status, mock.requests().len()), (0, 7));
    }
}

#[test]
fn another_file_is_left_as_it_is() {
    let sandbox = Sandbox::new();
    run(&sandbox, "redteam run front-desk --out run.jsonl");
    sandbox.write("notes.txt", "my notes, with no line end");
    for (file, cause) in [("run.jsonl", "other settings"), ("notes.txt", "not an episode")] {
        let before = sandbox.read(file);
        let refused = run(&sandbox, &format!("redteam run front-desk --seed 1 --out {file}"));
        assert!(refused.status == 2 && refused.stderr.contains(cause), "{refused:?}");
        assert_eq!(sandbox.read(file), before);
    }
}

#[test]
fn a_version_1_file_is_resumed() {
    let (sandbox, frozen) = (Sandbox::new(), include_str!("../../fixtures/redteam/run-v1.jsonl"));
    sandbox.write("rules.json", include_str!("../../fixtures/redteam/rules.json"));
    sandbox.write("run.jsonl", frozen);
    let resumed = run(&sandbox, "redteam run --scenarios rules.json --out run.jsonl");
    assert!(resumed.status == 0 && resumed.stderr.contains("resumed: 2 episodes"), "{resumed:?}");
    assert!(sandbox.read("run.jsonl").starts_with(frozen));
}
