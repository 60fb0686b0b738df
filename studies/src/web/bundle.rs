//! The scripts and styles that `build.rs` has made of `pages/` with Node.js.

use anyhow::{Result, bail};

// Defines `VERSION`, `FILES`, `FUNCTIONS` and `MISSING`.
include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

pub struct File {
    pub content_type: &'static str,
    pub gzip: &'static [u8],
}

pub fn file(name: &str) -> Option<File> {
    let &(_, gzip) = FILES.iter().find(|(known, _)| *known == name)?;
    let content_type = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/plain; charset=utf-8",
    };
    Some(File { content_type, gzip })
}

/// Fails if this program was built without the pages.
pub fn require() -> Result<()> {
    if !MISSING.is_empty() {
        bail!(
            "this sheetlab was built without its spreadsheet page, because {MISSING}; install Node.js 20 or later \
             with npm, and build sheetlab again from the start (`cargo install --force`, or `cargo clean -p sheetlab`)"
        );
    }
    Ok(())
}

/// Whether the grid calculates a function, given in capitals. Without the pages that is unknown, and assumed.
pub fn has_function(name: &str) -> bool {
    FUNCTIONS.is_empty() || FUNCTIONS.split(' ').any(|known| known == name)
}
