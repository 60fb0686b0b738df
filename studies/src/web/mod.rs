//! The loopback server for every page. It passes on only the requests that come from its own page.

pub mod bundle;
mod look;
mod sheet_view;

use std::{env, io::Read, net::Ipv4Addr, str::FromStr, time::Duration};

use anyhow::{Context, Result, anyhow};
use minijinja::Environment;
use tiny_http::{Header, Method, Response};

pub use look::Looks;
pub use sheet_view::{Marker, PART, SheetView};

use crate::files::hash::sha256;

const MAX_BODY_BYTES: u64 = 65_536;

const HEADERS: [(&str, &str); 5] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    ("Cache-Control", "no-store"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
];

pub struct Server {
    http: tiny_http::Server,
    /// `127.0.0.1:PORT`. A site that points its own name at loopback sends another host.
    host: String,
    /// The first step of every path. Other users of the machine can reach the port, but do not know this.
    secret: String,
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

pub enum Reply {
    Html(String),
    Text(String),
    Style(&'static str),
    Script(&'static str),
    /// A status and its reason.
    Refusal(u16, String),
}

impl Reply {
    pub fn not_found() -> Self {
        Self::Refusal(404, "There is no such page.".into())
    }
}

impl Server {
    /// Listens on a free port.
    pub fn start() -> Result<Self> {
        let http = tiny_http::Server::http((Ipv4Addr::LOCALHOST, 0))
            .map_err(|error| anyhow!("no port can be opened on 127.0.0.1: {error}"))?;
        let mut random = [0; 32];
        getrandom::fill(&mut random)
            .map_err(|error| anyhow!("the system gives no random numbers: {error}"))?;
        Ok(Self { host: http.server_addr().to_string(), http, secret: sha256(&random)[..32].to_owned() })
    }

    /// Whoever knows it can use the page.
    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.host, self.secret)
    }

    /// Answers the next request, if one comes in time.
    pub fn answer(&self, patience: Duration, page: impl FnOnce(Request) -> Result<Reply>) -> Result<()> {
        let Some(mut request) = self.http.recv_timeout(patience).context("the server stopped")? else {
            return Ok(());
        };
        let reply = self.guarded(&mut request, page);
        let (status, kind, body) =
            match reply.unwrap_or_else(|error| Reply::Refusal(500, format!("{error:#}"))) {
                Reply::Html(html) => (200, "html", html),
                Reply::Text(text) => (200, "plain", text),
                Reply::Style(css) => (200, "css", css.to_owned()),
                Reply::Script(script) => (200, "javascript", script.to_owned()),
                Reply::Refusal(status, reason) => (status, "plain", reason),
            };
        let kind = format!("text/{kind}; charset=utf-8");
        let headers = HEADERS.into_iter().chain([("Content-Type", kind.as_str())]);
        let response = headers
            .flat_map(|(name, value)| Header::from_bytes(name, value))
            .fold(Response::from_data(body).with_status_code(status), Response::with_header);
        // A tab that was closed meanwhile is no fault.
        request.respond(response).ok();
        Ok(())
    }

    fn guarded(
        &self,
        request: &mut tiny_http::Request,
        page: impl FnOnce(Request) -> Result<Reply>,
    ) -> Result<Reply> {
        let Some(target) = self.admit(request) else {
            return Ok(Reply::Refusal(403, "Only sheetlab's own page may use this address.".into()));
        };
        let (path, query) = target.split_once('?').unwrap_or((&target, ""));
        match request.method() {
            Method::Get if path == "page.css" => Ok(Reply::Style(include_str!("../../templates/page.css"))),
            Method::Get => page(Request::Get(path, Query(query))),
            Method::Post => {
                let mut body = Vec::new();
                if request.as_reader().take(MAX_BODY_BYTES + 1).read_to_end(&mut body)? as u64
                    > MAX_BODY_BYTES
                {
                    return Ok(Reply::Refusal(413, "The request is too large.".into()));
                }
                page(Request::Post(path, &body))
            }
            _ => Ok(Reply::Refusal(405, "Only GET and POST are served.".into())),
        }
    }

    /// What follows the secret, if the request has it, our host and no other origin.
    fn admit(&self, request: &tiny_http::Request) -> Option<String> {
        let header = |name| {
            request
                .headers()
                .iter()
                .find(|header| header.field.equiv(name))
                .map(|header| header.value.as_str())
        };
        // Browsers name the origin of every POST.
        let is_own = match header("Origin") {
            Some(origin) => origin.strip_prefix("http://") == Some(&self.host),
            None => *request.method() == Method::Get,
        };
        let (secret, target) = request.url().strip_prefix('/')?.split_once('/')?;
        // Comparing hashes takes a time that says nothing of the secret.
        let knows_secret = sha256(secret.as_bytes()) == sha256(self.secret.as_bytes());
        (is_own && knows_secret && header("Host") == Some(&self.host)).then(|| target.to_owned())
    }
}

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
