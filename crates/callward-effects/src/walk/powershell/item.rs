//! The cmdlets for paths, files and the other items of drives.

use super::Session;
use super::binding::{Arguments, PATH};
use super::value::Value;
use crate::effect::{Class, Kind};
use crate::hole::UNKNOWN;
use crate::path;
use crate::value::Text;
use crate::walk::handler::is_narrow_pattern;
use crate::walk::{Change, dotenv};

impl Session<'_, '_> {
    /// The cmdlets that work out paths, or change the current one.
    pub(super) fn on_locations(
        &mut self,
        name: &str,
        arguments: &mut Arguments,
        input: &Value,
    ) -> Option<Value> {
        let mut paths = || arguments.take(PATH).unwrap_or_else(|| input.clone()).texts();
        Some(match name {
            "get-location" => self.variable("pwd"),
            "set-location" | "push-location" => {
                self.locations
                    .extend((name == "push-location").then(|| self.walk.files.cwd.clone()));
                paths().iter().take(1).for_each(|folder| self.walk.change_directory(folder));
                Value::Null
            }
            "pop-location" => {
                self.walk.files.cwd =
                    self.locations.pop().unwrap_or_else(|| self.walk.files.cwd.clone());
                Value::Null
            }
            "join-path" => {
                let folders = paths();
                let rest = Text::join(
                    arguments.values().filter(|it| !matches!(it, Value::Null)).map(Value::text),
                    "/",
                );
                folders.into_iter().map(|folder| (folder + "/" + rest.clone()).into()).collect()
            }
            "split-path" => {
                let files: Value = paths().into_iter().map(Value::File).collect();
                match arguments.named.first().map(|(name, _)| name.as_str()) {
                    None | Some("parent") => self.member(&files, "parent"),
                    Some("leaf") => self.member(&files, "name"),
                    _ => files.derived(),
                }
            }
            "resolve-path" => paths().iter().map(|path| Value::File(self.absolute(path))).collect(),
            "new-temporaryfile" => Value::File(Text::from("/tmp/tmp") + Text::unknown()),
            "get-item" | "get-childitem" => {
                let mut paths = paths();
                paths.extend(paths.is_empty().then(|| ".".into()));
                let filters = [arguments.take("filter"), arguments.take_named("include")];
                let filters: Vec<_> = filters.iter().flatten().flat_map(Value::texts).collect();
                paths.iter().map(|path| self.list(name, path, &filters, arguments)).collect()
            }
            _ => return None,
        })
    }

