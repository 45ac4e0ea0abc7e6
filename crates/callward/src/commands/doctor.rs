//! `callward doctor`.

mod system;
mod trial;

use std::env;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use callward_core::{Call, Example};
use callward_effects::secret::Scanner;
use callward_host::lookup::Found;
use callward_host::{folders, store};
use serde::Serialize;
use serde_json::Value;

use super::Exit;
use super::install::command_line::{self, CommandLine};
use super::install::settings::{Hook, SettingsFile};
use crate::agents::{self, Agent, Managed, Moment};
use crate::lookup::PolicyFlag;
use crate::mcp::pins;
use crate::terminal::{self, BAD, DOUBT, Format, GOOD, STRONG, safe};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The agents to check [default: each that has the hook]
    #[arg(value_name = "AGENT", value_parser = Agent::parser())]
    agents: Vec<&'static Agent>,
    /// Let conversations whose state is lost or damaged go on without it
    #[arg(long)]
    clear: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Note,
    Fault,
}

#[derive(Serialize)]
struct Check {
    subject: &'static str,
    status: Status,
    detail: String,
}

/// The checks so far, and what the next ones are about.
struct Report {
    subject: &'static str,
    checks: Vec<Check>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let cwd = env::current_dir()?;
    let project = folders::project(&cwd);
    let mut report = Report { subject: "store", checks: Vec::new() };
    if args.clear {
        agents::refuse_agent("clear a conversation's state")?;
    }
    if let Err(error) = report.store(args.clear) {
        report.add(Status::Fault, format!("{error:#}"));
    }
    report.subject = "mcp";
    if let Err(error) = report.pins() {
        report.add(Status::Fault, format!("{error:#}"));
    }
    report.subject = "system";
    system::check(&mut report);
    let mut is_installed = false;
    for &agent in if args.agents.is_empty() { &agents::ALL[..] } else { &args.agents } {
        report.subject = agent.name;
        if report.agent(agent, project)? {
            is_installed = true;
        } else if !args.agents.is_empty() {
            report.add(Status::Fault, format!("no hook: run `callward install {}`", agent.name));
        }
    }
    if !is_installed {
        report.subject = "hooks";
        report.add(Status::Fault, "no agent is guarded here: run `callward install`");
        report.policy(&PolicyFlag::default(), project);
    }
    report.print(args.format)?;
    Ok(if report.is_healthy() { Exit::Clean } else { Exit::Stopped })
}

impl Report {
    fn add(&mut self, status: Status, detail: impl Into<String>) {
        let detail = Scanner::default().redact(&detail.into(), &Default::default()).into_owned();
        self.checks.push(Check { subject: self.subject, status, detail });
    }

    fn is_healthy(&self) -> bool {
        self.checks.iter().all(|check| check.status != Status::Fault)
    }

    fn store(&mut self, clear: bool) -> Result<()> {
        self.add(Status::Ok, format!("{} can be written", store::check_writable()?.display()));
        for store::Broken { path, damage } in store::broken(clear)? {
            let (fault, remedy) = match damage {
                Some(damage) => (format!("cannot be read ({damage})"), "begins afresh"),
                None => (
                    "lacks a result or a reply that could not be stored".to_owned(),
                    "goes on without it",
                ),
            };
            let path = path.display();
            if clear {
                self.add(Status::Note, format!("{path} {fault}, so the conversation {remedy}"));
            } else {
                let advice = format!("after `callward doctor --clear`, the conversation {remedy}");
                self.add(Status::Fault, format!("{path} {fault}: {advice}"));
            }
        }
        Ok(())
    }

    fn pins(&mut self) -> Result<()> {
        // A state folder that cannot be read is reported already.
        for known in pins::servers().unwrap_or_default() {
            let known = known?;
            if !known.changed.is_empty() {
                let server = known.server;
                self.add(
                    Status::Note,
                    format!("the tools of `{server}` have changed: see `callward pins`"),
                );
            }
        }
        Ok(())
    }

    /// Finds the settings that keep the agent from running the `installed` hooks.
    fn switches(&mut self, agent: &Agent, files: &[SettingsFile], installed: &[&SettingsFile]) {
        let key = |pointer: &str| pointer[1..].replace('/', ".");
        let is_managed = installed.iter().any(|file| file.is_managed());
        if let Some((pointer, off)) = agent.settings.off_switch.filter(|_| !is_managed) {
            // The last file that has the setting decides.
            let set = files.iter().rev().find_map(|file| Some((file, file.value(pointer)?)));
            if let Some((file, _)) = set.filter(|(_, value)| *value == off) {
                let (key, path) = (key(pointer), file.path.display());
                self.add(Status::Fault, format!("`{key}` in {path} switches every hook off"));
            }
        }
        let Some(pointer) = agent.settings.off_list else { return };
        let hooks: Vec<_> = installed.iter().flat_map(|file| file.hooks()).collect();
        let is_ours = |name: &Value| {
            let named = |hook: &Hook| hook.entry.pointer("/hooks/0/name") == Some(name);
            hooks.iter().any(|hook| *name == hook.command || named(hook))
        };
        for file in files {
            if file
                .value(pointer)
                .is_some_and(|list| list.as_array().is_some_and(|it| it.iter().any(is_ours)))
            {
                let (key, path) = (key(pointer), file.path.display());
                self.add(Status::Fault, format!("`{key}` in {path} switches the hook off"));
            }
        }
    }

