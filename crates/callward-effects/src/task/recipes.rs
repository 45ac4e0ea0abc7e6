//! Enough of a Makefile or a justfile to tell which commands a target runs.
//!
//! Whatever is not understood, such as a function or a pattern rule, becomes an unknown value.

use std::collections::BTreeMap;

use crate::syntax::name_length;

/// A shell variable that nothing sets.
pub(super) const UNKNOWN_VALUE: &str = "${_computed}";
/// How many variables one command may expand, and how many targets one call may reach.
const MAX_STEPS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Runner {
    Make,
    Just,
}

#[derive(Default)]
struct Rule<'s> {
    targets: Vec<&'s str>,
    needs: Vec<&'s str>,
    /// It takes the words after its name as arguments.
    has_parameters: bool,
    lines: Vec<&'s str>,
}

pub(crate) struct Recipes<'s> {
    runner: Runner,
    /// `None` for one whose value depends on a condition or a command.
    variables: BTreeMap<&'s str, Option<&'s str>>,
    rules: Vec<Rule<'s>>,
}

impl<'s> Recipes<'s> {
    /// Reads `source`, whose continued lines have been joined.
    pub(crate) fn new(runner: Runner, source: &'s str) -> Self {
        let mut recipes = Self { runner, variables: BTreeMap::new(), rules: Vec::new() };
        for line in source.lines() {
            let in_recipe =
                line.starts_with('\t') || runner == Runner::Just && line.starts_with(' ');
            match recipes.rules.last_mut() {
                Some(rule) if in_recipe => rule.lines.push(line.trim()),
                _ => recipes.declare(line.split('#').next().unwrap_or(line).trim()),
            }
        }
        recipes
    }

    fn declare(&mut self, line: &'s str) {
        let line = line.strip_prefix("export ").unwrap_or(line);
        let (name, rest) = line.split_at(name_length(line));
        let operators = [":=", "::=", "?=", "=", "+=", "!="].into_iter();
        let mut assigned =
            operators.filter_map(|it| Some((it, rest.trim_start().strip_prefix(it)?)));
        if let Some((operator, value)) = assigned.next() {
            let value = match self.runner {
                Runner::Make => Some(value.trim()).filter(|_| !matches!(operator, "+=" | "!=")),
                Runner::Just => value
                    .trim()
                    .strip_prefix(['"', '\''])
                    .and_then(|it| it.strip_suffix(['"', '\''])),
            };
            self.variables.entry(name).and_modify(|known| *known = None).or_insert(value);
        } else if let Some((head, needs)) =
            line.split_once(':').filter(|(_, it)| !it.starts_with('='))
        {
            let (needs, command) =
                needs.trim_start_matches(':').split_once(';').unwrap_or((needs, ""));
            let mut targets: Vec<_> = head.trim_start_matches('@').split_whitespace().collect();
            let has_parameters = self.runner == Runner::Just && targets.len() > 1;
            targets.truncate(if has_parameters { 1 } else { usize::MAX });
            let needs = needs.split_whitespace().map(|it| it.trim_matches(['(', ')'])).collect();
            self.rules.push(Rule { targets, needs, has_parameters, lines: vec![command] });
        }
    }

    /// The shell commands that a call with these `operands` runs, each with its target.
    pub(crate) fn commands(mut self, operands: &[&'s str]) -> Vec<(&'s str, String)> {
        let mut targets = Vec::new();
        for operand in operands {
            if let Some((name, value)) = operand.split_once('=') {
                self.variables.insert(name, Some(value));
            } else if operand.parse::<u16>().is_err() {
                targets.push(*operand);
                if self.rules.iter().any(|it| it.has_parameters && it.targets.contains(operand)) {
                    break;
                }
            }
        }
        if targets.is_empty() {
            let goal = self
                .rules
                .iter()
                .flat_map(|rule| &rule.targets)
                .find(|it| !it.starts_with(['.', '%']));
            targets.extend(goal);
        }
        let (mut done, mut commands) = (Vec::new(), Vec::new());
        targets.into_iter().for_each(|target| self.visit(target, &mut done, &mut commands));
        commands
    }

    fn visit(
        &self,
        target: &'s str,
        done: &mut Vec<&'s str>,
        commands: &mut Vec<(&'s str, String)>,
    ) {
        if done.contains(&target) || done.len() >= MAX_STEPS {
            return;
        }
        done.push(target);
        for rule in self.rules.iter().filter(|rule| rule.targets.contains(&target)) {
            rule.needs.iter().for_each(|need| self.visit(need, done, commands));
            let lines = rule.lines.iter().filter(|line| !line.is_empty()).take(MAX_STEPS);
            let lines: Vec<_> = lines
                .map(|line| {
                    let line = self.expand(line, target, &mut 0);
                    line.trim_start_matches(['@', '-', '+', ' ']).to_owned()
                })
                .collect();
            // Each line has a shell of its own, unless the recipe is a script.
            if lines.first().is_some_and(|first| first.starts_with("#!")) {
                commands.push((target, lines.join("\n")));
            } else {
                commands.extend(lines.into_iter().map(|line| (target, line)));
            }
        }
    }

    fn expand(&self, mut text: &str, target: &str, steps: &mut usize) -> String {
        let mut expanded = String::new();
        let opening = if self.runner == Runner::Make { "$" } else { "{{" };
        while let Some((before, after)) = text.split_once(opening) {
            let (name, rest) = match self.runner {
                Runner::Make => reference(after),
                Runner::Just => after.split_once("}}").unwrap_or((after, "")),
            };
            *steps += 1;
            let value = match (self.variables.get(name.trim()), name.trim()) {
                (Some(Some(value)), _) if *steps < MAX_STEPS && value.len() < 1024 => {
                    self.expand(value, target, steps)
                }
                (Some(_), _) => UNKNOWN_VALUE.into(),
                (_, "$") => "$".into(),
                (_, "@") => target.into(),
                (_, "MAKE") => "make".into(),
                (_, "RM") => "rm -f".into(),
                (_, "CURDIR" | "justfile_directory()") => "${PWD}".into(),
                (_, "home_directory()") => "${HOME}".into(),
                (_, name) if !name.is_empty() && name_length(name) == name.len() => {
                    format!("${{{name}}}")
                }
                _ => UNKNOWN_VALUE.into(),
            };
            expanded.extend([before, &value]);
            text = rest;
        }
        expanded + text
    }
}

/// What follows a `$` in a Makefile, split after the reference: `(NAME)`, `{NAME}` or one character.
fn reference(text: &str) -> (&str, &str) {
    if !text.starts_with(['(', '{']) {
        return text.split_at(text.chars().next().map_or(0, char::len_utf8));
    }
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(matches!(byte, b'(' | b'{')) - i32::from(matches!(byte, b')' | b'}'));
        depth == 0
    });
    end.map_or(("", ""), |end| (&text[1..end], &text[end + 1..]))
}
