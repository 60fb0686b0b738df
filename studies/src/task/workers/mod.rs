//! Works on submissions in other processes, which can be ended.
//!
//! A calculation cannot be interrupted, and a full stack or a failed allocation ends a process. So the program
//! starts itself again as workers. Each opens the study, and then answers one [`Job`] after another.

mod cache;
mod family;
mod on_call;
mod serve;
mod worker;

use std::{marker::PhantomData, sync::Mutex};

use anyhow::{Context, Result, anyhow};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use serde::{Serialize, de::DeserializeOwned};

use self::{
    cache::{Cache, fingerprint},
    worker::Worker,
};
pub use self::{
    on_call::OnCall,
    serve::{ARGUMENT, serve, serve_on_call},
    worker::Failure,
};
use crate::{
    files::{mutex::locked, output::Output},
    study::Task,
};

const MOST_WORKERS: usize = 8;
/// What the workers share. One file at a time may go past its share, up to the study's limit.
const SHARED_MB: u64 = 2000;

/// A question about one file. The answer may depend on the study, the file and the job, and on nothing else.
pub trait Job: Serialize + DeserializeOwned {
    /// On a worker's command line, and in the cache.
    const NAME: &str;
    /// Whether the answer rests only on the keys in [`Task::hash`], so that it stays cached when any other changes.
    const READS_ONLY_GRADING_KEYS: bool = false;
    /// What a worker tells of the study before its first job.
    type Greeting: Serialize + DeserializeOwned;
    type Answer: Serialize + DeserializeOwned;

    /// Does the work that is the same for every file, which counts towards no limit.
    fn prepare(task: &Task) -> Result<(Self::Greeting, Answerer<'_, Self>)>;

    /// Whether another try would give the same. Only such an answer is cached.
    fn is_final(answer: &Self::Answer) -> bool;
}

/// Takes a job and its file.
pub type Answerer<'a, J> = Box<dyn Fn(J, &[u8]) -> <J as Job>::Answer + 'a>;

/// The workers for one kind of job. They end when this is dropped.
pub struct Workers<'a, J> {
    task: &'a Task,
    fingerprint: String,
    cache: Cache,
    threads: ThreadPool,
    idle: Mutex<Vec<Worker>>,
    /// Held for the one file that may take all the memory that the study allows.
    heavy: Mutex<()>,
    job: PhantomData<fn(J)>,
}

impl<'a, J: Job> Workers<'a, J> {
    /// Starts as many workers as there are threads, unless fewer `files` are to come.
    pub fn start(task: &'a Task, out: &Output, files: usize) -> Result<(Self, J::Greeting)> {
        let count = rayon::current_num_threads().min(files).clamp(1, MOST_WORKERS);
        let workers = Self {
            task,
            fingerprint: fingerprint::<J>(task)?,
            cache: Cache::new(out, J::NAME),
            threads: ThreadPoolBuilder::new().num_threads(count).build()?,
            idle: Mutex::default(),
            heavy: Mutex::default(),
            job: PhantomData,
        };
        let mut started = (0..count).map(|_| Worker::start(J::NAME, task)).collect::<Result<Vec<_>>>()?;
        let mut greetings = started.iter_mut().map(|one| workers.greet(one)).collect::<Result<Vec<_>>>()?;
        *locked(&workers.idle) = started;
        Ok((workers, greetings.swap_remove(0)))
    }

    fn greet(&self, worker: &mut Worker) -> Result<J::Greeting> {
        match worker.greeting::<(String, J::Greeting)>() {
            Ok((fingerprint, greeting)) if fingerprint == self.fingerprint => Ok(greeting),
            Ok(_) => Err(anyhow!("the study changed while this command ran; run it again")),
            // If the study is at fault, this gives the error that points into it.
            Err(error) => Err(J::prepare(self.task).err().unwrap_or(error)),
        }
    }

    fn fresh(&self) -> Result<Worker> {
        let mut worker = Worker::start(J::NAME, self.task)?;
        self.greet(&mut worker)?;
        Ok(worker)
    }

    /// Calls `each`, which may call [`Self::ask`], on as many threads as there are workers. The order is kept.
    pub fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        each: impl Fn(&T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        self.threads.install(|| items.par_iter().with_max_len(1).map(&each).collect())
    }

    /// The answer for a file with this hash, from the cache if it is there. The outer error ends the command.
    pub fn ask(&self, job: &J, file: &[u8], sha256: &str) -> Result<Result<J::Answer, Failure>> {
        let job = serde_json::to_string(job)?;
        let key = self.key(&job, sha256);
        if let Some(answer) = self.cache.get(&key) {
            return Ok(Ok(answer));
        }
        let line = match self.run(&job, file)? {
            Ok(line) => line,
            Err(failure) => return Ok(Err(failure)),
        };
        let answer = serde_json::from_slice(&line).context("a worker's answer cannot be read")?;
        if J::is_final(&answer) {
            self.cache.put(&key, &line)?;
        }
        Ok(Ok(answer))
    }

    /// The answer if it is in the cache, for a file that would take time to make.
    pub fn cached(&self, job: &J, sha256: &str) -> Result<Option<J::Answer>> {
        Ok(self.cache.get(&self.key(&serde_json::to_string(job)?, sha256)))
    }

    /// Keeps in the cache what this process works out from the data with this hash.
    pub fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        sha256: &str,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let key = self.key("", sha256);
        if let Some(known) = self.cache.get(&key) {
            return Ok(known);
        }
        let made = make()?;
        self.cache.put(&key, &serde_json::to_vec(&made)?)?;
        Ok(made)
    }

    fn key(&self, job: &str, sha256: &str) -> String {
        [&self.fingerprint, sha256, job].join(" ")
    }

    fn run(&self, job: &str, file: &[u8]) -> Result<Result<Vec<u8>, Failure>> {
        let memory_mb = self.task.limits.memory_mb();
        let attempt = |mut worker: Worker, memory_mb| {
            let answer = worker.ask(job, file, &self.task.limits, memory_mb);
            locked(&self.idle).extend(answer.is_ok().then_some(worker));
            answer
        };
        let idle = locked(&self.idle).pop();
        let share = SHARED_MB / self.threads.current_num_threads() as u64;
        Ok(match attempt(idle.map_or_else(|| self.fresh(), Ok)?, share.min(memory_mb)) {
            // In a new worker, so that what earlier files left behind is not held against this one.
            Err(Failure::Memory(_)) => {
                let _alone = locked(&self.heavy);
                attempt(self.fresh()?, memory_mb)
            }
            answer => answer,
        })
    }

    /// Ends a pass over the whole cohort, and takes the answers that it did not need out of the cache.
    pub fn finish(self) -> Result<()> {
        self.cache.prune()
    }
}
