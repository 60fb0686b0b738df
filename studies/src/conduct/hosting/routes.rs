//! The addresses of a hosted study, and the limits that a request must pass before anything is done for it.

use std::{collections::HashMap, sync::Arc};

use anyhow::Result;
use axum::{
    Form, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, FromRequest, Multipart, Path, Query, Request, State},
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};

use super::{Host, form::Fields, pages::Fault, seats::Seat};
use crate::web::{Reply, Secret, bundle, read_body};

const FORM_KILOBYTES: usize = 256;
const EDIT_KILOBYTES: usize = 4_000;
pub const UPLOAD_KILOBYTES: usize = 10_000;

type Shared = State<Arc<Host>>;
type Parameters = Query<HashMap<String, String>>;

pub fn all(host: Arc<Host>) -> Router {
    Router::new()
        .route("/join/{secret}", get(welcome).post(join))
        .route("/p/{token}", get(add_slash))
        .route("/p/{token}/", get(show).post(submit))
        .route("/p/{token}/withdraw", get(offer_withdrawal).post(withdraw))
        .route("/p/{token}/workbook", get(download))
        .route("/p/{token}/upload", get(async || Reply::SeeOther("./".into())).post(upload))
        .route("/p/{token}/task/{turn}/{call}", post(call))
        .route("/monitor/{secret}", get(monitor).post(manage))
        .route("/image/{hash}", get(image))
        .route("/assets/{version}/{name}", get(asset))
        .fallback(async |State(host): Shared| host.pages.framed(Reply::not_found()))
        // `read` has a limit for each address.
        .layer(DefaultBodyLimit::disable())
        .with_state(host)
}

/// Runs what reads the database or a workbook. What goes wrong is told to the researcher, never to the browser.
async fn blocking<T: Send + 'static>(
    host: &Arc<Host>,
    work: impl FnOnce(&Host) -> Result<T, Fault> + Send + 'static,
) -> Result<T, Reply> {
    let host = Arc::clone(host);
    let done = tokio::task::spawn_blocking(move || work(&host)).await;
    done.unwrap_or_else(|panic| Err(Fault::Ours(panic.into()))).map_err(Fault::into_reply)
}

/// Work for someone who is not known yet. Only a few have their turn at once, so a flood of them delays nobody who is working.
async fn in_lobby<T: Send + 'static>(
    host: &Arc<Host>,
    work: impl FnOnce(&Host) -> Result<T, Fault> + Send + 'static,
) -> Result<T, Reply> {
    let turn = Arc::clone(&host.lobby).acquire_owned().await;
    blocking(host, move |host| {
        let _turn = turn;
        work(host)
    })
    .await
}

/// The form that is sent to an address with this secret.
async fn form_for(secret: &Secret, guess: &str, request: Request) -> Result<Fields, Reply> {
    if !secret.is(guess) {
        return Err(Reply::not_found());
    }
    read(request, FORM_KILOBYTES).await.map(|Form(fields)| fields)
}

/// The body as a form, a file or bytes.
async fn read<T: FromRequest<()>>(request: Request, most_kilobytes: usize) -> Result<T, Reply> {
    let (head, body) = request.into_parts();
    let request = Request::from_parts(head, read_body(body, most_kilobytes).await?.into());
    let unreadable =
        |_| Reply::Refusal(400, "What was sent cannot be read. Go back, and reload the page.".into());
    T::from_request(request, &()).await.map_err(unreadable)
}

/// The work of one person, within their limits. Only someone with a token gets as far as having a body read.
async fn seated<T: FromRequest<()> + Send + 'static>(
    host: &Arc<Host>,
    token: String,
    (request, most_kilobytes): (Request, usize),
    work: impl FnOnce(&Host, &Seat, T) -> Result<Response, Fault> + Send + 'static,
) -> Result<Response, Reply> {
    let seat = match host.seats.get(&token) {
        Some(seat) => seat,
        None => in_lobby(host, move |host| host.seat(&token)).await?,
    };
    let permit = seat.admit()?;
    let body = read(request, most_kilobytes).await?;
    blocking(host, move |host| {
        let _under_way = permit;
        work(host, &seat, body)
    })
    .await
}

/// A person reads the answer, so a refusal is a page too.
fn page(host: &Host, answer: Result<Response, Reply>) -> Response {
    answer.unwrap_or_else(|refusal| host.pages.framed(refusal))
}

