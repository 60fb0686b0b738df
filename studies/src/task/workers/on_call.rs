//! Workers for a server, whose jobs come at any time and must not wait for each other.

use std::{
    sync::{Condvar, Mutex, PoisonError},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};

use super::{Failure, MOST_WORKERS, locked, worker::Worker};
use crate::study::Limits;

/// A job that has run this long no longer keeps the next from getting a worker of its own.
const SLOW: Duration = Duration::from_millis(250);
/// The most jobs at a time, slow ones included. Each may take all the memory that the limits allow.
const MOST_JOBS: usize = 2 * MOST_WORKERS;

/// Their job holds all that they need, so they open no study, and nothing is cached.
pub struct OnCall {
    job: &'static str,
    limits: Limits,
    /// The jobs that run at a time while none is slow.
    usual: usize,
    idle: Mutex<Vec<Worker>>,
    /// When each running job began.
    running: Mutex<Vec<Instant>>,
    ended: Condvar,
}

impl OnCall {
    pub fn start(job: &'static str, limits: Limits) -> Result<Self> {
        let usual = thread::available_parallelism().map_or(1, usize::from).min(MOST_WORKERS);
        let idle = Mutex::new(vec![Worker::with(&[job.as_ref()])?]);
        Ok(Self { job, limits, usual, idle, running: Mutex::default(), ended: Condvar::new() })
    }

    /// The outer error says that no worker could be had.
    pub fn ask<T: DeserializeOwned>(&self, job: &impl Serialize, file: &[u8]) -> Result<Result<T, Failure>> {
        let job = serde_json::to_string(job)?;
        let began = self.wait_for_turn();
        let answer = self.run(&job, file);
        let mut running = locked(&self.running);
        if let Some(place) = running.iter().position(|other| *other == began) {
            running.swap_remove(place);
        }
        drop(running);
        self.ended.notify_one();
        match answer? {
            Ok(line) => serde_json::from_slice(&line).map(Ok).context("a worker's answer cannot be read"),
            Err(failure) => Ok(Err(failure)),
        }
    }

    fn wait_for_turn(&self) -> Instant {
        let mut running = locked(&self.running);
        while running.len() >= MOST_JOBS
            || running.iter().filter(|began| began.elapsed() < SLOW).count() >= self.usual
        {
            running = self.ended.wait_timeout(running, SLOW / 4).unwrap_or_else(PoisonError::into_inner).0;
        }
        *running.push_mut(Instant::now())
    }

    fn run(&self, job: &str, file: &[u8]) -> Result<Result<Vec<u8>, Failure>> {
        let idle = locked(&self.idle).pop();
        let mut worker = idle.map_or_else(|| Worker::with(&[self.job.as_ref()]), Ok)?;
        let answer = worker.ask(job, file, &self.limits, self.limits.memory_mb());
        let mut idle = locked(&self.idle);
        if answer.is_ok() && idle.len() < self.usual {
            idle.push(worker);
        }
        Ok(answer)
    }
}
