//! Hosts a study: participants take its steps in a browser, and the researcher watches a monitor.
//!
//! Every address holds a secret, so no page needs a login, and another site cannot send a form in someone's name.
//! All links between pages are relative, so a proxy may serve them under any name and path.

mod entrance;
mod form;
pub mod material;
mod monitor;
mod pages;
mod placing;
mod routes;
mod seats;
pub mod training;
mod walk;
mod work;

use std::{
    collections::HashMap,
    io::ErrorKind,
    net::{IpAddr, SocketAddr, TcpListener},
    ops::Range,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::{Context, Result};
use sheetlab_model::ParticipantId;
use tokio::sync::Semaphore;

use self::{
    material::Materials,
    pages::Pages,
    seats::{Allowance, Seats},
};
use crate::{
    conduct::attempt::Inspectors,
    files::{database::Database, mutex::locked, output::Output},
    study::{Study, triage::fold},
    terminal::warn,
    web::{Listening, Secret},
};

/// The first free one is taken, and then kept for the study, so that its links outlast a restart.
const PORTS: Range<u16> = 8400..8500;
/// How many requests of newcomers and strangers are worked on at one time.
const LOBBY: usize = 2;
/// How often idle attempts leave the memory, and deleted data the database's file.
const CHORE_INTERVAL: Duration = Duration::from_secs(10);

/// Where to listen, and by which address participants get there.
pub struct Site {
    pub host: IpAddr,
    pub port: Option<u16>,
    pub public_url: Option<String>,
}

/// What all requests share.
struct Host {
    study: &'static Study,
    database: Database,
    /// All of the study's addresses are derived from it.
    secret: Secret,
    /// What every link starts with. It ends in `/`.
    base: String,
    /// Those in the participants' file, by the token of their personal link.
    invited: HashMap<String, ParticipantId>,
    pages: Pages,
    materials: Materials,
    inspectors: Inspectors,
    seats: Seats,
    /// The turns of those who have no seat yet.
    lobby: Arc<Semaphore>,
    /// How many may still begin just now.
    arrivals: Mutex<Allowance>,
    /// Held while someone is assigned, so that each draw knows all earlier ones.
    placing: Mutex<()>,
}

pub struct Hosting {
    host: Arc<Host>,
    listening: Listening,
}

impl Hosting {
    pub fn start(study: &'static Study, site: Site, out: &Output) -> Result<Self> {
        let (pages, materials) = (Pages::new(study)?, Materials::new(study, out)?);
        placing::rehearse(study)?;
        let database = Database::serve(&study.file.path())?;
        let secret = match database.setting("secret")? {
            Some(stored) => Secret::from(stored),
            None => Secret::draw().and_then(|new| database.set("secret", new.as_str()).map(|()| new))?,
        };
        let socket = listen(&site, &database)?;
        let base = site.public_url.map_or_else(
            || anyhow::Ok(format!("http://{}/", reachable(socket.local_addr()?))),
            |url| Ok(format!("{}/", url.trim_end_matches('/'))),
        )?;
        let invited = study.listed().map(|id| (personal_token(&secret, id), id.clone())).collect();
        let host = Arc::new(Host {
            inspectors: Inspectors::start(study.tasks[0].limits)?,
            seats: Seats::default(),
            lobby: Arc::new(Semaphore::new(LOBBY)),
            arrivals: Mutex::new(entrance::ARRIVALS.full()),
            placing: Mutex::default(),
            study,
            database,
            secret,
            base,
            invited,
            pages,
            materials,
        });
        Ok(Self { listening: Listening::start(socket, routes::all(Arc::clone(&host)))?, host })
    }

    pub fn open_link(&self) -> String {
        self.host.open_link()
    }

    /// Whether the open link lets anyone begin.
    pub fn is_open(&self) -> bool {
        self.host.is_open()
    }

    pub fn monitor(&self) -> String {
        format!("{}monitor/{}", self.host.base, self.host.monitor_secret())
    }

    /// In the order of the participants' file.
    pub fn personal_links(&self) -> Vec<(&ParticipantId, String)> {
        let Host { study, secret, .. } = &*self.host;
        study.listed().map(|id| (id, self.host.link_of(&personal_token(secret, id)))).collect()
    }

    /// Serves until Ctrl+C.
    pub fn run(self) {
        let Self { host, listening } = self;
        listening.until_interrupted(CHORE_INTERVAL, || {
            host.seats.clear_idle();
            host.database.remove_remnants().unwrap_or_else(|error| warn(format!("{error:#}")));
        });
        drop(listening);
        host.database.close().unwrap_or_else(|error| warn(format!("{error:#}. Nothing is lost.")));
    }
}

impl Host {
    fn open_secret(&self) -> Secret {
        self.secret.derive("open link")
    }

    fn monitor_secret(&self) -> Secret {
        self.secret.derive("monitor")
    }

    fn open_link(&self) -> String {
        format!("{}join/{}", self.base, self.open_secret())
    }

    fn link_of(&self, token: &str) -> String {
        format!("{}p/{token}/", self.base)
    }
}

fn personal_token(secret: &Secret, id: &ParticipantId) -> String {
    secret.derive(&format!("listed {}", fold(id.as_str()))).to_string()
}

fn listen(site: &Site, database: &Database) -> Result<TcpListener> {
    let kept = database.setting("port")?.and_then(|port| port.parse().ok());
    let socket = match site.port.or(kept) {
        Some(port) => TcpListener::bind((site.host, port)).with_context(|| {
            format!(
                "the port {port} of {} cannot be opened; end what uses it, or give another with --port",
                site.host
            )
        })?,
        None => {
            let mut tried = PORTS.chain([0]).map(|port| TcpListener::bind((site.host, port)));
            let is_taken = |error: &std::io::Error| error.kind() == ErrorKind::AddrInUse;
            tried
                .find(|socket| !socket.as_ref().is_err_and(is_taken))
                .context("every port is taken")?
                .with_context(|| {
                    format!("no port of {} can be opened; give --host an address of this computer", site.host)
                })?
        }
    };
    database.set("port", &socket.local_addr()?.port().to_string())?;
    Ok(socket)
}

/// No browser can open `0.0.0.0`, so links name this computer.
fn reachable(listening: SocketAddr) -> String {
    match sysinfo::System::host_name().filter(|_| listening.ip().is_unspecified()) {
        Some(name) => format!("{name}:{}", listening.port()),
        None => listening.to_string(),
    }
}