    /// Checks one agent, and says whether it has the hook.
    fn agent(&mut self, agent: &'static Agent, project: &Path) -> Result<bool> {
        let user_files = agent.settings.user_files()?;
        let project_files = agent.settings.project_files(project);
        let project_files = project_files.into_iter().filter(|path| !user_files.contains(path));
        let managed = agent.settings.managed.iter().map(Managed::file);
        let mut files = Vec::new();
        for path in user_files.iter().cloned().chain(project_files).chain(managed) {
            match SettingsFile::open(agent, path) {
                Ok(file) => files.push(file),
                Err(error) => self.add(Status::Fault, format!("{error:#}")),
            }
        }
        let installed: Vec<_> = files.iter().filter(|file| !file.hooks().is_empty()).collect();
        // The last file that has the setting decides.
        let plugin = agent.settings.plugin_switch.and_then(|pointer| {
            files.iter().rev().find_map(|file| Some((file, file.value(pointer)?)))
        });
        let plugin = plugin.filter(|(_, is_on)| *is_on == true).map(|(file, _)| file);
        if installed.is_empty() && plugin.is_none() {
            return Ok(false);
        }
        if let Some(file) = plugin {
            self.add(Status::Ok, format!("the plugin is enabled in {}", file.path.display()));
            if command_line::on_path().is_none() {
                self.add(
                    Status::Fault,
                    "the plugin stops every call, as `callward` is not on PATH",
                );
            }
            self.policy(&PolicyFlag::default(), project);
        }
        for file in &installed {
            self.registration(file, project, file.is_managed() || user_files.contains(&file.path));
        }
        if installed.len() + usize::from(plugin.is_some()) > 1 {
            self.add(
                Status::Fault,
                "the hook is in several files, so calls may count twice: uninstall all but one",
            );
        }
        self.switches(agent, &files, &installed);
        match agent.settings.obstacle.map(|ask| ask(project)) {
            None => {}
            Some(Ok(None)) => self.add(Status::Ok, format!("{} will run the hook", agent.title)),
            Some(Ok(Some(obstacle))) => self.add(Status::Fault, obstacle),
            Some(Err(error)) => {
                let doubt = format!("cannot tell whether {} will run the hook", agent.title);
                self.add(Status::Note, format!("{doubt}: {error:#}"));
            }
        }
        Ok(true)
    }

    fn registration(&mut self, file: &SettingsFile, project: &Path, is_users: bool) {
        let (agent, hooks) = (file.agent, file.hooks());
        self.add(Status::Ok, format!("the hook is in {}", file.path.display()));
        for (event, _) in agent.events {
            if hooks.iter().all(|hook| hook.event != *event) {
                self.add(
                    Status::Fault,
                    format!("{event} has no hook: run `callward install` again"),
                );
            }
        }
        match file.companion_changes(true) {
            Ok(changes) => changes.iter().for_each(|(path, _)| {
                let advice = "run `callward install` again";
                self.add(
                    Status::Fault,
                    format!("{} does not load the hook: {advice}", path.display()),
                );
            }),
            Err(error) => self.add(Status::Fault, format!("{error:#}")),
        }
        let is_gate = |hook: &&Hook| agent.moment(&hook.event) == Some(Moment::Call);
        let Some(gate) = hooks.iter().find(is_gate) else { return };
        let line = CommandLine::parse(&gate.command);
        let is_standard = |line: &&CommandLine| {
            line.hook(agent, file.layout, &gate.event, Moment::Call).entry == gate.entry
        };
        let standard = line.as_ref().filter(is_standard);
        if standard.is_none() {
            let risk = "it may skip some tools, or let a call run when it fails";
            self.add(Status::Note, format!("{} is not as `install` writes it: {risk}", gate.event));
        }
        let flags = line.as_ref().map(|line| line.flags.clone()).unwrap_or_default();
        self.policy(&flags.policy, project);
        // A cloned repository could put any command here.
        if is_users || standard.is_some_and(CommandLine::has_known_program) {
            trial::run(self, file, gate, project, flags.shadow);
        } else {
            let refusal = "this project's command is not one that this callward installs";
            self.add(Status::Fault, format!("{refusal}, so it was not run: {}", gate.command));
        }
    }

    fn policy(&mut self, flag: &PolicyFlag, project: &Path) {
        match flag.find_guarded(project) {
            Ok(Found { policy, notices, .. }) => {
                let files = policy.files().join(", ");
                let from = if files.is_empty() { policy.name() } else { &files };
                self.add(
                    Status::Ok,
                    format!("{} rules are in force, from {from}", policy.rules().len()),
                );
                if policy.check(&Call::shell("cat ~/.ssh/id_rsa"), &Example::host()).is_allowed() {
                    let advice = "add `extends: balanced` if the gate should be on";
                    self.add(Status::Note, format!("this policy lets keys be read: {advice}"));
                }
                for notice in notices.iter().chain(policy.overruled()) {
                    self.add(Status::Note, notice);
                }
                for ignored in policy.ignored() {
                    self.add(
                        Status::Note,
                        format!("ignored until you run `callward trust`: {ignored}"),
                    );
                }
            }
            Err(error) => self.add(Status::Fault, format!("{error:#}")),
        }
    }

    fn print(&self, format: Format) -> Result<()> {
        let mut out = terminal::styled();
        if format == Format::Json {
            let report = serde_json::json!({"healthy": self.is_healthy(), "checks": self.checks});
            terminal::json_line(&mut out, &report)?;
            return Ok(out.flush()?);
        }
        for group in self.checks.chunk_by(|a, b| a.subject == b.subject) {
            writeln!(out, "{STRONG}{}{STRONG:#}", group[0].subject)?;
            for check in group {
                let (style, word) = match check.status {
                    Status::Ok => (GOOD, "ok"),
                    Status::Note => (DOUBT, "note"),
                    Status::Fault => (BAD, "fault"),
                };
                let lines: Vec<_> = check.detail.lines().map(safe).collect();
                writeln!(out, "  {style}{word:5}{style:#} {}", lines.join("\n        "))?;
            }
        }
        Ok(out.flush()?)
    }
}
