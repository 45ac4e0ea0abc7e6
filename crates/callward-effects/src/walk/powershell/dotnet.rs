//! The methods of .NET's types and objects.

use base64::Engine;

use super::Session;
use super::binding::Given;
use super::filter::narrowed;
use super::member::MEASURES;
use super::value::Value;
use crate::effect::{Class, Kind};
use crate::hole::Flow;
use crate::syntax::powershell::Expression;
use crate::value::Text;
use crate::walk::{Change, Outgoing};

/// The most characters of a value's start that may be shown without giving it away.
const GLIMPSE: usize = 12;

/// The text of argument number `index`.
fn text_at(arguments: &[Value], index: usize) -> Text<'static> {
    arguments.get(index).map(Value::text).unwrap_or_default()
}

impl Session<'_, '_> {
    pub(super) fn call(
        &mut self,
        object: &Expression,
        name: &Expression,
        arguments: &[Expression],
    ) -> Value {
        let origin = self.walk.log.origin.clone();
        let mut values = vec![self.value(object)];
        let name = self.value(name).text().to_lowercase();
        values.extend(arguments.iter().map(|argument| self.value(argument)));
        self.walk.log.origin = origin;
        if let Expression::Variable(list) = object
            && listed!("add addrange append appendline enqueue push", &name)
        {
            self.assign(list, Value::List(values.into_iter().collect::<Value>().items().into()));
            return Value::Null;
        }
        self.for_each_choice(&values, |this, values| match &values[0] {
            Value::Type(owner) if name == "new" => this.construct(owner, &values[1..]),
            Value::Type(owner) => this.on_type(owner, &name, &values[1..]),
            object => this.method(object, &name, &values[1..]),
        })
    }

    /// What `ForEach-Object NAME` gives, which does not say whether that is a method.
    pub(super) fn member_or_method(
        &mut self,
        object: &Value,
        name: &str,
        arguments: &[Value],
    ) -> Value {
        match listed!("delete kill", name) || !arguments.is_empty() {
            true => self.method(object, name, arguments),
            false => self.member(object, name),
        }
    }

    pub(super) fn construct(&mut self, name: &str, arguments: &[Value]) -> Value {
        let first = text_at(arguments, 0);
        match name {
            "fileinfo" | "directoryinfo" => Value::File(first),
            "streamreader" if !first.has_hole() => self.read(&first),
            "streamwriter" if !first.has_hole() => self.on_type("file", "create", arguments),
            "tcpclient" if !first.is_empty() => self.fetch(&first, arguments, Outgoing::default()),
            _ if name.ends_with("sqlcommand") => {
                self.walk.run_query(&first);
                Value::unknown()
            }
            _ if name.starts_with("list[") || name == "arraylist" => Value::List([].into()),
            _ => arguments.iter().cloned().collect::<Value>().derived(),
        }
    }

    fn fetch(&mut self, address: &Text, arguments: &[Value], outgoing: Outgoing) -> Value {
        let words: Vec<_> = arguments.iter().map(|it| self.hand_on(it.text())).collect();
        self.hand_on(outgoing.data.borrowed());
        self.walk.request(address, &words, &outgoing);
        Text::from(Flow::DOWNLOADED).into()
    }

