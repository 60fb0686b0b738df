//! The version that each stored file has. `docs/commands.md` lists them.

use std::fmt::Display;

use anyhow::{Result, bail};
use serde::Deserialize;

/// A file's version alone. It is read first, because a later format may have other keys.
#[derive(Deserialize)]
pub struct Version {
    format: u32,
}

/// A file whose version cannot be read passes, so that reading the whole of it says what is damaged.
pub fn refuse_later<E>(file: impl Display, version: Result<Version, E>, latest: u32) -> Result<()> {
    if let Ok(Version { format }) = version
        && format > latest
    {
        bail!(
            "{file} has format {format}, and this sheetlab reads format {latest}; install a newer sheetlab"
        );
    }
    Ok(())
}

impl From<u32> for Version {
    fn from(format: u32) -> Self {
        Self { format }
    }
}
