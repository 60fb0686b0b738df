//! `sheetlab serve`, with scripted participants. Studies whose tasks are uploaded need no Node.js.

mod entrance;
mod guardian;
mod history;
mod proxy;
mod results;
mod steps;
mod storage;

use crate::{
    lab::{GROSS, Lab, NET, STUDY, order},
    served::{Page, Served, Visitor, agent},
};

/// No page may show these names.
const CONDITIONS: &str = r#"
[[condition]]
name = "zebra"
rules = ["constant-in-formula"]

[[condition]]
name = "okapi"
"#;

const FAULT: &str = "[[fault]]\nid = 'sum'\ncell = 'Order!B4'\nformula = '=B1+B2'\n";
const CONSENT: &str = "[[step]]\nkind = 'consent'\ntext = 'I know *what* is stored.'\n";
const UPLOAD: &str = "[[step]]\nkind = 'task'\nupload = true\n";
const AGREE: [(&str, &str); 1] = [("consent", "yes")];

fn lab(tables: &[&str]) -> Lab {
    Lab::new(&format!("{STUDY}{FAULT}{}", tables.join("\n")))
}

fn serve(lab: &Lab) -> Served {
    Served::start(&lab.path(""))
}

fn get(address: &str) -> Page {
    Page::of(agent().get(address).call())
}

fn right() -> Vec<u8> {
    order(NET, GROSS)
}

fn wrong() -> Vec<u8> {
    order("=B1+B2", GROSS)
}

impl Page {
    #[track_caller]
    fn expect(&self, status: u16, text: &str) -> &Self {
        assert!(self.status == status && self.text.contains(text), "not {status} with {text}: {self:?}");
        self
    }
}

impl Visitor {
    /// Sends a file as the form of the task page does.
    fn upload(&self, file: &[u8]) -> Page {
        let part = |name| format!("--edge\r\nContent-Disposition: form-data; name={name}\r\n\r\n");
        let head = format!(
            "{}{}\r\n{}",
            part("turn"),
            self.page().field("turn"),
            part("workbook; filename=\"my-own-name.xlsx\"")
        );
        let request = self
            .agent
            .post(format!("{}upload", self.home))
            .content_type("multipart/form-data; boundary=edge");
        let answer = Page::of(request.send([head.as_bytes(), file, b"\r\n--edge--\r\n"].concat()));
        if answer.status == 303 { self.page() } else { answer }
    }

    fn hand_in(&self, file: &[u8]) -> Page {
        self.upload(file).expect(200, "Your last upload is saved");
        self.submit(&[])
    }

    fn withdraw(&self) -> Page {
        Page::of(self.agent.post(format!("{}withdraw", self.home)).send_empty())
    }
}

impl Served {
    /// The first cells of each row of a table of the monitor, joined by `|`.
    fn monitored(&self, table: &str, cells: usize) -> Vec<String> {
        let page = get(&self.monitor).text;
        let rest = page.split_once(&format!(r#"<table id="{table}">"#)).map_or("", |(_, rest)| rest);
        let rows = rest.split("</table>").next().unwrap().lines().filter(|row| row.contains("<td>"));
        rows.map(|row| {
            Vec::from_iter(row.trim_end_matches("</tr>").split("<td>").skip(1).take(cells)).join("|")
        })
        .collect()
    }
}

/// Runs a command that may warn but must not fail, and gives its warnings.
#[track_caller]
fn run(lab: &Lab, arguments: &str) -> String {
    let run = lab.run(arguments);
    assert!(run.status < 2, "{run:?}");
    run.stderr
}

/// Moves everything that the server has timed into the past.
fn let_pass(lab: &Lab, minutes: u32) {
    let database = rusqlite::Connection::open(lab.path("study.hosted.sqlite")).unwrap();
    let update = "UPDATE person SET seen = seen - ?1, joined = joined - ?1";
    database.execute(update, [minutes * 60_000]).unwrap();
    database
        .execute("UPDATE visit SET opened = opened - ?1, closed = closed - ?1", [minutes * 60_000])
        .unwrap();
}
