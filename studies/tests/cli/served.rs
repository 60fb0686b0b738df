//! A running `sheetlab serve`, and participants who take its steps without a browser.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    sync::LazyLock,
};

use regex::Regex;
use serde_json::{Value, json};
use ureq::{Agent, Body, http};

/// It is killed, as by a power cut, when this is dropped.
pub struct Served {
    pub process: Child,
    pub link: String,
    pub monitor: String,
}

impl Served {
    /// Serves the study in this folder, on a port that the system chooses.
    pub fn start(study: &Path) -> Self {
        Self::of(Command::new(env!("CARGO_BIN_EXE_sheetlab")).arg("serve").arg(study).args(["--port", "0"]))
    }

    /// Any command line that ends in `sheetlab serve` and its arguments.
    pub fn of(command: &mut Command) -> Self {
        let mut process =
            command.arg("--json").env("SHEETLAB_SOFFICE", "none").stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let printed: Value = serde_json::from_str(&line).expect("serve prints one line of JSON");
        let [link, monitor] = ["link", "monitor"].map(|key| printed[key].as_str().unwrap().to_owned());
        Self { process, link, monitor }
    }

    /// `http://127.0.0.1:PORT/`
    pub fn base(&self) -> &str {
        self.link.split_once("join/").unwrap().0
    }

    /// Someone with a new browser begins by the open link, with these parameters.
    pub fn join(&self, query: &str) -> Visitor {
        let (agent, link) = (agent(), format!("{}{query}", self.link));
        let welcome = Page::of(agent.get(&link).call());
        let begun = Page::of(agent.post(&link).send_form([("ticket", welcome.field("ticket"))]));
        Visitor::at(&format!("{}{}", self.base(), begun.header("location").trim_start_matches("../")))
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// A client that uses no proxy, gives every status, and follows no redirection.
pub fn agent() -> Agent {
    Agent::config_builder().proxy(None).http_status_as_error(false).max_redirects(0).build().into()
}

#[derive(Debug)]
pub struct Page {
    pub status: u16,
    pub headers: http::HeaderMap,
    pub text: String,
}

impl Page {
    pub fn of(response: Result<http::Response<Body>, ureq::Error>) -> Self {
        let (head, mut body) = response.unwrap().into_parts();
        let text = String::from_utf8_lossy(&body.read_to_vec().unwrap()).into_owned();
        Self { status: head.status.as_u16(), headers: head.headers, text }
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).unwrap_or_else(|| panic!("no {name}: {self:?}")).to_str().unwrap()
    }

    /// The value of a hidden field.
    #[track_caller]
    pub fn field(&self, name: &str) -> &str {
        let rest = self.text.split_once(&format!(r#"name="{name}" value=""#));
        rest.unwrap_or_else(|| panic!("no {name}: {}", self.text)).1.split('"').next().unwrap()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }
}

pub struct Visitor {
    /// The address of their run.
    pub home: String,
    pub agent: Agent,
}

impl Visitor {
    pub fn at(home: &str) -> Self {
        Self { home: home.to_owned(), agent: agent() }
    }

    /// The step that they are at.
    pub fn page(&self) -> Page {
        let page = Page::of(self.agent.get(&self.home).call());
        if page.status == 303 { self.page() } else { page }
    }

    /// Sends the form of the step that they are at, and gives the page that follows.
    #[track_caller]
    pub fn submit(&self, fields: &[(&str, &str)]) -> Page {
        let shown = self.page();
        let fields = fields.iter().copied().chain([("turn", shown.field("turn"))]);
        let answer = Page::of(self.agent.post(&self.home).send_form(fields));
        if answer.status == 303 { self.page() } else { answer }
    }

    /// Opens the task that they are at, as its page's script does.
    pub fn open_grid(&self) -> Grid<'_> {
        static CALLS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"data-calls="(.*?)""#).unwrap());
        let calls = format!("{}{}", self.home, &CALLS.captures(&self.page().text).expect("a task")[1]);
        let mut grid = Grid { visitor: self, calls, opened: Value::Null, revision: 0 };
        grid.opened = grid.call("open", &json!({})).json();
        grid.revision = grid.opened["revision"].as_u64().unwrap();
        grid
    }
}

pub struct Grid<'a> {
    visitor: &'a Visitor,
    calls: String,
    /// The answer to `open`.
    pub opened: Value,
    /// The last one that the server confirmed.
    pub revision: u64,
}

impl Grid<'_> {
    pub fn call(&self, call: &str, body: &Value) -> Page {
        Page::of(self.visitor.agent.post(format!("{}{call}", self.calls)).send(body.to_string()))
    }

    /// Puts `{"value": 3}` or `{"formula": "A1*2"}` into a cell of the first sheet.
    pub fn edit(&mut self, at: &str, content: &Value) -> Page {
        let cell = json!({ "sheet": self.opened["book"]["sheets"][0]["id"], "at": at, "content": content });
        let edit = json!({ "base": self.revision, "id": format!("edit {}", self.revision), "changes": [{ "cell": cell }] });
        let answer = self.call("edit", &edit);
        self.revision += u64::from(answer.status == 200);
        answer
    }
}
