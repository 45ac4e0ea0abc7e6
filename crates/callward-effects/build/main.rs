//! Compiles the YAML in `programs/` and `data/` into Rust, so that no process parses it.

mod data;
mod entry;
mod programs;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use serde::de::DeserializeOwned;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=programs");
    println!("cargo::rerun-if-changed=data");
    let out = env::var("OUT_DIR")?;
    for (name, code) in [
        ("programs.rs", programs::compile(&entry::read_all()?)?),
        ("tools.rs", data::tools(read("data/tools.yaml")?)?),
        ("wording.rs", data::wording(read("data/wording.yaml")?)?),
        ("agents.rs", data::agents(read("data/agents.yaml")?)),
        ("services.rs", data::services(read("data/services.yaml")?)),
        ("secret_paths.rs", data::lists(read("data/secret-paths.yaml")?)),
        ("planted.rs", data::lists(read("data/planted.yaml")?)),
    ] {
        fs::write(Path::new(&out).join(name), code)?;
    }
    Ok(())
}

fn read<T: DeserializeOwned>(path: impl AsRef<Path>) -> Result<T> {
    let path = path.as_ref();
    serde_saphyr::from_str(&fs::read_to_string(path)?)
        .map_err(|error| format!("{}: {error}", path.display()).into())
}

/// A word of the data as a Rust enum variant, so that the compiler rejects an unknown one.
fn variant(kind: &str, word: &str) -> String {
    let capital = |part: &str| part[..1].to_uppercase() + &part[1..];
    format!("{kind}::{}", word.split('-').map(capital).collect::<String>())
}

/// `KIND CLASS` as a Rust pair.
fn effect(does: &str) -> Result<String> {
    let (kind, class) = does.split_once(' ').ok_or(format!("`{does}` is not `KIND CLASS`"))?;
    Ok(format!("({}, {})", variant("Kind", kind), variant("Class", class)))
}
