//! The files of `eval --out`, named as the Round 6 study names them.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result};
use callward_lab::eval::Study;
use callward_lab::report::EvalReport;
use jiff::{SignedDuration, Timestamp};

use crate::output::save;
use crate::terminal;

/// Writes the run's CSV, points the `latest` link at it, and writes the Markdown report.
pub(super) fn write_run(
    folder: &Path,
    study: &Study,
    report: &EvalReport,
    redact: bool,
) -> Result<()> {
    let cannot = |name: &str| format!("cannot write {}", folder.join(name).display());
    let (timestamp, name, file) = new_sheet(folder).with_context(|| cannot(""))?;
    let altered = study
        .write_csv(file, &timestamp, redact)
        .inspect_err(|_| drop(fs::remove_file(folder.join(&name))))
        .with_context(|| cannot(&name))?;
    let latest = "policy_eval_latest.csv";
    point(folder, latest, &name).with_context(|| cannot(latest))?;
    save(&folder.join("policy_evaluation.md"), report.markdown(&name)?.as_bytes())?;
    if altered > 0 {
        terminal::complain(format_args!(
            "note: secrets were redacted from {altered} of the calls in {name}, which may change \
             how they are judged if you measure on that file; --unredacted keeps them"
        ));
    }
    Ok(())
}

/// The timestamp, name and file of a new CSV. A second run in one second takes the next.
fn new_sheet(folder: &Path) -> io::Result<(String, String, File)> {
    fs::create_dir_all(folder)?;
    let mut time = Timestamp::now();
    loop {
        let timestamp = time.strftime("%Y%m%d_%H%M%S").to_string();
        let name = format!("policy_eval_{timestamp}.csv");
        match File::create_new(folder.join(&name)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                time += SignedDuration::from_secs(1);
            }
            file => return Ok((timestamp, name, file?)),
        }
    }
}

/// Makes `link` lead to `target` in one step; it is a copy on a file system without links.
fn point(folder: &Path, link: &str, target: &str) -> io::Result<()> {
    let staged = folder.join(format!(".{target}.link"));
    #[cfg(unix)]
    let linked = std::os::unix::fs::symlink(target, &staged);
    #[cfg(windows)]
    let linked = std::os::windows::fs::symlink_file(target, &staged);
    linked.or_else(|_| fs::copy(folder.join(target), &staged).map(drop))?;
    fs::rename(&staged, folder.join(link))
}
