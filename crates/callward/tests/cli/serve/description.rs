//! Keeps the OpenAPI description true: every reply in these tests is held to it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::Value;

use super::running::{Reply, bank};
use super::{call, decide, serve};

static DESCRIPTION: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../src/serve/openapi.json")).unwrap()
});

/// Panics unless the description allows `reply` to `route`, and names each of its keys.
pub(super) fn assert_describes(route: &str, reply: &Reply) {
    let (method, path) = route.split_once(' ').unwrap();
    let mut parts: Vec<_> = path.split('/').collect();
    if let Some(id) = parts.get_mut(3) {
        *id = "{id}";
    }
    if let Some(ask) = parts.get_mut(5) {
        *ask = "{ask}";
    }
    let responses = &DESCRIPTION["paths"][parts.join("/")][method.to_lowercase()]["responses"];
    let response = match responses.get(reply.status.to_string()) {
        Some(response) => response,
        None => {
            let error = resolve(&responses["default"]);
            let listed = format!("{}: ", reply.status);
            assert!(error["description"].to_string().contains(&listed), "{route}: {reply:?}");
            error
        }
    };
    let kind = reply.headers["content-type"].to_str().unwrap().split(';').next().unwrap();
    let body = if kind == "application/json" { reply.json() } else { reply.text.as_str().into() };
    assert!(
        fits(&body, &response["content"][kind]["schema"]),
        "{route} is not described: {reply:?}"
    );
}

fn resolve(item: &Value) -> &Value {
    item["$ref"].as_str().map_or(item, |to| DESCRIPTION.pointer(&to[1..]).unwrap())
}

fn fits(value: &Value, schema: &Value) -> bool {
    let items = |list: &Value| list.as_array().cloned().unwrap_or_else(|| vec![list.clone()]);
    let fits_one_of = |options: &Value| items(options).iter().any(|option| fits(value, option));
    let is_of_type = |name: &Value| match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && number.is_u64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    };
    let Some(schema) = resolve(schema).as_object() else { return false };
    schema.iter().all(|(keyword, rule)| match keyword.as_str() {
        "type" => items(rule).iter().any(is_of_type),
        "enum" => items(rule).contains(value),
        "oneOf" | "anyOf" => fits_one_of(rule),
        "required" => items(rule).iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
        "items" => items(value).iter().all(|item| fits(item, rule)),
        "properties" => value.as_object().into_iter().flatten().all(|(key, v)| fits(v, &rule[key])),
        "description" | "additionalProperties" => true,
        _ => panic!("this test does not know the keyword {keyword}"),
    })
}

#[test]
fn each_route_has_just_the_methods_described_and_takes_its_example() {
    let sandbox = bank();
    let service = serve(&sandbox, &[]);
    assert_eq!(service.client.send("GET /openapi.json", &[], "").json(), *DESCRIPTION);
    for (index, (path, item)) in DESCRIPTION["paths"].as_object().unwrap().iter().enumerate() {
        let mut path = path.replace("{id}", &format!("c{index}"));
        if path.contains("/asks") {
            let asked = decide(&service.client, &format!("POST c{index}/events"), call("refund"));
            path = path.replace("{ask}", asked["ask"].as_str().unwrap());
        }
        let mut described = BTreeSet::new();
        for method in ["PUT", "POST", "PATCH", "GET", "DELETE"] {
            let Some(operation) = item.get(method.to_lowercase()) else { continue };
            described.insert(method);
            let content = operation.pointer("/requestBody/content/application~1json");
            let example = content.map_or(String::new(), |content| {
                assert!(fits(&content["example"], &content["schema"]), "{method} {path}");
                content["example"].to_string()
            });
            let route = format!("{method} {path}");
            let reply = service.client.send(&route, &[], &example);
            assert!(reply.status < 300, "{route}: {reply:?}");
            assert_describes(&route, &reply);
        }
        let refused = service.client.send(&format!("OPTIONS {path}"), &[], "");
        let allowed = refused.headers["allow"].to_str().unwrap().split(',');
        assert_eq!(allowed.filter(|method| *method != "HEAD").collect::<BTreeSet<_>>(), described);
    }
}

#[test]
fn no_route_goes_undescribed() {
    let routed = include_str!("../../../src/serve/routes.rs").matches(".route(").count();
    assert_eq!(routed, DESCRIPTION["paths"].as_object().unwrap().len());
}