async fn welcome(
    State(host): Shared,
    Path(secret): Path<String>,
    Query(query): Parameters,
    headers: HeaderMap,
) -> Response {
    page(&host, in_lobby(&host, move |host| host.welcome(&secret, &query, &headers)).await)
}

async fn join(
    State(host): Shared,
    Path(secret): Path<String>,
    Query(query): Parameters,
    request: Request,
) -> Response {
    let answer = async {
        let fields = form_for(&host.open_secret(), &secret, request).await?;
        in_lobby(&host, move |host| host.join(&query, &fields)).await
    };
    page(&host, answer.await)
}

/// Mail programs drop the last `/` of a link.
async fn add_slash(Path(token): Path<String>) -> Reply {
    let is_token = token.bytes().all(|digit| digit.is_ascii_hexdigit());
    if is_token { Reply::SeeOther(format!("{token}/")) } else { Reply::not_found() }
}

async fn show(State(host): Shared, Path(token): Path<String>, request: Request) -> Response {
    page(&host, seated(&host, token, (request, 0), |host, seat, _: Bytes| host.show(seat)).await)
}

async fn submit(State(host): Shared, Path(token): Path<String>, request: Request) -> Response {
    let work = |host: &Host, seat: &Seat, Form(fields): Form<Fields>| host.submit(seat, &fields);
    page(&host, seated(&host, token, (request, FORM_KILOBYTES), work).await)
}

async fn offer_withdrawal(State(host): Shared, Path(token): Path<String>, request: Request) -> Response {
    page(&host, seated(&host, token, (request, 0), |host, seat, _: Bytes| host.offer_withdrawal(seat)).await)
}

async fn withdraw(State(host): Shared, Path(token): Path<String>, request: Request) -> Response {
    page(
        &host,
        seated(&host, token, (request, FORM_KILOBYTES), |host, seat, _: Bytes| host.withdraw(seat)).await,
    )
}

async fn download(State(host): Shared, Path(token): Path<String>, request: Request) -> Response {
    page(&host, seated(&host, token, (request, 0), |host, seat, _: Bytes| host.download(seat)).await)
}

async fn upload(State(host): Shared, Path(token): Path<String>, request: Request) -> Response {
    let work = |host: &Host, seat: &Seat, UploadForm { turn, file }| host.upload(seat, turn, &file);
    page(&host, seated(&host, token, (request, UPLOAD_KILOBYTES), work).await)
}

/// The task page's script reads the answer, so a refusal is plain text.
async fn call(
    State(host): Shared,
    Path((token, turn, call)): Path<(String, usize, String)>,
    request: Request,
) -> Result<Response, Reply> {
    seated(&host, token, (request, EDIT_KILOBYTES), move |host, seat, body: Bytes| {
        host.call(seat, turn, &call, &body)
    })
    .await
}

async fn monitor(State(host): Shared, Path(secret): Path<String>, Query(query): Parameters) -> Response {
    if !host.monitor_secret().is(&secret) {
        return host.pages.framed(Reply::not_found());
    }
    page(&host, blocking(&host, move |host| host.monitor(&query)).await)
}

async fn manage(State(host): Shared, Path(secret): Path<String>, request: Request) -> Response {
    let answer = async {
        let fields = form_for(&host.monitor_secret(), &secret, request).await?;
        blocking(&host, move |host| host.manage(&fields)).await
    };
    page(&host, answer.await)
}

async fn image(State(host): Shared, Path(hash): Path<String>) -> Reply {
    host.pages.image(&hash)
}

/// The path names the version, so a browser may keep the file.
async fn asset(Path((_, name)): Path<(String, String)>) -> Response {
    let Some(file) = bundle::file(&name) else { return Reply::not_found().into_response() };
    ([(header::CACHE_CONTROL, "public, max-age=31536000, immutable")], Reply::Bundled(file)).into_response()
}

/// The file's name is not kept: it is often the participant's own.
struct UploadForm {
    turn: Option<usize>,
    file: Bytes,
}

impl FromRequest<()> for UploadForm {
    type Rejection = ();

    async fn from_request(request: Request, _: &()) -> Result<Self, ()> {
        let mut parts = Multipart::from_request(request, &()).await.map_err(drop)?;
        let mut form = Self { turn: None, file: Bytes::new() };
        while let Some(field) = parts.next_field().await.map_err(drop)? {
            match field.name() {
                Some("turn") => form.turn = field.text().await.map_err(drop)?.parse().ok(),
                Some("workbook") => form.file = field.bytes().await.map_err(drop)?,
                _ => {}
            }
        }
        Ok(form)
    }
}
