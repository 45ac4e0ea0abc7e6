//! Programs that run another for each of many things: `find`, `fd`, `xargs` and `parallel`.

use crate::hole::UNKNOWN;
use crate::program::{Invocation, Role};
use crate::value::{self, Text};
use crate::walk::{Change, Walk};

/// The tests and options of `find` that take a value which does not matter here.
const FIND_VALUES: &str = "-mindepth -mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size \
    -perm -user -group -printf -links -inum -samefile -regextype -fstype";

impl Walk<'_> {
    /// Stands a pattern in for what `find` would find: `find src -name '*.o'` finds `src/**/*.o`.
    pub(super) fn find(&mut self, all: &[Text]) {
        let mut words = all
            .iter()
            .map(|word| &**word)
            .skip_while(|word| listed!("-H -L -P -E -x -s", word))
            .peekable();
        let mut roots: Vec<_> =
            std::iter::from_fn(|| words.next_if(|word| !word.starts_with(['-', '(', '!'])))
                .collect();
        if roots.is_empty() {
            roots.push(".");
        }
        let (mut names, mut between) = (Vec::new(), "**/");
        let (mut negated, mut acted) = (false, false);
        let found = |names: &[&str], between: &str| -> Vec<String> {
            let paths = roots.iter().flat_map(|root| match names {
                [] => vec![format!("{root}/**")],
                names => names.iter().map(|name| format!("{root}/{between}{name}")).collect(),
            });
            paths.take(256).collect()
        };
        while let Some(word) = words.next() {
            match word {
                "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                    names.extend(
                        words.next().filter(|_| !negated).map(|name| name.trim_start_matches("./")),
                    );
                }
                "-regex" | "-iregex" | "-lname" | "-xtype" => {
                    names.extend(words.next().map(|_| UNKNOWN))
                }
                "-type" if words.next() == Some("l") => names.push(UNKNOWN),
                "-empty" if !negated => names.push(UNKNOWN),
                "-maxdepth" if words.next() == Some("1") => between = "",
                "-prune" if words.peek() == Some(&"-o") => names.clear(),
                "-delete" => found(&names, between)
                    .iter()
                    .for_each(|path| self.delete(path, names.is_empty())),
                "-fprint" | "-fprintf" | "-fls" => {
                    self.change(words.next().unwrap_or(UNKNOWN), Change::Replace, &Text::unknown())
                }
                "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    let command: Vec<Text> = words
                        .by_ref()
                        .take_while(|word| !matches!(*word, ";" | "+"))
                        .map(|word| value::part_of(all, word))
                        .collect();
                    found(&names, between).iter().for_each(|path| {
                        self.start(&filled(&command, "{}", &path.as_str().into()))
                    });
                    acted = true;
                }
                _ if listed!(FIND_VALUES, word) => drop(words.next()),
                _ => {}
            }
            negated = matches!(word, "!" | "-not") || negated && word == "(";
        }
        if !acted {
            self.print(&(found(&names, between).join("\n") + "\n").into());
        }
    }

    /// The same for `fd`, whose pattern is a regular expression for part of a name.
    pub(super) fn fd(&mut self, invocation: &Invocation) {
        let (pattern, roots) = invocation.operands.split_first().unwrap_or((&"", &[]));
        let name = match (invocation.option("-e"), pattern.trim_matches(['^', '$'])) {
            (Some(extension), _) => format!("/*.{extension}"),
            (None, "" | ".") => String::new(),
            (None, name) => format!("/{}", name.replace(".*", "*").replace('\\', "")),
        };
        let first = invocation.values(Role::Command).map(|word| invocation.text(word));
        let mut command: Vec<_> = first.chain(invocation.rest.iter().cloned()).collect();
        if command.is_empty() {
            command.push("echo".into());
        }
        if !command.iter().any(|word| word.contains("{}")) {
            command.push("{}".into());
        }
        for root in if roots.is_empty() { &["."] } else { roots } {
            self.start(&filled(&command, "{}", &format!("{root}/**{name}").into()));
        }
    }

    fn items(&mut self, invocation: &Invocation) -> Vec<Text<'static>> {
        let input = self.read(invocation.option("-a").unwrap_or("-"), false);
        let separators: &[char] = match (invocation.option("-0"), invocation.option("-I")) {
            // The lists that programs print are modelled as lines, whatever really ends their items.
            (Some(_), _) if !input.ends_with('\n') => &['\0'],
            (None, None) => &['\0', '\n', ' '],
            _ => &['\0', '\n'],
        };
        let items = input.split(separators);
        let items: Vec<_> = items
            .filter(|item| !item.is_empty())
            .map(|item| input.part(item).into_owned())
            .collect();
        if items.is_empty() { vec![Text::unknown()] } else { items }
    }

    pub(super) fn xargs(&mut self, invocation: &Invocation) {
        let items = self.items(invocation);
        let mut command =
            vec![invocation.text(invocation.values(Role::Command).next().unwrap_or("echo"))];
        command.extend_from_slice(invocation.rest);
        match invocation.option("-I").or(invocation.option("-i").map(|_| "{}")) {
            Some(marker) => {
                items.iter().for_each(|item| self.start(&filled(&command, marker, item)))
            }
            None => {
                command.extend(items);
                self.start(&command);
            }
        }
    }

    pub(super) fn parallel(&mut self, invocation: &Invocation) {
        let first = invocation.values(Role::Command).map(|word| invocation.text(word));
        let words: Vec<_> = first.chain(invocation.rest.iter().cloned()).collect();
        let (command, listed) = words
            .split_at(words.iter().position(|word| word.starts_with(":::")).unwrap_or(words.len()));
        let items = match listed {
            [] => self.items(invocation),
            [_, items @ ..] => items.to_vec(),
        };
        let line = Text::join(command, " ");
        for item in items {
            if !line.contains("{}") {
                self.run_line(&Text::join([&line, &item], " "));
            } else if command.iter().skip(1).any(|word| word.contains(' ')) {
                // As with `-q`: whoever quoted an argument meant it to stay one.
                self.start(&filled(command, "{}", &item));
            } else {
                self.run_line(&line.replaced("{}", &item, usize::MAX));
            }
        }
    }
}

/// `command` with `item` in place of `marker`.
fn filled(command: &[Text], marker: &str, item: &Text) -> Vec<Text<'static>> {
    // No path is this long, and many copies of it would be costly.
    let item = if item.len() > 4096 { &item.derived() } else { item };
    let count = if marker.is_empty() { 0 } else { 16 };
    command.iter().map(|word| word.replaced(marker, item, count)).collect()
}
