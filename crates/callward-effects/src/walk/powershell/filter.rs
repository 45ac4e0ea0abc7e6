//! The cmdlets that only filter, reshape or show values.

use super::Session;
use super::binding::Arguments;
use super::member::MEASURES;
use super::value::Value;
use crate::hole::{Flow, UNKNOWN};
use crate::value::Text;
use crate::walk::handler::is_narrow_pattern;

impl Session<'_, '_> {
    /// What the cmdlet `name` puts out, if it is one of these.
    pub(super) fn on_values(
        &mut self,
        name: &str,
        arguments: &mut Arguments,
        input: &Value,
    ) -> Option<Value> {
        let given = |arguments: &mut Arguments| match input {
            Value::Null => arguments.take("inputobject").unwrap_or_default(),
            _ => input.clone(),
        };
        Some(match name {
            "write-output" => arguments.values().chain([input]).cloned().collect(),
            "write-host" | "write-error" | "write-warning" | "write-verbose" | "write-debug"
            | "write-information" | "out-host" | "out-default" => {
                self.leak.clear();
                self.show(&arguments.values().chain([input]).cloned().collect());
                Value::Null
            }
            "out-null" | "start-sleep" | "set-strictmode" | "write-progress" => Value::Null,
            "foreach-object" => {
                let input = arguments.take_named("inputobject").unwrap_or_else(|| input.clone());
                match &arguments.positional[..] {
                    [Value::Text(member), rest @ ..] => {
                        self.member_or_method(&input, &member.to_lowercase(), rest)
                    }
                    _ => self.run_blocks(arguments, &input),
                }
            }
            "where-object" => {
                self.run_blocks(arguments, input);
                narrowed(input, &Text::join(arguments.values().map(Value::text), " "))
            }
            "select-object" | "format-table" | "format-list" | "format-wide" => {
                let computed = self.run_blocks(arguments, input);
                if let Some(member) = arguments.take_named("expandproperty") {
                    return Some(self.member(input, &member.text().to_lowercase()));
                }
                let members = arguments.take("property").unwrap_or_default();
                let is_measure = |member: &&Value| {
                    matches!(member, Value::Map(_))
                        || member.text().eq_ignore_ascii_case("key")
                        || listed!(MEASURES, &member.text().to_lowercase())
                };
                let is_object = input.each().iter().any(|item| !matches!(item, Value::Text(_)));
                match members.each() {
                    members
                        if !is_object && !members.is_empty() && members.iter().all(is_measure) =>
                    {
                        computed.derived()
                    }
                    _ if arguments
                        .named
                        .iter()
                        .any(|(it, _)| listed!("first last skip index", it)) =>
                    {
                        narrowed(input, "")
                    }
                    _ => input.clone(),
                }
            }
            "sort-object" | "get-unique" => {
                self.run_blocks(arguments, input);
                input.clone()
            }
            "out-string" => given(arguments).lines().into(),
            "convertto-json" => given(arguments).text().into(),
            "convertfrom-json"
            | "convertfrom-csv"
            | "convertto-csv"
            | "convertfrom-stringdata"
            | "group-object"
            | "compare-object"
            | "convertto-securestring" => {
                self.run_blocks(arguments, input);
                // Values become the names of groups and properties, which otherwise count as harmless.
                if name == "group-object" || name.starts_with("convertfrom") {
                    self.hand_on(input.text());
                }
                arguments.values().chain([input]).cloned().collect::<Value>().derived()
            }
            "measure-object" | "test-path" | "get-date" | "get-random" | "new-guid"
            | "get-member" | "get-filehash" => Value::unknown(),
            "set-variable" => {
                let (name, value) = (arguments.take("name")?.text(), arguments.take("value"));
                // Only this can change a variable that is read-only.
                if arguments.has("force") {
                    self.variables.insert(name.to_lowercase(), value.clone().unwrap_or_default());
                }
                self.assign(&name, value.unwrap_or_else(|| input.clone()));
                Value::Null
            }
            "get-variable" => self.variable(&arguments.take("name")?.text()),
            "set-alias" => {
                self.aliases.insert(
                    arguments.take("name")?.text().to_lowercase(),
                    arguments.take("value")?.text(),
                );
                Value::Null
            }
            "get-command" => arguments.take("name").map_or_else(Value::unknown, |name| {
                Value::Map(
                    ["source", "path", "name"].map(|key| (key.to_owned(), name.clone())).into(),
                )
            }),
            "get-ciminstance" | "get-wmiobject" => {
                let filter = arguments.take_named("filter").map(|it| it.text().to_lowercase());
                let class = arguments.take("classname class").map(|it| it.text().to_lowercase());
                let name = filter.as_deref().map_or(Some(UNKNOWN), |filter| {
                    let name = filter.strip_prefix("name")?.trim_start_matches([' ', '=']);
                    Some(name.trim_start_matches("like").trim_matches([' ', '\'', '"', '%']))
                });
                match name.filter(|_| class.as_deref() == Some("win32_process")) {
                    Some(name) => Value::Process(name.to_owned().into()),
                    None => Value::unknown(),
                }
            }
            "get-process" if arguments.has("id") || !matches!(input, Value::Null) => {
                Value::unknown()
            }
            "get-process" => arguments
                .take("name processname")
                .unwrap_or("*".into())
                .texts()
                .into_iter()
                .map(Value::Process)
                .collect(),
            _ => return None,
        })
    }

    /// Runs each script block among `arguments` for the items of `input`.
    pub(super) fn run_blocks(&mut self, arguments: &Arguments, input: &Value) -> Value {
        let values = arguments.values().flat_map(Value::items).flat_map(|value| match value {
            Value::Map(entries) => entries.iter().map(|(_, value)| value).collect(),
            _ => vec![value],
        });
        let blocks = values
            .filter_map(|value| if let Value::Block(block) = value { Some(block) } else { None });
        blocks.map(|block| self.for_each("_", input, &block.body)).collect()
    }
}

/// What a filter with the text `condition` leaves of `input`.
pub(super) fn narrowed(input: &Value, condition: &str) -> Value {
    let folded = condition.to_lowercase();
    let is_positive = !["-not", "-ne", "!", "-or"].iter().any(|it| folded.contains(it));
    let literals: Vec<_> = match condition.contains(['\'', '"']) {
        true => condition.split(['\'', '"']).skip(1).step_by(2).collect(),
        false => condition.split(' ').skip(1).collect(),
    };
    let on_name =
        is_positive && folded.contains("name") && !folded.contains("value") && !literals.is_empty();
    let narrow = |item: &Value| match (item, &literals[..]) {
        (Value::File(path), _)
            if let Some(folder) =
                path.strip_suffix("/*").or(path.ends_with("/**").then_some(path)) =>
        {
            Value::File(path.part(folder).into_owned() + "/" + Text::unknown())
        }
        (Value::Process(_), [name])
            if on_name && !folded.contains("-and") && !folded.contains("commandline") =>
        {
            Value::Process((*name).to_owned().into())
        }
        (Value::Process(_), _) => Value::unknown(),
        (Value::Text(text), _)
            if on_name
                && text.flow().contains(Flow::SECRET)
                && literals.iter().all(|it| is_narrow_pattern(it.trim_matches('*'))) =>
        {
            let mut text = text.clone();
            text.forget(|hole| hole.secret() == Some("*"));
            text.into()
        }
        _ => item.clone(),
    };
    input.each().into_iter().map(narrow).collect()
}
