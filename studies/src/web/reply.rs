//! What a page answers, and the headers that every answer has.

use std::borrow::Cow;

use axum::{
    http::{HeaderName, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};

/// A page runs only the server's own scripts, and makes no request to any other.
static HEADERS: [(HeaderName, &str); 6] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; \
         img-src 'self' data: blob:; font-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    (HeaderName::from_static("x-robots-tag"), "noindex"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

pub enum Reply {
    Html(String),
    Text(String),
    Json(String),
    Style(&'static str),
    Script(&'static str),
    /// With its media type.
    File(&'static str, Cow<'static, [u8]>),
    Bundled(super::bundle::File),
    /// Sends the browser on. A relative address also works behind a proxy that adds to the path.
    SeeOther(String),
    /// A status and its reason.
    Refusal(u16, String),
}

impl Reply {
    pub fn not_found() -> Self {
        Self::Refusal(404, "There is no such page.".into())
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        fn typed(media_type: &'static str, body: impl IntoResponse) -> Response {
            ([(header::CONTENT_TYPE, media_type)], body).into_response()
        }
        match self {
            Self::Html(html) => typed("text/html; charset=utf-8", html),
            Self::Text(text) => text.into_response(),
            Self::Json(json) => typed("application/json", json),
            Self::Style(css) => typed("text/css; charset=utf-8", css),
            Self::Script(script) => typed("text/javascript; charset=utf-8", script),
            Self::File(media_type, bytes) => typed(media_type, bytes),
            Self::Bundled(file) => {
                typed(file.content_type, ([(header::CONTENT_ENCODING, "gzip")], file.gzip))
            }
            Self::SeeOther(address) => (StatusCode::SEE_OTHER, [(header::LOCATION, address)]).into_response(),
            Self::Refusal(status, reason) => {
                (StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), reason)
                    .into_response()
            }
        }
    }
}

/// Adds the headers that the answer does not set itself.
pub(super) async fn with_headers(mut response: Response) -> Response {
    for (name, value) in HEADERS.iter().cloned() {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
