//! One worker, as the command that started it sees it.

use std::{
    env,
    ffi::OsStr,
    fmt,
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, Write},
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use sheetlab_model::Grade;
use sheetlab_workbook::Scratch;

use super::{
    ARGUMENT,
    family::{Family, ProcessorTime},
};
use crate::study::{Limits, Task};

/// How often a busy worker is looked at. Most files are done before the first look.
const WATCH: Duration = Duration::from_millis(100);

/// Why a worker gave no answer for a file.
#[derive(Debug, PartialEq)]
pub enum Failure {
    /// Of the processor.
    Time(Duration),
    /// The clock ran out first, because the machine is very busy or LibreOffice hangs.
    Stalled(Duration),
    /// In MB.
    Memory(u64),
    Stack,
    /// A fault of ours or of the machine, with the worker's last words.
    Crash(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const PAST: &str = "the file is past a limit: it takes more";
        match self {
            Self::Time(time) => {
                write!(f, "{PAST} processor time than {} s (the limit `seconds`)", time.as_secs())
            }
            Self::Stalled(time) => write!(
                f,
                "the work on this file stalled for {} s; grade again when the machine is less busy, or grade it by hand",
                time.as_secs()
            ),
            Self::Memory(mb) => {
                write!(f, "{PAST} memory than {mb} MB, or than is free (the limit `memory_mb`)")
            }
            Self::Stack => write!(f, "{PAST} stack than there is, as its content is nested too deeply"),
            Self::Crash(cause) => write!(f, "sheetlab failed on this file ({cause}); grade it by hand"),
        }
    }
}

impl Failure {
    /// From what Rust prints when it ends a process.
    fn of(last_words: &str, memory_mb: u64) -> Self {
        if last_words.contains("memory allocation of") {
            Self::Memory(memory_mb)
        } else if last_words.contains("overflowed its stack") {
            Self::Stack
        } else {
            Self::Crash(last_words.lines().last().unwrap_or("its process was ended").to_owned())
        }
    }

    /// A fault of ours or of the machine is no verdict on the file.
    pub fn grade(&self) -> Grade {
        match self {
            Self::Crash(_) | Self::Stalled(_) => Grade::review(self.to_string(), Vec::new()),
            _ => Grade::unreadable(self.to_string()),
        }
    }
}

pub struct Worker {
    process: Child,
    input: ChildStdin,
    lines: Receiver<Vec<u8>>,
    errors: File,
    /// Its temporary files, which it cannot remove once it has been ended.
    _scratch: Scratch,
}

impl Worker {
    pub fn start(job: &str, task: &Task) -> Result<Self> {
        Self::with(&[job.as_ref(), task.study.as_ref(), task.id.0.to_string().as_ref()])
    }

    /// The arguments follow [`ARGUMENT`].
    pub fn with(arguments: &[&OsStr]) -> Result<Self> {
        let no_room = || format!("no temporary file can be made in {}", env::temp_dir().display());
        let scratch = Scratch::new().with_context(no_room)?;
        let errors = tempfile::tempfile().with_context(no_room)?;
        let mut process = Command::new(env::current_exe()?)
            .arg(ARGUMENT)
            .args(arguments)
            .env("RAYON_NUM_THREADS", "1")
            .envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, scratch.path())))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(errors.try_clone()?)
            .spawn()
            .context("sheetlab cannot start itself as a worker")?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).context("a worker has no pipes")?;
        let (sender, lines) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let (mut output, mut line) = (BufReader::with_capacity(1 << 16, output), Vec::new());
            // A worker that is ended may leave half a line.
            while output.read_until(b'\n', &mut line).is_ok() && line.pop() == Some(b'\n') {
                sender.send(std::mem::take(&mut line)).ok();
            }
        })?;
        Ok(Self { process, input, lines, errors, _scratch: scratch })
    }

    /// Waits until it has opened the study.
    pub fn greeting<T: DeserializeOwned>(&mut self) -> Result<T> {
        let line = self.lines.recv().ok();
        let line = line.with_context(|| format!("a worker did not start: {}", self.last_words().trim()))?;
        Ok(serde_json::from_slice(&line)?)
    }

    /// The answer as JSON. After a failure, the worker is of no more use.
    pub fn ask(
        &mut self,
        job: &str,
        file: &[u8],
        limits: &Limits,
        memory_mb: u64,
    ) -> Result<Vec<u8>, Failure> {
        let (started, mut taken) = (Instant::now(), ProcessorTime::default());
        // It fails if the worker has ended, which shows below.
        self.send(job, file).ok();
        loop {
            match self.lines.recv_timeout(WATCH) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Failure::of(&self.last_words(), memory_mb));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            let family = Family::of(self.process.id());
            let failure = if family.memory_mb() > memory_mb {
                Failure::Memory(memory_mb)
            } else if taken.after(&family) > limits.processor_time() {
                Failure::Time(limits.processor_time())
            } else if started.elapsed() > limits.clock_time() {
                Failure::Stalled(limits.clock_time())
            } else {
                continue;
            };
            // The worker first, or it would answer that LibreOffice has failed and might start another.
            self.process.kill().ok();
            family.end_descendants();
            return Err(failure);
        }
    }

    fn send(&mut self, job: &str, file: &[u8]) -> io::Result<()> {
        self.input.write_all(format!("{} {job}\n", file.len()).as_bytes())?;
        self.input.write_all(file)
    }

    fn last_words(&mut self) -> String {
        let mut words = Vec::new();
        self.errors.rewind().and_then(|()| self.errors.read_to_end(&mut words)).ok();
        String::from_utf8_lossy(&words).into_owned()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

#[cfg(test)]
mod tests {
    use sheetlab_model::Verdict;

    use super::*;

    #[test]
    fn the_last_words_tell_a_limit_from_a_fault_of_ours() {
        let grade = |words| Failure::of(words, 500).grade();
        let stack =
            grade("\nthread '<unknown>' (7) has overflowed its stack\nfatal runtime error: stack overflow\n");
        assert!(stack.verdict == Verdict::Unreadable && stack.reason.contains("nested too deeply"));
        let memory = grade("memory allocation of 8000000000 bytes failed\n");
        assert!(memory.verdict == Verdict::Unreadable && memory.reason.contains("`memory_mb`"));
        let panic = grade("row 3 is gone\n");
        assert_eq!(panic.verdict, Verdict::Review);
        assert_eq!(panic.reason, "sheetlab failed on this file (row 3 is gone); grade it by hand");
        assert_eq!(grade("").verdict, Verdict::Review);
    }
}
