//! What the workbooks link to: a listener and files of the test's own. And LibreOffice without sheetlab's care.

use std::{
    collections::BTreeSet,
    fs,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use super::files::{ods, sheet};
use crate::{browser::Running, lab::Lab};

/// What the listener answers and the other workbook holds.
pub const MARKER: &str = "424242";

const PERMISSIVE: &str = r#"<oor:items xmlns:oor="http://openoffice.org/2001/registry">
    <item oor:path="/org.openoffice.Office.Calc/Content/Update"><prop oor:name="Link"><value>0</value></prop></item>
    <item oor:path="/org.openoffice.Office.Calc/Formula/Load"><prop oor:name="ODFRecalcMode"><value>0</value></prop>
        <prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item>
    <item oor:path="/org.openoffice.Office.Common/Security/Scripting">
        <prop oor:name="MacroSecurityLevel"><value>0</value></prop></item></oor:items>"#;

pub struct Outside {
    folder: Lab,
    pub web: String,
    requests: Arc<Mutex<BTreeSet<String>>>,
}

/// Notes the path of one request, and answers with the marker.
fn answer(mut connection: &TcpStream, noted: &Mutex<BTreeSet<String>>) {
    let lines = BufReader::new(connection).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { return };
    noted.lock().unwrap().insert(path[1..].to_owned());
    let headers =
        format!("Content-Type: text/plain\r\nContent-Length: {}\r\nConnection: close", MARKER.len());
    let body = if head[0].starts_with("HEAD") { "" } else { MARKER };
    write!(connection, "HTTP/1.1 200 OK\r\n{headers}\r\n\r\n{body}").ok();
}

impl Outside {
    pub fn new() -> Self {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let (web, requests) =
            (format!("http://{}", server.local_addr().unwrap()), Arc::<Mutex<BTreeSet<_>>>::default());
        let noted = Arc::clone(&requests);
        thread::spawn(move || {
            for connection in server.incoming().flatten() {
                let noted = Arc::clone(&noted);
                thread::spawn(move || answer(&connection, &noted));
            }
        });
        let folder = Lab::empty();
        let cell = format!(r#"<table:table-cell office:value-type="float" office:value="{MARKER}"/>"#);
        folder.write("other.ods", ods("", &sheet("S", "", &cell), &[]));
        folder.write("profile/user/registrymodifications.xcu", PERMISSIVE);
        fs::create_dir(folder.path("ran")).unwrap();
        Self { folder, web, requests }
    }

    /// The address of a file in the test's folder.
    pub fn file(&self, name: &str) -> String {
        let path = self.folder.path(name).to_string_lossy().replace('\\', "/").replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    /// What the listener was asked for, and the folders that macros made.
    pub fn traces(&self) -> BTreeSet<String> {
        let made = fs::read_dir(self.folder.path("ran")).unwrap();
        let made = made.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        made.chain(self.requests.lock().unwrap().clone()).collect()
    }

    pub fn forget(&self) {
        self.requests.lock().unwrap().clear();
    }

    /// Runs LibreOffice with macros and links allowed, until it ends or `is_done`.
    fn run_permissive(&self, options: &[&str], files: &[PathBuf], is_done: impl Fn() -> bool) {
        // The launcher would leave the program running when it is killed.
        let launcher = which::which("soffice").unwrap().canonicalize().unwrap();
        let program = Some(launcher.with_file_name("soffice.bin")).filter(|program| program.is_file());
        let mut command = Command::new(program.unwrap_or(launcher));
        command.arg(format!("-env:UserInstallation={}", self.file("profile")));
        command.args(["--headless", "--norestore", "--nolockcheck"]).args(options).args(files);
        command.env("TMPDIR", self.folder.path("")).stdout(Stdio::null()).stderr(Stdio::null());
        let (mut running, started) = (Running(command.spawn().unwrap()), Instant::now());
        while !is_done() && started.elapsed() < Duration::from_secs(90) {
            match running.0.try_wait().unwrap() {
                // It asks for a second start on a new profile.
                Some(status) if status.code() == Some(81) => running = Running(command.spawn().unwrap()),
                Some(_) => break,
                None => thread::sleep(Duration::from_millis(100)),
            }
        }
    }

    /// Shows that the files would reach out, and so that the test can fail.
    pub fn expect_when_opened(&self, files: &[PathBuf], traces: &str) {
        let missing = || Vec::from_iter(traces.split(' ').filter(|trace| !self.traces().contains(*trace)));
        self.run_permissive(&[], files, || missing().is_empty());
        assert_eq!(missing(), [""; 0]);
    }

    pub fn convert(&self, files: &[PathBuf], format: &str, folder: &Path) {
        self.run_permissive(&["--convert-to", format, "--outdir", &folder.to_string_lossy()], files, || {
            false
        });
    }
}
