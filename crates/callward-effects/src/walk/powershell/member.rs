//! The members, items and conversions of values.

use super::Session;
use super::value::Value;
use crate::hole::Flow;
use crate::path;
use crate::value::Text;

/// Members that show nothing of a value's content.
pub(super) const MEASURES: &str = "count length name keys exists linenumber filename statuscode success \
    lastwritetime creationtime attributes psiscontainer contains containskey startswith endswith indexof \
    lastindexof equals gettype";

impl Session<'_, '_> {
    pub(super) fn member(&mut self, object: &Value, name: &str) -> Value {
        match (object, name) {
            (Value::Either(values), _) => {
                Value::any_of(values.iter().map(|it| self.member(it, name)).collect::<Vec<_>>())
            }
            (Value::List(_), "count" | "length") => Value::unknown(),
            (Value::List(items), _) => items.iter().map(|item| self.member(item, name)).collect(),
            (Value::Map(entries), _)
                if let Some((_, value)) = entries.iter().rfind(|(key, _)| key == name) =>
            {
                value.clone()
            }
            (Value::Map(entries), "keys") => {
                entries.iter().map(|(key, _)| key.as_str().into()).collect()
            }
            (Value::Map(entries), "values") => {
                entries.iter().map(|(_, value)| value.clone()).collect()
            }
            (Value::File(path), "fullname" | "path" | "pspath" | "providerpath") => {
                path.clone().into()
            }
            // Whatever the name is joined to later, it is not known to be all that is there.
            (Value::File(path), "name") => {
                match path.rsplit(['/', '\\']).next().unwrap_or_default() {
                    "*" | "**" => Value::unknown(),
                    name => path.part(name).into(),
                }
            }
            (Value::File(path), "parent" | "directory" | "directoryname") => {
                Value::File(self.parent(path))
            }
            (Value::File(_), "root") => Value::File("/".into()),
            (Value::Process(_), "id" | "processid") => object.clone(),
            (Value::Process(_), "commandline") => {
                self.reads_command_lines = true;
                Value::unknown()
            }
            (Value::Process(name), "name" | "processname") => name.clone().into(),
            (Value::Type(_), "directoryseparatorchar") => "/".into(),
            (Value::Type(_), "newline") => "\n".into(),
            (Value::Type(_), "currentdirectory") => (*self.walk.files.cwd).into(),
            (Value::Type(owner), _) if owner.ends_with("specialfolder") => name.into(),
            (_, "key") if object.text().holes().any(|hole| hole.secret() == Some("*")) => {
                Value::unknown()
            }
            _ if listed!(MEASURES, name) => Value::unknown(),
            _ => object.derived(),
        }
    }

    pub(super) fn parent(&self, path: &Text) -> Text<'static> {
        let whole = self.walk.files.locate(path);
        match path::split(&whole).0 {
            _ if path.leading_hole().is_some() => path.derived(),
            "" => "/".into(),
            folder => folder.to_owned().into(),
        }
    }

    pub(super) fn index(&mut self, object: &Value, index: &Value) -> Value {
        let key = index.text();
        match object {
            Value::List(items) => match key.parse::<usize>().ok().and_then(|at| items.get(at)) {
                Some(item) => item.clone(),
                None => Value::any_of(items.iter().cloned()),
            },
            Value::Map(entries) if key.has_hole() => {
                Value::any_of(entries.iter().map(|(_, value)| value.clone()))
            }
            Value::Map(_) => self.member(object, &key.to_lowercase()),
            Value::File(_) | Value::Process(_) => object.clone(),
            _ => object.derived(),
        }
    }

    pub(super) fn cast(&mut self, name: &str, value: Value) -> Value {
        match name {
            "void" => Value::Null,
            "bool" | "boolean" => Value::unknown(),
            "char" | "char[]" => {
                let character = |text: Text| match text.parse().ok().and_then(char::from_u32) {
                    Some(character) => Text::from(character.to_string()).into(),
                    None => Value::from(text),
                };
                value.texts().into_iter().map(character).collect()
            }
            "fileinfo" | "directoryinfo" => Value::File(value.text()),
            _ => value,
        }
    }

    pub(super) fn join(&mut self, list: &Value, separator: &Text) -> Value {
        let items = list.texts();
        if !self.walk.log.spend(items.len() * (separator.cost() - 1)) {
            return Value::Null;
        }
        let separated = items.into_iter().flat_map(|item| [separator.clone(), item]);
        Text::join(separated.skip(1), "").into()
    }

    /// `template` with `values` in its `{0}` slots.
    pub(super) fn format(&mut self, template: &Text, values: &[Value]) -> Value {
        let mut pieces = template.split('{');
        let mut text = template.part(pieces.next().unwrap_or_default()).into_owned();
        for piece in pieces {
            let slot = piece.split_once('}').and_then(|(slot, after)| {
                Some((values.get(slot.split([',', ':']).next()?.parse::<usize>().ok()?)?, after))
            });
            let (value, after) =
                slot.map_or(("{".into(), piece), |(value, after)| (value.text(), after));
            if !self.walk.log.spend(value.cost()) {
                break;
            }
            text.push(&value);
            text.push(&template.part(after));
        }
        text.into()
    }

    pub(super) fn split(&mut self, value: &Value, separator: &Text, is_pattern: bool) -> Value {
        let text = value.text();
        if text.has_hole() && **separator == *"=" {
            // What stands before the first `=` of a setting is its name.
            return [Value::unknown(), value.derived()].into_iter().collect();
        }
        let is_vague = separator.is_empty() || separator.has_hole();
        if text.has_hole()
            || is_vague
            || is_pattern && is_special(separator)
            || text.matches(&**separator).nth(64).is_some()
        {
            return value.derived();
        }
        text.split(&**separator).map(Value::from).collect()
    }

    pub(super) fn replace(
        &mut self,
        text: &Text,
        old: &Text,
        new: &Text,
        is_pattern: bool,
    ) -> Value {
        let only =
            |characters: &str| !old.is_empty() && old.chars().all(|next| characters.contains(next));
        if is_pattern
            && old.contains("=.")
            && old.trim_end_matches(['$', ')']).ends_with(['*', '+'])
            && old.find('=') == old.rfind('=')
            && old.trim_start_matches("(?m)").starts_with('=')
            && !new.contains('$')
        {
            // It blanks the value of each setting.
            return new.derived().into();
        }
        if only("/\\") && new.chars().all(|next| "/\\".contains(next)) && !new.is_empty() {
            return text.clone().into();
        }
        if old.is_empty()
            || old.has_hole()
            || is_pattern && is_special(old)
            || text.contains(&**old) && text.flow().contains(Flow::SECRET)
        {
            return (text.clone() + new.clone()).derived().into();
        }
        if !self.walk.log.spend(text.matches(&**old).count() * new.len() / 256) {
            return Value::Null;
        }
        // Nothing says that an unknown text lacks `old`.
        let unseen =
            if text.has_hole() && new.has_hole() { new.derived() } else { Text::default() };
        (text.replaced(old, new, usize::MAX) + unseen).into()
    }
}

/// Whether `pattern` means more as a regular expression than as text.
fn is_special(pattern: &str) -> bool {
    pattern.contains(|next| r"\.^$*+?()[]{}|".contains(next))
}
