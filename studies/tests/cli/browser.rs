//! Headless Chromium, driven through chromedriver, for the tests of every page.

use std::{
    io::{self, BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

/// A process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// A client that uses no proxy and gives every status.
pub fn client() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
}

/// Waits for a condition. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "never came true: {what}");
        thread::sleep(Duration::from_millis(30));
    }
}

pub struct Browser {
    session: String,
    _driver: Running,
}

fn post(url: &str, body: &Value) -> Value {
    let mut response = client().post(url).send(body.to_string()).unwrap();
    let mut reply: Value = serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap();
    assert_eq!(response.status(), 200, "{url} {body}: {reply}");
    reply["value"].take()
}

impl Browser {
    pub fn start() -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = Running(driver.expect("chromedriver is installed"));
        let mut output = BufReader::new(driver.0.stdout.take().unwrap());
        let port = (&mut output).lines().map(Result::unwrap).find_map(|line| {
            Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
        });
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        let mut arguments =
            vec!["--headless", "--disable-gpu", "--disable-background-networking", "--window-size=1280,800"];
        // Chromium has no sandbox for root.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            arguments.push("--no-sandbox");
        }
        let sessions = format!("http://127.0.0.1:{}/session", port.unwrap());
        // On a busy machine, the task page keeps a script waiting while it starts.
        let wanted =
            json!({ "goog:chromeOptions": { "args": arguments }, "timeouts": { "script": 300_000 } });
        let options = json!({ "capabilities": { "alwaysMatch": wanted } });
        let session = format!("{sessions}/{}", post(&sessions, &options)["sessionId"].as_str().unwrap());
        Self { session, _driver: driver }
    }

    /// Any WebDriver command, such as `refresh`.
    pub fn command(&self, name: &str, body: Value) -> Value {
        post(&format!("{}/{name}", self.session), &body)
    }

    pub fn open(&self, url: &str) {
        self.command("url", json!({ "url": url }));
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        self.command("execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    /// Waits until an element that the selector matches holds the text.
    #[track_caller]
    pub fn expect(&self, selector: &str, text: &str) {
        let (selector, text) = (json!(selector), json!(text));
        let test =
            format!("[...document.querySelectorAll({selector})].some(e => e.textContent.includes({text}))");
        eventually(&test, || self.evaluate(&test) == true);
    }

    /// Clicks as a user does, so the element must be visible.
    pub fn click(&self, selector: &str) {
        let found = self.command("element", json!({ "using": "css selector", "value": selector }));
        let element = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.command(&format!("element/{element}/click"), json!({}));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        client().delete(&self.session).call().ok();
    }
}
