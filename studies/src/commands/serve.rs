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

use super::StudyArgs;
use crate::{
    conduct::hosting::{Hosting, Site},
    design::check,
    files::output::Output,
    study::Study,
    terminal::{Summary, announce, counted, tell, warn},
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
