//! Live inspection: a page that follows a workbook's saves, the kit that starts it, and its log.

pub(super) mod cards;
pub(super) mod copies;
mod debugger;
pub(super) mod diagnosis;
pub(super) mod feedback;
mod instance;
pub mod kit;
pub mod launch;
pub(super) mod list;
pub(super) mod listing;
pub mod log;
mod page;
mod session;
pub mod tracking;
pub mod usage;
mod watcher;

use std::{
    path::{self, Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::Result;
use serde_json::json;
use sheetlab_inspect::Configuration;

use self::{
    debugger::Debugger,
    instance::{Claim, Instance},
    page::Page,
    session::Session,
    watcher::Watched,
};
use crate::{
    terminal::Summary,
    web::{self, Server},
};

const TICK: Duration = Duration::from_millis(50);

/// Whether a file that was handed in is a log or came with a kit, and so is nobody's work.
pub fn is_own_file(path: &str) -> bool {
    log::is_log(path) || kit::is_part(path)
}

/// `inspect --watch`: serves the page until the process is interrupted.
pub fn watch(workbook: &Path, configuration: Configuration) -> Result<Summary> {
    let workbook = path::absolute(workbook)?;
    let log = workbook.with_extension(log::EXTENSION);
    let live =
        Live { watched: Watched::File(workbook), configuration, log, kit: None, idle_limit: Duration::MAX };
    let address = live.serve(|address| {
        eprintln!("The page is at {address}");
        web::open_browser(address);
    })?;
    let text =
        "Another sheetlab is watching this workbook already, with the rules that it was started with.".into();
    Ok(Summary { text, json: json!({ "page": address }), needs_attention: false })
}

struct Live {
    watched: Watched,
    configuration: Configuration,
    log: PathBuf,
    kit: Option<String>,
    /// How long to go on without a save or an open page.
    idle_limit: Duration,
}

impl Live {
    /// Announces the page's address, and gives it at the end. That is at once if another process serves it.
    fn serve(self, announce: impl FnOnce(&str)) -> Result<String> {
        let instance = match Instance::claim(&self.log)? {
            Claim::First(instance) => instance,
            Claim::Taken(address) => {
                announce(&address);
                return Ok(address);
            }
        };
        let (server, page) = (Server::start()?, Page::new()?);
        let debugger = self.configuration.diagnosis.then(|| Debugger::new(&self.configuration));
        let mut session = Session::start(self.log, self.kit, debugger)?;
        let saves = self.watched.watch(self.configuration)?;
        instance.publish(&server.address())?;
        announce(&server.address());
        let mut idle = Duration::ZERO;
        while idle < self.idle_limit {
            let (before, mut is_used) = (Instant::now(), false);
            server.answer(TICK, |request| {
                is_used = true;
                page.answer(request, &mut session)
            });
            for result in saves.try_iter() {
                is_used = true;
                session.update(result);
            }
            session.collect_diagnosis();
            // Time in which the computer slept does not count.
            idle = if is_used { Duration::ZERO } else { idle + before.elapsed().min(2 * TICK) };
        }
        session.end()?;
        Ok(server.address())
    }
}
