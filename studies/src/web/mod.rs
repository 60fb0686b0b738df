//! The one web server, and what its pages share.

pub mod bundle;
mod local;
mod look;
mod markdown;
mod reply;
mod secret;
mod server;
mod sheet_view;

use std::env;

use anyhow::Result;
use minijinja::Environment;

pub use local::{Query, Request, Server};
pub use look::Looks;
pub use markdown::markdown;
pub use reply::Reply;
pub use secret::Secret;
pub use server::{Listening, read_body};
pub use sheet_view::{Marker, PART, SheetView};

/// A page's own templates, with `sheet.html`, whose macro `grid` draws a [`SheetView`]. All text is escaped.
pub fn templates(own: &[(&'static str, &'static str)]) -> Result<Environment<'static>> {
    let mut templates = Environment::new();
    for &(name, source) in own.iter().chain(&[("sheet.html", include_str!("../../templates/sheet.html"))]) {
        templates.add_template(name, source)?;
    }
    Ok(templates)
}

/// Shows an address or a file in the user's browser, unless `SHEETLAB_BROWSER` is `none`.
pub fn open_browser(address: &str) {
    if env::var_os("SHEETLAB_BROWSER").is_none_or(|browser| browser != "none")
        && let Err(error) = open::that_detached(address)
    {
        eprintln!("warning: no browser can be started ({error}); open the address yourself");
    }
}
