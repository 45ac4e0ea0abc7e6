//! Links the command so that it starts quickly, since a hook is a new process for every event.
//!
//! On Linux with glibc, loading shared libraries and touching pages costs several times what the
//! decision does. So a release build is static, has a fixed address, and keeps the hook's code
//! together. Only its stack and heap are then placed at random. Set `CALLWARD_DYNAMIC` to link as usual.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// The shared libraries that Rust asks the linker for.
const LIBRARIES: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];
const ARCHIVES: &str = "GROUP(-l:libc.a -l:libm.a -l:libgcc_eh.a -l:libgcc.a)";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=hook-functions.txt");
    println!("cargo::rerun-if-env-changed=CALLWARD_DYNAMIC");
    let is_wanted = env::var("PROFILE")? == "release" && env::var_os("CALLWARD_DYNAMIC").is_none();
    if !is_wanted || !env::var("TARGET")?.ends_with("-linux-gnu") {
        return Ok(());
    }
    let folder = env::var("OUT_DIR")?;
    let in_folder = |name: &str| Path::new(&folder).join(name);
    // Cargo cannot set `crt-static` for one binary, so these stand in for the shared libraries.
    for library in LIBRARIES {
        fs::write(in_folder(&format!("lib{library}.so")), ARCHIVES)?;
    }
    let functions = fs::read_to_string("hook-functions.txt")?;
    // A function marked cold, such as the one that grows a list, is in a section of another name.
    let section = |name| format!(".text.{name} .text.unlikely.{name}\n");
    let sections: String = functions.lines().map(section).collect();
    let script = format!("SECTIONS {{ .text.hook : {{ *({sections}) }} }} INSERT BEFORE .text;");
    fs::write(in_folder("hook.ld"), script)?;

    let whole = [format!("-L{folder}"), "-static".into(), "-no-pie".into()];
    let together = [format!("-T{folder}/hook.ld")];
    for arguments in [&whole[..], &together] {
        if links(Path::new(&folder), arguments)? {
            arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
        }
    }
    Ok(())
}

/// Whether this machine's linker and libraries can build a working program with `arguments`.
fn links(folder: &Path, arguments: &[String]) -> Result<bool, Box<dyn Error>> {
    let (source, program) = (folder.join("trial.rs"), folder.join("trial"));
    fs::write(&source, "fn main() { assert!(std::panic::catch_unwind(|| panic!()).is_err()) }")?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.arg(source).arg("-o").arg(&program).args(["--target", &env::var("TARGET")?]);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|it| it.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(program)))
}