    pub(super) fn absolute(&self, path: &Text) -> Text<'static> {
        if path.leading_hole().is_some() {
            path.clone().into_owned()
        } else {
            self.walk.files.locate(path).into()
        }
    }

    fn list(
        &mut self,
        cmdlet: &str,
        path: &Text,
        filters: &[Text],
        arguments: &Arguments,
    ) -> Value {
        match drive(path) {
            Some(("env", _)) if cmdlet == "get-childitem" && arguments.has("name") => {
                return Value::unknown();
            }
            Some(("env", name)) => return self.variables_like(name),
            Some(_) => return Value::unknown(),
            None if cmdlet == "get-item" => return Value::File(self.absolute(path)),
            None => {}
        }
        let path = self.absolute(path);
        let (folder, last) = path::split(&path);
        let depth = if arguments.has("recurse") || arguments.has("depth") { "/**" } else { "" };
        let is_pattern = last.contains(['*', '?']);
        let is_file = self.walk.files.is_secret(&path)
            && last.contains('.')
            && !self.walk.files.is_folder(&path);
        let below = |folder: &str, name: &Text| {
            Value::File(Text::from(format!("{folder}{depth}/")) + name.clone().into_owned())
        };
        match filters {
            [] if is_file => Value::File(path.clone()),
            [] if is_pattern && last != "*" => below(folder, &last.into()),
            [] if is_pattern => Value::File(path.clone()),
            [] => Value::File(path.clone() + if depth.is_empty() { "/*" } else { depth }),
            _ => filters
                .iter()
                .map(|filter| below(if last == "*" { folder } else { &path }, filter))
                .collect(),
        }
    }

    /// The values of the variables of the environment whose names match `pattern`.
    fn variables_like(&mut self, pattern: &str) -> Value {
        match pattern.trim_matches('*') {
            name if name == pattern
                && !name.is_empty()
                && !name.contains(['*', '?'])
                && !name.contains(UNKNOWN) =>
            {
                self.environment(name)
            }
            part if is_narrow_pattern(part) => Value::unknown(),
            _ => Text::secret("*").into(),
        }
    }

    /// The cmdlets that move the content of files into values and back.
    pub(super) fn on_files(
        &mut self,
        name: &str,
        arguments: &mut Arguments,
        input: &Value,
    ) -> Option<Value> {
        Some(match name {
            "get-content" | "import-csv" | "import-clixml" | "format-hex" => {
                let paths = arguments.take(PATH).unwrap_or_else(|| input.clone()).texts();
                let read = |path: &Text| match drive(path) {
                    Some(("env", name)) => self.variables_like(name),
                    _ => self.read(path),
                };
                paths.iter().map(read).collect()
            }
            "select-string" => {
                let pattern = Text::join(arguments.take("pattern")?.texts(), "|");
                let text = arguments.take_named("inputobject").unwrap_or_else(|| input.clone());
                let files = arguments
                    .take(PATH)
                    .map(|paths| paths.texts().into_iter().map(Value::File).collect());
                let search = |item: &Value| {
                    if let Value::File(path) = item { self.read(path) } else { item.clone() }
                };
                let mut found = files
                    .unwrap_or(text)
                    .each()
                    .into_iter()
                    .map(search)
                    .collect::<Value>()
                    .text()
                    .derived();
                let is_plain = arguments
                    .named
                    .iter()
                    .all(|(it, _)| listed!("simplematch casesensitive erroraction", it));
                if arguments.has("quiet") {
                    found = Text::unknown();
                } else if is_plain && dotenv::picks_plain_settings(&pattern) {
                    found.forget(|hole| hole.name.is_none());
                }
                if is_plain && is_narrow_pattern(&pattern) {
                    found.forget(|hole| hole.secret() == Some("*"));
                }
                found.into()
            }
            "set-content" | "add-content" | "out-file" | "tee-object" | "export-csv"
            | "export-clixml" | "clear-content" | "set-item" => {
                let Some(paths) = arguments.take(PATH) else {
                    if let Some(variable) = arguments.take_named("variable") {
                        self.assign(&variable.text(), input.clone());
                        return Some(input.clone());
                    }
                    return self.on_files(
                        name,
                        &mut Arguments {
                            positional: vec![input.clone()],
                            named: std::mem::take(&mut arguments.named),
                        },
                        &Value::Null,
                    );
                };
                let given = if name.ends_with("-content") || name == "set-item" {
                    arguments.take("value")
                } else {
                    arguments.take_named("inputobject")
                };
                let content = given.unwrap_or_else(|| input.clone());
                let appends = name == "add-content" || arguments.has("append");
                for path in paths.texts() {
                    match drive(&path) {
                        Some(("env", name)) => self.export(&path.part(name), &content),
                        Some(_) => {}
                        None => self.write(
                            &path,
                            if appends { Change::Append } else { Change::Replace },
                            content.lines(),
                        ),
                    }
                }
                if name == "tee-object" { content } else { Value::Null }
            }
            "remove-item" => {
                let paths: Value = arguments
                    .take_named(PATH)
                    .into_iter()
                    .chain(arguments.positional.drain(..))
                    .chain([input.clone()])
                    .collect();
                let filters = [arguments.take_named("filter"), arguments.take_named("include")];
                let filters: Vec<_> = filters.iter().flatten().flat_map(Value::texts).collect();
                let recursive =
                    arguments.has("recurse") || arguments.has("rf") || arguments.has("fr");
                for path in
                    paths.texts().iter().filter(|path| !path.is_empty() && !path.starts_with('-'))
                {
                    match drive(path) {
                        Some(("hklm" | "hkcr" | "registry", _)) => {
                            self.walk.note(Kind::Configure, path).class = Class::System
                        }
                        Some(("hkcu", _)) if recursive && !crate::wording::is_for_trials(path) => {
                            self.walk.note(Kind::Configure, path).class = Class::System
                        }
                        Some(_) => {}
                        None if filters.is_empty() => self.walk.delete(path, recursive),
                        None => {
                            let files =
                                self.list("get-childitem", path, &filters, arguments).texts();
                            files.iter().for_each(|file| self.walk.delete(file, recursive));
                        }
                    }
                }
                Value::Null
            }
            "new-item" | "mkdir" => {
                let folders = arguments.take(PATH).unwrap_or(".".into());
                let last = arguments
                    .take_named("name")
                    .map(|name| Text::from("/") + name.text())
                    .unwrap_or_default();
                let kind = arguments
                    .take_named("itemtype type")
                    .map(|it| it.text().to_lowercase())
                    .unwrap_or_default();
                let value = arguments.take_named("value target").unwrap_or_else(|| input.clone());
                let paths = folders
                    .texts()
                    .into_iter()
                    .filter(|it| drive(it).is_none())
                    .map(|it| it + last.clone());
                let make = |path: Text<'static>| {
                    match kind.as_str() {
                        _ if name == "mkdir" || kind.starts_with('d') => {
                            self.walk.files.make_folder(&mut self.walk.log, &path)
                        }
                        "symboliclink" | "junction" | "hardlink" => {
                            self.walk.link(&value.text(), &path)
                        }
                        // Only with `-Force` does it replace a file that is there.
                        _ => self.write(
                            &path,
                            if arguments.has("force") { Change::Replace } else { Change::Append },
                            value.lines(),
                        ),
                    }
                    Value::File(self.absolute(&path))
                };
                paths.map(make).collect()
            }
            _ => return None,
        })
    }
}

/// The drive of a path that is no file, such as `Env:PATH`, and the rest of it.
fn drive(path: &str) -> Option<(&'static str, &str)> {
    const DRIVES: [&str; 10] = [
        "env", "hklm", "hkcu", "hkcr", "registry", "cert", "variable", "function", "alias", "wsman",
    ];
    let (name, rest) = path.split_once(':')?;
    Some((
        DRIVES.into_iter().find(|drive| drive.eq_ignore_ascii_case(name))?,
        rest.trim_start_matches(['/', '\\']),
    ))
}
