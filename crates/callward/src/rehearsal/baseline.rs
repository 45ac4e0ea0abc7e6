//! The names that `--baseline` takes.

use anyhow::{Result, bail};

/// Those of `known` that are among `names`, in their own order. `all` stands for every one.
pub(crate) fn chosen<T: Copy>(
    names: &[String],
    known: &[T],
    name: fn(T) -> &'static str,
) -> Result<Vec<T>> {
    let choices: Vec<_> = known.iter().copied().map(name).chain(["all"]).collect();
    if let Some(wrong) = names.iter().find(|given| !choices.contains(&given.as_str())) {
        bail!("there is no baseline `{wrong}`; there are {}", choices.join(", "));
    }
    let is_chosen = |it: &T| names.iter().any(|given| given == "all" || given == name(*it));
    Ok(known.iter().copied().filter(is_chosen).collect())
}
