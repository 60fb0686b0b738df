//! `sheetlab serve`

use std::{
    io::{self, Write},
    net::{IpAddr, Ipv4Addr},
    process,
};

use anyhow::Result;
use clap::Args;
use serde_json::json;
use sheetlab_analysis::to_csv;

use super::{StudyArgs, check};
use crate::{
    conduct::hosting::{Hosting, Site},
    study::Study,
    terminal::{Summary, counted, printable, printable_json, tell},
};

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    study: StudyArgs,
    /// The address to listen on; 0.0.0.0 lets the whole network in
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// The port to listen on [default: the study's last, or the first free one from 8400]
    #[arg(long)]
    port: Option<u16>,
    /// The address that participants use, if a proxy stands in front
    #[arg(long, value_name = "URL", value_parser = web_address)]
    public_url: Option<String>,
}

fn web_address(url: &str) -> Result<String, &'static str> {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"));
    let is_valid = rest.is_some_and(|rest| !rest.is_empty() && !rest.contains(['?', '#', ' ']));
    is_valid.then(|| url.to_owned()).ok_or("write it like https://example.org/study")
}

impl Serve {
    /// It prints its result when it starts, and so ends the process itself.
    pub fn run(self, as_json: bool) -> Result<Summary> {
        // The server's threads use the study for as long as the process lives.
        let study: &Study = Box::leak(Box::new(Study::open_to_serve(&self.study.study)?));
        let out = self.study.output(study)?;
        check::run(study)?;
        let is_exposed = !self.host.is_loopback();
        let hosting = Hosting::start(
            study,
            Site { host: self.host, port: self.port, public_url: self.public_url },
            &out,
        )?;
        let (link, monitor, personal) = (hosting.open_link(), hosting.monitor(), hosting.personal_links());

        let mut text = format!("Serving \"{}\". End with Ctrl+C; the links stay the same.\n", study.title);
        if hosting.is_open() {
            text += &format!("\n  For participants: {link}");
        }
        let mut links = None;
        if !personal.is_empty() {
            let rows = personal.iter().map(|(id, link)| [id.as_str(), link]);
            let path = out.write("links.csv", &to_csv([["participant", "link"]].into_iter().chain(rows)))?;
            text += &format!("\n  {} in {}", counted(personal.len(), "personal link"), path.display());
            links = Some(path);
        }
        text += &format!(
            "\n  For you alone:    {monitor}\n\nThe data go to {}.",
            study.file.folder.join(&study.hosted.name).display()
        );
        if study.hosted.replaces_simulated {
            tell(
                "The study's tables and submissions are simulated. Once someone here is assigned, results use the real people alone.",
            );
        }
        if is_exposed {
            tell(
                "Others on the network can connect, without encryption. Beyond a lab, put a proxy with HTTPS in front.",
            );
        }
        let line = if as_json {
            printable_json(json!({ "link": link, "monitor": monitor, "personal_links": links }).to_string())
        } else {
            printable(text)
        };
        // Serving goes on if nobody reads it.
        writeln!(io::stdout(), "{line}").ok();
        hosting.run();
        process::exit(0)
    }
}
