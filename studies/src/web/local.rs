//! A page for the one person at this computer. Only the requests that come from the page itself are passed on.

use std::{
    net::{Ipv4Addr, TcpListener},
    str::FromStr,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    time::Duration,
};

use anyhow::{Context, Result};
use axum::{
    Router,
    body::Bytes,
    extract::{self, State},
    http::{Method, header, request::Parts},
};
use tokio::sync::oneshot;

use super::{Listening, Reply, Secret, read_body};

const MOST_KILOBYTES: usize = 64;

pub struct Server {
    gate: Arc<Gate>,
    // Dropped before the server stops, so that it does not wait for answers that will never come.
    calls: Receiver<Call>,
    _listening: Listening,
}

struct Gate {
    /// `127.0.0.1:PORT`. A site that points its own name at loopback sends another host.
    host: String,
    /// The first step of every path. Other users of the machine can reach the port, but do not know this.
    secret: Secret,
    calls: Sender<Call>,
}

/// A request on its way to the thread that owns the page.
struct Call {
    path: String,
    query: String,
    /// Present for a POST.
    body: Option<Bytes>,
    reply: oneshot::Sender<Reply>,
}

/// A request that passed the guards. Its path is relative to the page's address.
pub enum Request<'a> {
    Get(&'a str, Query<'a>),
    /// With its body.
    Post(&'a str, &'a [u8]),
}

/// The `key=value` pairs after the `?`. Pages send only numbers and plain words, so nothing is decoded.
#[derive(Clone, Copy)]
pub struct Query<'a>(&'a str);

impl Query<'_> {
    /// The last value of a key.
    pub fn get<T: FromStr>(self, key: &str) -> Option<T> {
        self.0.rsplit('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))?.parse().ok()
    }
}

impl Server {
    /// Listens on a free port.
    pub fn start() -> Result<Self> {
        let socket =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("no port can be opened on 127.0.0.1")?;
        let (sender, calls) = mpsc::channel();
        let gate =
            Arc::new(Gate { host: socket.local_addr()?.to_string(), secret: Secret::draw()?, calls: sender });
        let routes = Router::new().fallback(pass_on).with_state(Arc::clone(&gate));
        Ok(Self { gate, calls, _listening: Listening::start(socket, routes)? })
    }

    /// Whoever knows it can use the page.
    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.gate.host, self.gate.secret)
    }

    /// Answers the next request, if one comes in time.
    pub fn answer(&self, patience: Duration, page: impl FnOnce(Request) -> Result<Reply>) {
        let Ok(Call { path, query, body, reply }) = self.calls.recv_timeout(patience) else { return };
        let request =
            body.as_ref().map_or(Request::Get(&path, Query(&query)), |body| Request::Post(&path, body));
        // A tab that was closed meanwhile is no fault.
        reply.send(page(request).unwrap_or_else(|error| Reply::Refusal(500, format!("{error:#}")))).ok();
    }
}

async fn pass_on(State(gate): State<Arc<Gate>>, request: extract::Request) -> Result<Reply, Reply> {
    let (head, body) = request.into_parts();
    let refusal = || Reply::Refusal(403, "Only sheetlab's own page may use this address.".into());
    let path = gate.admit(&head).ok_or_else(refusal)?.to_owned();
    let body = match head.method {
        Method::GET if path == "page.css" => {
            return Ok(Reply::Style(include_str!("../../templates/page.css")));
        }
        Method::GET => None,
        Method::POST => Some(read_body(body, MOST_KILOBYTES).await?),
        _ => return Err(Reply::Refusal(405, "Only GET and POST are served.".into())),
    };
    let (reply, answer) = oneshot::channel();
    gate.calls.send(Call { path, query: head.uri.query().unwrap_or_default().to_owned(), body, reply }).ok();
    answer.await.map_err(|_| Reply::Refusal(503, "sheetlab has ended.".into()))
}

impl Gate {
    /// What follows the secret, if the request has it, our host and no other origin.
    fn admit<'a>(&self, request: &'a Parts) -> Option<&'a str> {
        let header = |name| request.headers.get(name).map(|value| value.to_str().unwrap_or_default());
        // Browsers name the origin of every POST.
        let is_own = match header(header::ORIGIN) {
            Some(origin) => origin.strip_prefix("http://") == Some(&self.host),
            None => request.method == Method::GET,
        };
        let (secret, path) = request.uri.path().strip_prefix('/')?.split_once('/')?;
        (is_own && self.secret.is(secret) && header(header::HOST) == Some(&self.host)).then_some(path)
    }
}
