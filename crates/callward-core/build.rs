//! Turns the built-in packs into JSON without their examples, which a hook process reads far sooner than YAML.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs, io};

use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    // `packs` is a link, which `cargo package` follows. Git on Windows checks it out as a plain file.
    let folder = if Path::new("packs").is_dir() { "packs" } else { "../../packs" };
    println!("cargo::rerun-if-changed={folder}");
    let mut table = String::from("&[\n");
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in
        paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "yaml"))
    {
        let (name, yaml) =
            (path.file_stem().unwrap_or_default().to_string_lossy(), fs::read_to_string(path)?);
        let options = serde_saphyr::options! { strict_booleans: true };
        let mut pack: Value = serde_saphyr::from_str_with_options(&yaml, options)
            .map_err(|error| format!("{name}: {error}"))?;
        drop_examples(&mut pack);
        pack.get_mut("rules")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .for_each(drop_examples);
        writeln!(
            table,
            "Pack {{ name: {name:?}, yaml: {yaml:?}, json: {:?} }},",
            pack.to_string()
        )?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("packs.rs"), table + "]")?)
}

fn drop_examples(owner: &mut Value) {
    if let Some(keys) = owner.as_object_mut() {
        keys.remove("examples");
    }
}