    /// Calls a static method.
    fn on_type(&mut self, owner: &str, name: &str, arguments: &[Value]) -> Value {
        let (first, second) = (text_at(arguments, 0), text_at(arguments, 1));
        let content = || arguments.get(1).map_or_else(Text::unknown, Value::lines);
        match (owner, name) {
            ("file", _) if name.starts_with("read") || listed!("open openread opentext", name) => {
                return self.read(&first);
            }
            ("file", "create" | "createtext" | "openwrite") => {
                self.write(&first, Change::Replace, Text::unknown())
            }
            ("file", _) if name.starts_with("write") => {
                self.write(&first, Change::Replace, content())
            }
            ("file", _) if name.starts_with("append") => {
                self.write(&first, Change::Append, content())
            }
            ("file" | "directory", "delete") => {
                self.walk.delete(&first, !second.is_empty() && *second != *"false")
            }
            ("filesystem", "deletefile" | "deletedirectory") => {
                self.walk.delete(&first, name == "deletedirectory")
            }
            ("file", "copy") => {
                return self.start(&["copy-item".into(), first, second], &Value::Null);
            }
            ("file" | "directory", "move" | "replace") => {
                return self.start(&["move-item".into(), first, second], &Value::Null);
            }
            ("zipfile", "createfromdirectory") => {
                return self.start(&["compress-archive".into(), first, second], &Value::Null);
            }
            ("directory", "createdirectory") => {
                self.walk.files.make_folder(&mut self.walk.log, &first);
                return Value::File(first);
            }
            ("directory", "getcurrentdirectory") => return self.variable("pwd"),
            ("directory", "getparent") | ("path", "getdirectoryname") => {
                return Value::File(self.parent(&first));
            }
            ("directory", _) if name.starts_with("get") || name.starts_with("enumerate") => {
                return (first + "/" + if second.is_empty() { "*".into() } else { second }).into();
            }
            ("path", "combine" | "join") => {
                return Text::join(arguments.iter().map(Value::text), "/").into();
            }
            ("path", "getfullpath") => return self.absolute(&first).into(),
            ("path", "gettemppath") => return "/tmp/".into(),
            ("path", "gettempfilename") => {
                return (Text::from("/tmp/tmp") + Text::unknown()).into();
            }
            ("environment", "getenvironmentvariable") if !first.has_hole() => {
                return self.environment(&first);
            }
            ("environment", "getenvironmentvariable" | "getenvironmentvariables") => {
                return Text::secret("*").into();
            }
            // Whatever else was on the path is gone for good.
            ("environment", "setenvironmentvariable")
                if first.eq_ignore_ascii_case("path")
                    && !second.has_hole()
                    && arguments.len() > 2 =>
            {
                self.walk.note(Kind::Configure, "the PATH variable").class = Class::Startup
            }
            ("environment", "setenvironmentvariable") => self.export(&first, &second.into()),
            ("environment", "getfolderpath") => return self.special_folder(&first.to_lowercase()),
            ("convert", "frombase64string" | "fromhexstring") => {
                return (first.derived() + Flow::DECODED).into();
            }
            // Only `-EncodedCommand` decodes it again, and that takes UTF-16.
            ("convert", "tobase64string") if !first.has_hole() => {
                let bytes: Vec<_> = first.encode_utf16().flat_map(u16::to_le_bytes).collect();
                return base64::engine::general_purpose::STANDARD.encode(bytes).as_str().into();
            }
            ("scriptblock", "create") => return self.compile(&first),
            ("assembly", "load") => drop(self.walk.log.run_if_hidden(first.flow())),
            ("process", "start") => return self.start_line(first, &second),
            ("process", "getprocessesbyname") => return Value::Process(first),
            ("console", "write" | "writeline") => self.show(&arguments.iter().cloned().collect()),
            ("string", "join") => {
                return self.join(&arguments.iter().skip(1).cloned().collect(), &first);
            }
            ("string", "concat") => {
                return Text::join(arguments.iter().flat_map(Value::texts), "").into();
            }
            ("string", "format") => {
                return self.format(&first, arguments.get(1..).unwrap_or_default());
            }
            ("string", "isnullorempty" | "isnullorwhitespace")
            | ("regex", "ismatch")
            | (_, "exists") => return Value::unknown(),
            _ => return self.unknown_method(&Value::Null, arguments),
        }
        Value::Null
    }

    fn special_folder(&self, name: &str) -> Value {
        let below = match name {
            "userprofile" => "",
            "desktop" | "desktopdirectory" => "/desktop",
            "mydocuments" | "personal" => "/documents",
            "mypictures" => "/pictures",
            "applicationdata" => "/appdata/roaming",
            "localapplicationdata" => "/appdata/local",
            "startup" => "/appdata/roaming/microsoft/windows/start menu/programs/startup",
            "windows" | "system" => return "c:/windows".into(),
            _ => return Value::unknown(),
        };
        format!("{}{below}", self.walk.files.site.home).as_str().into()
    }

