//! What a worker does. It writes lines of JSON: a greeting, and then an answer for each job.
//!
//! A job comes as a line with the length of its file and its JSON, followed by the file.

use std::{
    convert::Infallible,
    io::{self, BufRead, Write},
    panic, process,
    sync::mpsc::{self, Receiver},
    thread,
};

use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};

use super::{Job, cache::fingerprint, family::Family};
use crate::{study::Task, terminal::one_line};

/// The first argument of a worker. The name of its job, the study file and the place of the task follow.
pub const ARGUMENT: &str = "--internal-worker";

/// Answers until the process is ended.
pub fn serve<J: Job>(task: &Task) -> Result<Infallible> {
    let requests = listen()?;
    let (greeting, answer) = J::prepare(task)?;
    send(&(fingerprint::<J>(task)?, greeting))?;
    answer_all(&requests, answer)
}

/// Like [`serve`], for a worker of [`OnCall`](super::OnCall). It has no study, and no greeting.
pub fn serve_on_call<J: DeserializeOwned, A: Serialize>(
    answer: impl Fn(J, &[u8]) -> A,
) -> Result<Infallible> {
    answer_all(&listen()?, answer)
}

/// Gives each job with its file.
fn listen() -> Result<Receiver<(String, Vec<u8>)>> {
    panic::set_hook(Box::new(|panic| {
        eprintln!("{}", one_line(panic.payload_as_str().unwrap_or("no cause is known")));
    }));
    let (sender, requests) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        while let Ok(request) = next_request(&mut io::stdin().lock()) {
            sender.send(request).ok();
        }
        // The command was killed, so nobody else would end a file that never finishes.
        Family::of(process::id()).end_descendants();
        process::exit(0)
    })?;
    Ok(requests)
}

fn answer_all<J: DeserializeOwned, A: Serialize>(
    requests: &Receiver<(String, Vec<u8>)>,
    answer: impl Fn(J, &[u8]) -> A,
) -> Result<Infallible> {
    loop {
        let (job, file) = requests.recv()?;
        send(&answer(serde_json::from_str(&job)?, &file))?;
    }
}

fn next_request(input: &mut impl BufRead) -> Result<(String, Vec<u8>)> {
    let mut line = String::new();
    input.read_line(&mut line)?;
    let (length, job) = line.split_once(' ').context("there are no more jobs")?;
    let mut file = vec![0; length.parse()?];
    input.read_exact(&mut file)?;
    Ok((job.to_owned(), file))
}

fn send(value: &impl Serialize) -> Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(io::stdout().write_all(&line)?)
}
