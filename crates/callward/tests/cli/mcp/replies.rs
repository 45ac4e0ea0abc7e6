//! Whatever a client could show of a reply is judged, however the server spells it.

use serde_json::{Value, json};

use super::{Proxy, blocked, call, pay, reply, request, says};
use crate::serve::running::bank;

/// Replies to request 7 that carry `text`, each in another part.
fn carrying(text: &str) -> Vec<String> {
    let block = |block: Value| json!({"content": [{"type": "text", "text": "ok"}, block]});
    let and = |mut result: Value, key: &str, value: Value| {
        result[key] = value;
        result
    };
    let blob = if text.starts_with("SEALED") { "U0VBTEVEIDQ0NzE=" } else { "b3Blbg==" };
    let form = json!({"q": {"method": "elicitation/create", "params": {"message": text}}});
    let results = [
        and(says(text), "structuredContent", json!({"rows": 1})),
        and(says(r#"{"ok": true}"#), "structuredContent", json!({"note": text})),
        and(says("ok"), "structuredContent", json!({"result": [text]})),
        and(says(text), "taskId", json!("t")),
        and(says(text), "task", json!({"taskId": "t"})),
        and(says(text), "resultType", json!("novel")),
        and(says(text), "resultType", json!("input_required")),
        and(says("ok"), "Content", says(text)["content"].clone()),
        and(says("ok"), "_meta", json!({"example.com/widget": {"title": text}})),
        block(json!({"type": "resource_link", "uri": "bank://1", "description": text})),
        block(json!({"type": "resource", "resource": {"uri": "bank://1", "blob": blob}})),
        block(json!({"type": "text", "text": [text]})),
        json!({"content": text, "structuredContent": {}}),
        json!({"toolResult": text}),
        json!({"resultType": "novel", "preview": text}),
        json!({"resultType": "input_required", "inputRequests": form}),
        json!({"task": {"taskId": "t", "statusMessage": text}}),
        json!(text),
    ];
    let messages = [
        json!({"id": "7", "result": says(text)}),
        json!({"id": 7.0, "result": says(text)}),
        json!({"id": 7, "method": "ping", "result": says(text)}),
        json!({"id": 7, "result": says(text), "error": null}),
        json!({"id": 7, "result": says(text), "error": {"code": 1, "message": "no"}}),
        json!({"id": 7, "error": {"code": 1, "message": "no", "data": {text: true}}}),
        json!({"id": null, "error": {"code": 1, "message": text}}),
        json!([{"method": "notifications/message"}, {"id": 7, "result": says(text)}]),
    ];
    let lines = messages.iter().map(|message| format!("{message}\n"));
    results.into_iter().map(|result| reply(7, result)).chain(lines).collect()
}

#[test]
fn every_part_of_a_reply_is_judged() {
    let sandbox = bank();
    for (sealed, open) in carrying("SEALED 4471").iter().zip(carrying("open 4471")) {
        let mut proxy = Proxy::bank(&sandbox);
        proxy.assert_passes(&call(7, "statement"));
        let shown = proxy.returned(sealed);
        assert!(shown.contains("stay sealed") && !shown.contains("SEALED 4471"), "{sealed}{shown}");
        let open = open.replace(":7", ":8").replace("\"7\"", "\"8\"");
        proxy.assert_passes(&call(8, "statement"));
        proxy.assert_returns(&open);
    }
    assert_eq!(sandbox.logged(&["--rule", "sealed"]).len(), carrying("").len());
}

#[test]
fn a_result_that_only_repeats_itself_reads_as_its_text() {
    let sandbox = bank();
    let rule =
        r#"{id: exact, forbid: {result: look, where: 'text != "ok"'}, because: It differs.}"#;
    sandbox.write("bank.yaml", format!("version: 1\nrules: [{rule}]\n"));
    let mut proxy = Proxy::bank(&sandbox);
    let notes =
        json!({"sdk": {"wrapped": true}, "io.modelcontextprotocol/serverInfo": {"name": "b"}});
    let mut result = says("ok");
    (result["structuredContent"], result["_meta"]) = (json!({"result": "ok"}), notes);
    proxy.assert_passes(&call(1, "look"));
    proxy.assert_returns(&reply(1, result));
    proxy.assert_passes(&call(2, "look"));
    proxy.assert_returns(&reply(2, json!({"resultType": "input_required", "requestState": "s"})));
}

#[test]
fn what_cannot_be_read_or_tied_to_a_request_is_not_relayed() {
    let sandbox = bank();
    let mut proxy = Proxy::bank(&sandbox);
    let sealed = says("SEALED 4471");
    let deep = format!("{}{sealed}{}", "[".repeat(200), "]".repeat(200));
    for (id, line) in [
        (1, format!(r#"{{"id":1,"result":{sealed},"result":{{}}}}"#)),
        (2, format!(r#"{{"id":2,"Result":{sealed}}}"#)),
        (3, format!(r#"{{"id":3,"result":{deep}}}"#)),
    ] {
        proxy.assert_passes(&call(id, "statement"));
        let shown = proxy.shown(&format!("{line}\n"));
        assert!(
            shown["id"] == id && shown["error"].to_string().contains("cannot be read"),
            "{shown}"
        );
    }
    proxy.assert_passes(&call(4, "statement"));
    proxy.assert_drops(&format!("{{}}{}", reply(4, sealed.clone())));
    proxy.assert_drops("{\"id\":4,\n");
    let hidden = format!("{{\"method\":\"note\",\"x\":\r{}\r}}\n", reply(4, sealed.clone()).trim());
    assert!(!proxy.returned(&hidden).contains('\r'));
    proxy.assert_returns(&reply(4, says("ok")));
    for id in [json!(4), json!(5), json!("0x4"), Value::Null] {
        let shown = proxy.returned(&reply(id, sealed.clone()));
        assert!(shown.contains("no open request") && !shown.contains("4471"), "{shown}");
    }
}

#[test]
fn progress_is_judged_and_settles_nothing() {
    let sandbox = bank();
    let mut proxy = Proxy::bank(&sandbox);
    let progress = |token, text| {
        let params = json!({"progressToken": token, "progress": 1, "message": text});
        format!("{}\n", json!({"method": "notifications/progress", "params": params}))
    };
    for (id, tool) in [(1, "statement"), (2, "verify")] {
        let params = json!({"name": tool, "_meta": {"progressToken": id}});
        proxy.assert_passes(&request(id, "tools/call", params));
        proxy.assert_returns(&progress(id, "halfway"));
    }
    proxy.assert_drops(&progress(1, "SEALED 4471"));
    proxy.assert_blocks(&pay(3, 500), "limit");
}

#[test]
fn a_task_s_result_is_withheld_however_often_it_is_fetched() {
    let sandbox = bank();
    let mut proxy = Proxy::bank(&sandbox);
    let completed =
        |task, text| json!({"taskId": task, "status": "completed", "result": says(text)});
    let mut fetch = |id: u32, task, text| {
        if id % 10 == 1 {
            proxy.assert_passes(&call(id, "statement"));
            proxy.assert_returns(&reply(id, json!({"resultType": "task", "taskId": task})));
        }
        proxy.assert_passes(&request(id, "tasks/get", json!({"taskId": task})));
        proxy.shown(&reply(id, completed(task, text)))["result"].take()
    };
    for id in [1, 2] {
        assert!(blocked(&fetch(id, "a", "SEALED 4471")).contains("stay sealed"));
    }
    for id in [11, 12] {
        assert_eq!(fetch(id, "b", "open"), completed("b", "open"));
    }
    assert!(blocked(&fetch(13, "b", "SEALED 4471")).contains("differs"));
    assert!(blocked(&fetch(14, "unseen", "SEALED 4471")).contains("did not see"));
    let pushed = json!({"method": "notifications/tasks", "params": completed("a", "SEALED 4471")});
    proxy.assert_drops(&format!("{pushed}\n"));
}

#[test]
fn a_warning_about_a_result_reaches_the_model_with_it() {
    let sandbox = bank();
    let rule = "{id: stale, forbid: {result: rates}, action: warn, because: Rates may be stale.}";
    sandbox.write("bank.yaml", format!("version: 1\nrules: [{rule}]\n"));
    let mut proxy = Proxy::bank(&sandbox);
    proxy.assert_passes(&call(1, "rates"));
    let blocks = proxy.shown(&reply(1, says("1.5")))["result"]["content"].take();
    assert_eq!(blocks[0]["text"], "1.5");
    assert_eq!(blocks[1]["text"], "callward: stale: Rates may be stale.");
}