    fn method(&mut self, object: &Value, name: &str, arguments: &[Value]) -> Value {
        let (first, second) = (text_at(arguments, 0), text_at(arguments, 1));
        match (object, name, arguments) {
            (Value::Block(block), "invoke" | "invokereturnasis", _) => {
                let given: Vec<_> = arguments.iter().cloned().map(Given::Value).collect();
                self.invoke(block, &given, &Value::Null)
            }
            (_, "foreach", [Value::Block(block), ..]) => self.for_each("_", object, &block.body),
            (_, "where", [Value::Block(block), ..]) => {
                self.for_each("_", object, &block.body);
                narrowed(object, &block.text)
            }
            (Value::List(items), ..) if !listed!(MEASURES, name) && name != "toarray" => {
                items.iter().map(|item| self.method(item, name, arguments)).collect()
            }
            (Value::Map(entries), "getenumerator", _) => {
                let pair = |(key, value): &(String, Value)| {
                    Value::Map(
                        [
                            ("key", key.as_str().into()),
                            ("name", key.as_str().into()),
                            ("value", value.clone()),
                        ]
                        .map(|(name, value): (&str, Value)| (name.to_owned(), value))
                        .into(),
                    )
                };
                entries.iter().map(pair).collect()
            }
            (Value::File(path), "delete", _) => {
                self.on_type("directory", name, &[path.clone().into(), first.into()])
            }
            (Value::File(path), "moveto" | "copyto", _) => {
                self.on_type("file", &name[..4], &[path.clone().into(), first.into()])
            }
            (Value::File(path), "opentext" | "openread", _) => self.read(path),
            (_, "deletefolder" | "deletefile", _) => {
                self.on_type("directory", "delete", &[first.into(), "true".into()])
            }
            (Value::Process(_), "kill" | "terminate", _) => self.stop(object),
            (
                _,
                "downloadstring" | "downloaddata" | "getstringasync" | "getbytearrayasync"
                | "getasync",
                _,
            ) => self.fetch(&first, arguments, Outgoing::default()),
            (_, "downloadfile", _) => {
                let content = self.fetch(&first, &[], Outgoing::default());
                self.write(&second, Change::Replace, content.text());
                Value::Null
            }
            (
                _,
                "uploadfile" | "uploadstring" | "uploaddata" | "uploadvalues" | "postasync"
                | "putasync",
                [.., last],
            ) => {
                let mut outgoing = Outgoing::default();
                if name == "uploadfile" {
                    outgoing.attach(self.read(&last.text()).text());
                }
                self.fetch(&first, arguments, outgoing)
            }
            (_, "invokescript" | "addscript", _) => {
                let script = self.compile(&first);
                self.method(&script, "invoke", &[])
            }
            (_, "run" | "exec", [_, ..]) => {
                self.start(&["cmd".into(), "/c".into(), first], &Value::Null)
            }
            (_, "getbytes", [value]) => value.clone(),
            (
                _,
                "tostring" | "trim" | "trimend" | "trimstart" | "tolower" | "toupper"
                | "tolowerinvariant" | "toarray",
                _,
            ) => object.clone(),
            (_, "replace", [_, _, ..]) => self.replace(&object.text(), &first, &second, false),
            (_, "split", _) => self.split(object, &first, false),
            (_, "substring", [_, _])
                if *first == *"0" && second.parse().is_ok_and(|it: usize| it <= GLIMPSE) =>
            {
                Value::unknown()
            }
            (_, "substring" | "padleft" | "padright", _) => object.derived(),
            _ if listed!(MEASURES, name) => Value::unknown(),
            _ => self.unknown_method(object, arguments),
        }
    }

    /// It may run the script blocks that it is given, and hand on or give back anything.
    fn unknown_method(&mut self, object: &Value, arguments: &[Value]) -> Value {
        let mut all = object.text();
        for argument in arguments {
            let value = match argument {
                Value::Block(block) => self.invoke(block, &[], &Value::Null),
                value => value.clone(),
            };
            all.push(&self.hand_on(value.text()));
        }
        all.derived().into()
    }
}
