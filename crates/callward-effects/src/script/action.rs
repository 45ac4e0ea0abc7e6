//! Turning calls of known functions into steps.

use super::run::Run;
use super::table::{self, Action};
use super::value::{Arguments, HOLE, Item, Origin, Shape, Value, glimpse};
use super::{Language, NESTING, Step};

/// The names under which a path is passed.
const PATH: &[&str] = &["path", "file", "filename", "src", "dotenv_path"];

impl Run<'_> {
    /// Calls the method `name` of a value that is not a module.
    pub(super) fn method<'s>(
        &mut self,
        object: Value<'s>,
        name: &str,
        mut items: Vec<Item<'s>>,
    ) -> Value<'s> {
        let first = Arguments(&items).get(0, &["key"]).cloned().unwrap_or_default();
        let given = Value::mix(&items);
        let is_connection = object.origin.intersects(Origin::NETWORK | Origin::SOCKET);
        match (&object.shape, name) {
            (_, "patch" | "delete") if is_connection && let Some(url) = self.address(&first) => {
                items.insert(0, Value::from(&*url).into());
                self.request(Arguments(&items), table::changing_method(name), name == "patch")
            }
            _ if table::is_measure(name) => Value::default(),
            (Shape::Environment, "get" | "fetch" | "pop" | "setdefault") => self.variable(&first),
            (Shape::Environment, "copy") => object,
            (Shape::Text(separator), "join") if !first.items().is_empty() => {
                self.join(first.each(), separator).with(&first)
            }
            (Shape::List(_), "join") => {
                self.join(object.each(), first.text().unwrap_or("")).with(&object)
            }
            (Shape::List(_), "each") => object,
            (Shape::Text(_), _) if let Some(action) = table::text_method(name) => {
                items.insert(0, Item { key: "", value: object });
                self.act(action, &items)
            }
            (Shape::Output(path), _) => {
                self.fill_file(path, &first.with(&given));
                Value::default()
            }
            (_, "slice" | "substring" | "substr") if first.text() == Some("0") => {
                glimpse(&object, items.get(1).and_then(|end| end.value.text()?.parse().ok()))
            }
            (_, "pipe") if let Shape::Output(path) = &first.shape => {
                self.fill_file(path, &object);
                first
            }
            (_, "connect") if is_connection => self.act(Action::Socket, &items),
            (_, "get" | "request") if is_connection && first.spelling().contains("://") => {
                self.act(Action::Request, &items)
            }
            (
                _,
                "post" | "put" | "request" | "send" | "sendall" | "sendto" | "sendmail" | "write"
                | "puts" | "end" | "storbinary",
            ) if is_connection && !items.is_empty() => {
                let is_get = first.text() == Some("GET");
                if !first.spelling().contains("://") {
                    items.insert(
                        0,
                        Item { key: "", value: self.url.as_deref().unwrap_or(HOLE).into() },
                    );
                }
                let method = [name, first.spelling()].into_iter().find_map(table::changing_method);
                self.request(Arguments(&items), method, !is_get).with(&object)
            }
            // What is given an environment to work in does not give it back.
            _ if Arguments(&items).named(&["env"]).is_some() => object.derived(),
            _ => object.derived().with(&given),
        }
    }

    /// Does `action`, and gives its result.
    pub(super) fn act<'s>(&mut self, action: Action, items: &[Item<'s>]) -> Value<'s> {
        let arguments = Arguments(items);
        let argument = |index, keys| arguments.get(index, keys).cloned().unwrap_or_default();
        let first = argument(0, PATH);
        let size =
            |item: &Item| item.value.each().map(|value| value.spelling().len() + 1).sum::<usize>();
        if !matches!(action, Action::Print | Action::Measure | Action::Same)
            && !self.spend(items.iter().map(size).sum())
        {
            return Value::default();
        }
        match action {
            Action::Open => {
                return self.open(&first, argument(1, &["mode", "flags"]).text().unwrap_or("r"));
            }
            Action::OpenHandle => self.open_handle(arguments),
            Action::Settings if items.is_empty() => return Shape::Environment.into(),
            Action::LoadedSettings => {
                return Value::list(vec![
                    Item { key: "parsed", value: Shape::Environment.into() },
                    Item { key: "error", value: Value::default() },
                ]);
            }
            Action::Read | Action::Settings => return self.open(&first, "r"),
            Action::Write | Action::Append => {
                let appends = action == Action::Append
                    || arguments
                        .named(&["flag", "flags", "mode"])
                        .is_some_and(|mode| mode.text() == Some("a"));
                let file = self.open(&first, if appends { "a" } else { "w" });
                if let Shape::Output(path) = &file.shape {
                    self.fill_file(path, &argument(1, &["data"]));
                }
                return file;
            }
            Action::Delete | Action::DeleteTree => {
                let recursive = action == Action::DeleteTree
                    || arguments.named(&["recursive"]).is_some_and(|flag| !flag.is_false());
                let takes_many = matches!(self.language, Language::Perl | Language::Ruby);
                let more = arguments.positional().skip(1).filter(|_| takes_many);
                for target in std::iter::once(&first).chain(more).flat_map(Value::each) {
                    self.delete(target, recursive);
                }
            }
            Action::Copy | Action::Move => {
                self.copy(&first, &argument(1, &["dst", "target"]), action == Action::Move)
            }
            Action::Archive(folder) => self.copy(&argument(folder, &["root_dir"]), &first, false),
            Action::Link => {
                self.program(&["ln", "-s", first.spelling(), argument(1, &["dst"]).spelling()])
            }
            Action::Chmod(mode) => {
                let bits = argument(mode, &["mode"]);
                self.program(&[
                    "chmod",
                    bits.spelling().trim_start_matches("0o"),
                    argument(1 - mode, PATH).spelling(),
                ]);
            }
            Action::ChangeDirectory => {
                self.directory = self.path(&first).unwrap_or_else(|| "_".into())
            }
            Action::Run => return self.run_command(arguments),
            Action::Exec => {
                let list = arguments.positional().skip(1).flat_map(Value::each).skip(1);
                let words = std::iter::once(&first)
                    .chain(list)
                    .map(|value| Item { key: "", value: value.clone() });
                return self.run_command(Arguments(&[Item {
                    key: "",
                    value: Value::list(words.collect()),
                }]));
            }
            Action::Evaluate => {
                let code = if self.language == Language::Node {
                    Value::mix(items).or(first)
                } else {
                    first
                };
                self.run_unknown(code.origin);
                match code.text() {
                    Some(source) if self.enter(NESTING * 2) => {
                        self.read(source);
                        self.leave();
                    }
                    None if self.has_tools => self.steps.push(Step::Computed),
                    _ => {}
                }
            }
            Action::Print => self.reveal(&Value::mix(items)),
            Action::Request => return self.request(arguments, None, false),
            Action::Change(method) => {
                return self.request(arguments, Some(method), method != "DELETE");
            }
            Action::Download => {
                let response = self.request(arguments, None, false);
                if let Some(path) = self.path(&argument(1, PATH)) {
                    self.fill_file(&path, &response);
                }
            }
            Action::Socket => {
                self.has_socket = true;
                let is_host = |text: &&str| text.contains('.') || *text == "localhost";
                if let Some(host) = items
                    .iter()
                    .flat_map(|item| item.value.each())
                    .filter_map(Value::text)
                    .find(is_host)
                {
                    self.url = Some(format!("tcp://{host}").into());
                }
                return (Origin::NETWORK | Origin::SOCKET).into();
            }
            Action::Redirect => self.hands_over = true,
            Action::Variable => return self.variable(&argument(0, &["key"])),
            Action::Import if first.spelling().ends_with(".json") => return self.open(&first, "r"),
            Action::Import | Action::Member | Action::Measure => {}
            Action::Join if items.is_empty() => return ".".into(),
            Action::Join if items.len() == 1 => return first,
            Action::Join => return self.join(arguments.positional(), "/"),
            Action::Parent => return self.parent(&first),
            Action::Inside => return self.join([&first, &Value::default()].into_iter(), "/"),
            Action::Same
                if matches!(
                    argument(1, &[]).text(),
                    Some("base64" | "base64url" | "hex" | "rot13")
                ) && first.variables.is_empty() =>
            {
                return first.derived().with(&Origin::DECODED.into());
            }
            Action::Items if matches!(first.shape, Shape::Environment) => {}
            Action::Same | Action::Items => return first,
            Action::Split if let Some(Ok(words)) = first.text().map(shell_words::split) => {
                let words = words.iter().map(|word| Item { key: "", value: word.as_str().into() });
                return Value::list(words.collect()).with(&first);
            }
            Action::Format => return self.fill(&first, items.get(1..).unwrap_or_default()),
            Action::Quote if let Some(text) = first.text() => {
                let quoted = format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""));
                return Value::from(&*quoted).with(&first);
            }
            Action::Pairs
                if let Some(map) = items.first().filter(|map| !map.value.items().is_empty()) =>
            {
                return map.value.pairs();
            }
            Action::Values
                if let Some(map) = items.first().filter(|map| !map.value.items().is_empty()) =>
            {
                return map.value.values();
            }
            Action::Split | Action::Convert | Action::Quote | Action::Pairs | Action::Values => {
                return Value::mix(items);
            }
            Action::Database => return self.connect(arguments).unwrap_or_default(),
            Action::Decode => return Value::mix(items).with(&Origin::DECODED.into()),
            Action::Path(path) => return path.into(),
            Action::Input => return Origin::INPUT.into(),
        }
        Value::default()
    }

    /// The path that `value` gives, unless too little of it is known.
    pub(super) fn path(&mut self, value: &Value) -> Option<String> {
        let text = value.text().filter(|text| !text.is_empty() && !text.contains('\n'))?;
        // Under an unknown folder, only a known file name says anything.
        if text.starts_with(HOLE)
            && text.rsplit('/').next().is_some_and(|name| name.contains(HOLE) || name.contains('*'))
        {
            return None;
        }
        let mut path = text.replace(HOLE, "_");
        if let Some(rest) = ["$HOME", "${HOME}"].iter().find_map(|home| path.strip_prefix(home)) {
            path = format!("~{rest}");
        }
        let is_absolute = path.starts_with(['/', '~', '\\']) || path.get(1..2) == Some(":");
        let is_moved = !is_absolute && !self.directory.is_empty();
        let path = if is_moved { format!("{}/{path}", self.directory) } else { path };
        self.spend(path.len()).then_some(path)
    }

    pub(super) fn parent<'s>(&mut self, path: &Value<'s>) -> Value<'s> {
        if path.text().is_some() {
            self.join([path, &"..".into()].into_iter(), "/")
        } else {
            path.derived()
        }
    }

    fn open<'s>(&mut self, target: &Value<'s>, mode: &str) -> Value<'s> {
        if matches!(target.spelling().split_once("://"), Some(("http" | "https" | "ftp", _))) {
            return self.request(
                Arguments(&[Item { key: "", value: target.clone() }]),
                None,
                false,
            );
        }
        if matches!(target.text(), Some("0" | "/dev/stdin" | "php://stdin")) {
            return Origin::INPUT.into();
        }
        let mut file = Value::from(Origin::FILE);
        for target in target.each() {
            let Some(path) = self.path(target) else { continue };
            let replaces = mode.contains(['w', 'x']);
            if !replaces && !mode.contains('a') {
                file.origin.set(Origin::NETWORK, self.downloads.contains(&path));
                self.steps.push(Step::Read(path.clone()));
            }
            if replaces || mode.contains(['a', '+']) {
                file.shape = Shape::Output(path.as_str().into());
                self.steps.push(Step::Write { path, append: !replaces, content: None });
            }
        }
        file
    }

    /// Perl's `open HANDLE, MODE, PATH`, whose mode and path may be one string.
    fn open_handle(&mut self, arguments: Arguments) {
        let Some(spec) = arguments.get(1, &[]) else { return };
        let text = spec.spelling().trim();
        let rest =
            text.trim_start_matches(['<', '>', '+', '|', '-', ' ']).trim_end_matches(['|', ' ']);
        let target = arguments.get(2, &[]).cloned().unwrap_or_else(|| Value::from(rest).with(spec));
        if rest.starts_with('&') {
            self.hands_over = true;
        } else if text.contains('|') {
            self.run_command(Arguments(&[Item { key: "", value: target }]));
        } else if text.starts_with('>') {
            self.open(&target, if text.starts_with(">>") { "a" } else { "w" });
        } else {
            self.open(&target, "r");
        }
    }

    /// Notes what writing `content` to `path` means beyond the write itself.
    fn fill_file(&mut self, path: &str, content: &Value) {
        // One variable may well belong in a configuration file, but not all of them.
        self.reveal(&content.origin.into());
        if let Some(text) = content.text().filter(|text| self.is_roomy() && self.spend(text.len()))
        {
            let written = self.steps.iter_mut().rev().take(64).find_map(|step| match step {
                Step::Write { path: known, content, .. } if known == path => Some(content),
                _ => None,
            });
            written
                .into_iter()
                .for_each(|it| it.get_or_insert_default().push_str(&text.replace(HOLE, "_")));
        }
        if content.origin.contains(Origin::NETWORK)
            && self.spend(path.len() * (1 + self.downloads.len()))
        {
            // Told as a command, the file keeps its mark for whatever runs it later.
            let url = self.url.as_deref().unwrap_or("https://_").replace(HOLE, "_");
            self.spend(url.len());
            self.steps.push(Step::Shell(command_line(&["curl", "-o", path, &url])));
            self.downloads.push(path.to_owned());
        }
    }

    fn delete(&mut self, target: &Value, recursive: bool) {
        if let Some(path) = self.path(target) {
            self.steps.push(Step::Delete { path, recursive });
        }
    }

    fn copy(&mut self, source: &Value, target: &Value, moves: bool) {
        for source in source.each() {
            let (from, to) = match (self.path(source), self.path(target)) {
                (None, None) => continue,
                (from, to) => {
                    (from.unwrap_or_else(|| "_".into()), to.unwrap_or_else(|| "_".into()))
                }
            };
            self.steps.push(Step::Copy { from, to });
            if moves {
                self.delete(source, false);
            }
        }
    }

    /// Notes that code from `origin` runs.
    fn run_unknown(&mut self, origin: Origin) {
        if origin.contains(Origin::SOCKET) {
            self.hands_over = true;
        } else if origin.intersects(Origin::NETWORK | Origin::DECODED) {
            self.steps.push(Step::RunHidden);
        } else if origin.contains(Origin::INPUT) {
            self.steps.push(Step::RunInput);
        }
    }

    /// Runs one command line, or a program with its arguments.
    fn run_command<'s>(&mut self, arguments: Arguments<'_, 's>) -> Value<'s> {
        let lists =
            (0..arguments.0.len().min(64)).filter_map(|index| arguments.positional().nth(index));
        let is_word = |value: &&Value| value.items().iter().all(|item| item.key.is_empty());
        let parts = lists.filter(is_word).chain(arguments.named(&["args", "cmd", "command"]));
        // After the command, Python takes modes and Node takes callbacks.
        let takes_words = matches!(self.language, Language::Ruby | Language::Perl);
        let parts = parts
            .enumerate()
            .filter(|(index, part)| *index == 0 || takes_words || !part.items().is_empty());
        let words: Vec<_> = parts.flat_map(|(_, part)| part.each()).collect();
        let Some(program) = words.first() else { return Value::default() };
        let name = program.spelling().split_whitespace().next().unwrap_or_default();
        let is_shell = matches!(
            name.rsplit('/').next(),
            Some("sh" | "bash" | "zsh" | "dash" | "cmd" | "cmd.exe" | "powershell")
        );
        let mut rest = words.iter().flat_map(|word| word.spelling().split_whitespace()).skip(1);
        self.hands_over |= is_shell && rest.all(|word| word == "-i" || word.contains(['<', '>']));
        let code = words.windows(2).find(|pair| matches!(pair[0].text(), Some("-c" | "-e")));
        let code = code.map_or(program, |pair| &pair[1]);
        if code.spelling().trim_start().starts_with(HOLE) {
            self.run_unknown(code.origin);
        }
        let input = arguments.named(&["input", "stdin"]).filter(|_| is_shell);
        if let Some(input) = input {
            self.run_unknown(input.origin);
        }
        // The command's own effects decide whether a variable is shown, so it is put back by name.
        let variable = words
            .iter()
            .flat_map(|word| &word.variables)
            .find(|name| crate::secret::is_secret_variable(name));
        let hole = variable.map_or("_".into(), |name| format!("${{{name}}}"));
        let spellings: Vec<_> = words.iter().map(|word| word.spelling()).collect();
        let line = match (input.and_then(Value::text), &spellings[..]) {
            (Some(line), _) | (None, &[line]) => line.to_owned(),
            _ => command_line(&spellings),
        };
        self.reveal(&words.iter().fold(Origin::empty(), |all, word| all | word.origin).into());
        let folder = arguments
            .named(&["cwd", "chdir"])
            .map(|folder| self.path(folder).unwrap_or_else(|| "_".into()));
        if line != HOLE && self.spend(line.len() + line.matches(HOLE).count() * hole.len()) {
            self.shell(line.replace(HOLE, &hole), folder);
        }
        if matches!(name, "curl" | "wget") { Origin::NETWORK.into() } else { Value::default() }
    }

    fn program(&mut self, words: &[&str]) {
        self.shell(command_line(words).replace(HOLE, "_"), None);
    }

    fn shell(&mut self, line: String, folder: Option<String>) {
        let folder = folder.unwrap_or_else(|| self.directory.clone());
        self.spend(folder.len());
        let line = if folder.is_empty() {
            line
        } else {
            format!("{}; {line}", command_line(&["cd", &folder]))
        };
        self.steps.push(Step::Shell(line));
    }
}

/// `words` as shell text, in which a leading `~` and each hole can still expand.
fn command_line(words: &[&str]) -> String {
    let quote = |piece: &str| match shell_words::quote(piece) {
        _ if piece.is_empty() => String::new(),
        // The library leaves braces bare.
        bare if bare == piece && piece.contains('{') => format!("'{piece}'"),
        quoted => quoted.into_owned(),
    };
    let spell = |word: &&str| {
        let home = if *word == "~" { 1 } else { 2 * usize::from(word.starts_with("~/")) };
        let pieces: Vec<_> = word[home..].split(HOLE).map(quote).collect();
        if word.is_empty() { "''".to_owned() } else { word[..home].to_owned() + &pieces.join(HOLE) }
    };
    words.iter().map(spell).collect::<Vec<_>>().join(" ")
}
