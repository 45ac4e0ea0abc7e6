//! The code blocks of a Markdown page.

pub(super) struct Block<'p> {
    pub(super) line: usize,
    pub(super) language: &'p str,
    /// The file to save it as, if the line before it ends in "`NAME`:".
    pub(super) file: Option<&'p str>,
    pub(super) text: String,
}

pub(super) fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut lines, mut lead) = (Vec::new(), page.lines().enumerate(), "");
    while let Some((index, line)) = lines.next() {
        if let Some(language) = line.strip_prefix("```") {
            let body = lines.by_ref().map(|(_, line)| line).take_while(|line| *line != "```");
            let named = lead.strip_suffix("`:").and_then(|lead| lead.rsplit('`').next());
            let is_file_name = |name: &&str| {
                name.contains('.') && !name.contains(' ') && !name.starts_with(['/', '~', '$'])
            };
            let file =
                named.filter(is_file_name).filter(|_| !["console", "sh"].contains(&language));
            blocks.push(Block {
                line: index + 1,
                language,
                file,
                text: body.flat_map(|line| [line, "\n"]).collect(),
            });
            lead = "";
        } else if !line.is_empty() {
            lead = line;
        }
    }
    blocks
}

impl Block<'_> {
    /// Files of scenarios have a version too.
    pub(super) fn is_policy(&self) -> bool {
        !self.text.lines().any(|line| line.starts_with("scenarios:"))
    }

    /// The commands of a `console` block, each with the lines that it should print.
    pub(super) fn commands(&self) -> Vec<(String, Vec<&str>)> {
        let mut commands: Vec<(String, Vec<&str>)> = Vec::new();
        for line in self.text.lines().filter(|_| self.language == "console") {
            match (line.strip_prefix("$ "), commands.last_mut()) {
                (Some(command), _) => commands.push((command.to_owned(), Vec::new())),
                (None, Some((command, _))) if command.ends_with('\\') => {
                    command.extend(["\n", line])
                }
                (None, Some((_, expected))) => expected.push(line),
                (None, None) => {
                    panic!("the console block at line {} does not start with a command", self.line)
                }
            }
        }
        commands
    }
}

/// Whether `printed` is as `expected`, in which `...` stands for any text, or alone for any lines.
pub(super) fn fits(expected: &[&str], printed: &str) -> bool {
    fn lines_fit(expected: &[&str], printed: &[&str]) -> bool {
        match (expected, printed) {
            (["...", rest @ ..], _) => {
                (0..=printed.len()).any(|skipped| lines_fit(rest, &printed[skipped..]))
            }
            ([line, rest @ ..], [first, others @ ..]) => {
                line_fits(line, first) && lines_fit(rest, others)
            }
            _ => expected.is_empty() && printed.is_empty(),
        }
    }
    fn line_fits(expected: &str, printed: &str) -> bool {
        let Some((start, rest)) = expected.split_once("...") else { return expected == printed };
        printed.strip_prefix(start).is_some_and(|tail| {
            (0..=tail.len()).filter_map(|at| tail.get(at..)).any(|end| line_fits(rest, end))
        })
    }
    fn filled<'l>(lines: impl Iterator<Item = &'l str>) -> Vec<&'l str> {
        lines.map(str::trim_end).filter(|line| !line.is_empty()).collect()
    }
    lines_fit(&filled(expected.iter().copied()), &filled(printed.lines()))
}
