//! The templates of a hosted study, the steps' texts as HTML, and what a browser is told when something fails.

use std::{collections::HashMap, fs};

use anyhow::{Context, Result, bail};
use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use minijinja::{Environment, Value, context};

use crate::{
    files::hash::sha256,
    study::{Study, steps::Step},
    terminal::warn,
    web::{self, Reply, bundle},
};

const TEMPLATES: [(&str, &str); 9] = [
    ("hosted.css", include_str!("../../../templates/hosted/hosted.css")),
    ("base.html", include_str!("../../../templates/hosted/base.html")),
    ("notice.html", include_str!("../../../templates/hosted/notice.html")),
    ("step.html", include_str!("../../../templates/hosted/step.html")),
    ("task.html", include_str!("../../../templates/hosted/task.html")),
    ("upload.html", include_str!("../../../templates/hosted/upload.html")),
    ("hand-in.html", include_str!("../../../templates/hosted/hand-in.html")),
    ("end.html", include_str!("../../../templates/hosted/end.html")),
    ("monitor.html", include_str!("../../../templates/hosted/monitor.html")),
];

const IMAGE_TYPES: [(&str, &str); 6] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("svg", "image/svg+xml"),
];

/// Why a request was not done.
pub enum Fault {
    /// A status, and a reason that is fit for the browser.
    Refused(u16, String),
    /// It may name files and conditions, so only the researcher sees it.
    Ours(anyhow::Error),
}

impl Fault {
    pub fn refused(status: u16, reason: &str) -> Self {
        Self::Refused(status, reason.to_owned())
    }

    pub fn into_reply(self) -> Reply {
        match self {
            Self::Refused(status, reason) => Reply::Refusal(status, reason),
            Self::Ours(error) => {
                warn(format!("{error:#}"));
                let advice = "The server cannot do this just now. What it has confirmed is safe.";
                Reply::Refusal(503, advice.to_owned())
            }
        }
    }
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        Self::Ours(error)
    }
}

pub struct Pages {
    templates: Environment<'static>,
    /// For each step of the way.
    texts: Vec<Value>,
    /// By their hashes, since a file's name may be a condition's. Each has its media type.
    images: HashMap<String, (&'static str, Vec<u8>)>,
}

impl Pages {
    pub fn new(study: &Study) -> Result<Self> {
        let mut templates = web::templates(&TEMPLATES)?;
        templates.add_global(
            "study_title",
            study.way.hosting.title.clone().unwrap_or_else(|| "Spreadsheet study".to_owned()),
        );
        templates.add_global("contact", study.way.hosting.contact.clone());
        templates.add_global("assets", Value::from_safe_string(format!("../../assets/{}", bundle::VERSION)));
        let mut pages = Self { templates, texts: Vec::new(), images: HashMap::new() };
        for step in &study.way.steps {
            let html = web::markdown(&step.text, |path| pages.add_image(step, path));
            pages.texts.push(Value::from_safe_string(
                html.with_context(|| format!("the step `{}` cannot be shown", step.name))?,
            ));
        }
        Ok(pages)
    }

    /// Gives its address, as seen from a participant's page.
    fn add_image(&mut self, step: &Step, path: &str) -> Result<String> {
        let extension = path.rsplit('.').next().unwrap_or_default();
        let known = IMAGE_TYPES.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension));
        let Some(&(_, media_type)) = known.filter(|_| !path.contains("://")) else {
            bail!(
                "the image {path} is no PNG, JPEG, GIF, WebP or SVG file beside the text; pages load nothing from elsewhere"
            );
        };
        let bytes = fs::read(step.folder.join(path.replace("%20", " ")))
            .with_context(|| format!("the image {path} cannot be opened"))?;
        let hash = sha256(&bytes);
        let address = format!("../../image/{hash}");
        self.images.insert(hash, (media_type, bytes));
        Ok(address)
    }

    pub fn image(&self, hash: &str) -> Reply {
        self.images.get(hash).map_or_else(Reply::not_found, |(media_type, bytes)| {
            Reply::File(media_type, bytes.clone().into())
        })
    }

    /// The text of the step with this index. It is false in a template if there is none.
    pub fn text(&self, step: usize) -> Value {
        self.texts[step].clone()
    }

    pub fn render(&self, template: &str, values: Value) -> Result<Response, Fault> {
        let html = self.templates.get_template(template).and_then(|template| template.render(values));
        Ok(Reply::Html(html.map_err(anyhow::Error::from)?).into_response())
    }

    /// A refusal as a page.
    pub fn framed(&self, reply: Reply) -> Response {
        if let Reply::Refusal(status, reason) = &reply
            && let Ok(status) = StatusCode::from_u16(*status)
            && let Ok(page) =
                self.render("notice.html", context! { notice => "refusal", reason => reason.as_str(), may_pass => status.is_server_error() })
        {
            return (status, page).into_response();
        }
        reply.into_response()
    }
}

/// Sends the browser to an address that is relative to the one it asked for.
pub fn redirect(address: impl Into<String>) -> Result<Response, Fault> {
    Ok(Reply::SeeOther(address.into()).into_response())
}

/// A file that the browser saves under this name, which must need no escaping.
pub fn attachment(name: &str, bytes: Vec<u8>) -> Result<Response, Fault> {
    let disposition = [(axum::http::header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))];
    Ok((disposition, Reply::File("application/octet-stream", bytes.into())).into_response())
}
