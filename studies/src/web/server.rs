//! Runs axum on threads of its own, so that the rest of the program can block.

use std::{future::poll_fn, net::TcpListener, pin::Pin, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use axum::{
    Router,
    body::{Body, Bytes, HttpBody},
    middleware::map_response,
    serve::ListenerExt,
};
use tokio::{runtime::Runtime, sync::Notify, task::JoinHandle, time::timeout};

use super::{Reply, reply::with_headers};
use crate::STACK_BYTES;

/// They only move bytes. What takes time is done on tokio's blocking threads.
const NETWORK_THREADS: usize = 2;
/// How long answers that are under way may take once the server stops.
const LAST_ANSWERS: Duration = Duration::from_secs(2);
/// How long the body of a request may take to arrive.
const PATIENCE: Duration = Duration::from_secs(120);
/// A browser shows no answer before it has sent all, so a body is read up to this many times its limit.
const READ_ON: usize = 10;

/// A server that answers until this is dropped.
pub struct Listening {
    runtime: Runtime,
    stop: Arc<Notify>,
    serving: JoinHandle<()>,
}

impl Listening {
    pub fn start(socket: TcpListener, routes: Router) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(NETWORK_THREADS)
            .thread_stack_size(STACK_BYTES)
            .enable_all()
            .build()
            .context("the server's threads cannot be started")?;
        socket.set_nonblocking(true)?;
        let socket = runtime.block_on(async { tokio::net::TcpListener::from_std(socket) })?;
        let socket = socket.tap_io(|connection| drop(connection.set_nodelay(true)));
        let stop = Arc::new(Notify::new());
        let stopped = Arc::clone(&stop).notified_owned();
        let server = axum::serve(socket, routes.layer(map_response(with_headers)));
        // It never fails: after an error of the socket, axum waits and tries again.
        let serving = runtime.spawn(async { drop(server.with_graceful_shutdown(stopped).await) });
        Ok(Self { runtime, stop, serving })
    }

    /// Calls `chore` at this interval until Ctrl+C, or until the system asks the program to end.
    pub fn until_interrupted(&self, interval: Duration, mut chore: impl FnMut()) {
        let (interrupt, interrupted) = std::sync::mpsc::channel();
        #[cfg(unix)]
        {
            use tokio::signal::unix::{SignalKind, signal};
            let interrupt = interrupt.clone();
            self.runtime.spawn(async move {
                signal(SignalKind::terminate()).ok()?.recv().await?;
                interrupt.send(()).ok()
            });
        }
        let pressed = interrupt.clone();
        self.runtime.spawn(async move {
            tokio::signal::ctrl_c().await.ok()?;
            pressed.send(()).ok()
        });
        while interrupted.recv_timeout(interval).is_err() {
            chore();
        }
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        self.stop.notify_one();
        let serving = &mut self.serving;
        self.runtime.block_on(async { timeout(LAST_ANSWERS, serving).await }).ok();
    }
}

/// The whole body, or the refusal of one that is too large or too slow.
pub async fn read_body(mut body: Body, most_kilobytes: usize) -> Result<Bytes, Reply> {
    let (most, mut length, mut bytes) = (most_kilobytes * 1000, 0, Vec::new());
    let read = async {
        while length <= most * READ_ON
            && let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await
        {
            let part = frame?.into_data().unwrap_or_default();
            length += part.len();
            if length <= most {
                bytes.extend_from_slice(&part);
            }
        }
        Ok::<_, axum::Error>(())
    };
    if !matches!(timeout(PATIENCE, read).await, Ok(Ok(()))) {
        return Err(Reply::Refusal(408, "The request did not arrive whole and in time. Try again.".into()));
    }
    if length > most {
        return Err(Reply::Refusal(
            413,
            format!("This is too large to send: the limit is {most_kilobytes} kB."),
        ));
    }
    Ok(bytes.into())
}
