//! What the server keeps in memory of each person who is there, and what keeps one from crowding out the rest.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{locked, work::OpenAttempt};
use crate::web::Reply;

const REQUESTS: Rate = Rate { per_second: 20.0, at_once: 100.0 };
/// The requests of one person that are read or worked on at one time. Browsers make up to six.
const UNDER_WAY: usize = 8;
const IDLE: Duration = Duration::from_secs(600);

#[derive(Clone, Copy)]
pub struct Rate {
    pub per_second: f64,
    /// After a pause.
    pub at_once: f64,
}

/// A token bucket.
pub struct Allowance {
    rate: Rate,
    left: f64,
    counted: Instant,
}

impl Rate {
    pub fn full(self) -> Allowance {
        Allowance { rate: self, left: self.at_once, counted: Instant::now() }
    }
}

impl Allowance {
    /// Takes one, if there is one.
    pub fn take(&mut self, now: Instant) -> bool {
        let regained = now.saturating_duration_since(self.counted).as_secs_f64() * self.rate.per_second;
        (self.left, self.counted) = ((self.left + regained).min(self.rate.at_once), now);
        let is_allowed = self.left >= 1.0;
        self.left -= f64::from(is_allowed);
        is_allowed
    }
}

pub struct Seat {
    pub token: String,
    allowance: Mutex<Allowance>,
    under_way: Arc<Semaphore>,
    /// The attempt that they are working on. Held while they are shown a step or take one, so two tabs take turns.
    pub desk: Mutex<Option<Arc<OpenAttempt>>>,
}

impl Seat {
    /// Keep the permit until the request is answered.
    pub fn admit(&self) -> Result<OwnedSemaphorePermit, Reply> {
        let permit = Arc::clone(&self.under_way).try_acquire_owned().ok();
        permit.filter(|_| locked(&self.allowance).take(Instant::now())).ok_or_else(|| {
            let limit = format!("{} requests a second, and {UNDER_WAY} at a time", REQUESTS.per_second);
            Reply::Refusal(
                429,
                format!("That was too fast: the limit is {limit}. Wait a moment and try again."),
            )
        })
    }
}

/// By token.
#[derive(Default)]
pub struct Seats(Mutex<HashMap<String, Arc<Seat>>>);

impl Seats {
    pub fn get(&self, token: &str) -> Option<Arc<Seat>> {
        locked(&self.0).get(token).cloned()
    }

    /// Only for a token that is someone's, or guessing would fill the memory.
    pub fn add(&self, token: &str) -> Arc<Seat> {
        let new = || Seat {
            token: token.to_owned(),
            allowance: Mutex::new(REQUESTS.full()),
            under_way: Arc::new(Semaphore::new(UNDER_WAY)),
            desk: Mutex::default(),
        };
        Arc::clone(locked(&self.0).entry(token.to_owned()).or_insert_with(|| new().into()))
    }

    /// Whoever comes back is resumed from the database.
    pub fn clear_idle(&self) {
        locked(&self.0).retain(|_, seat| {
            Arc::strong_count(seat) > 1 || locked(&seat.allowance).counted.elapsed() < IDLE
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_gives_back_what_the_rate_allows_and_no_more_than_a_burst() {
        let mut allowance = Rate { per_second: 2.0, at_once: 5.0 }.full();
        let start = allowance.counted;
        let mut taken =
            |seconds| (0..100).filter(|_| allowance.take(start + Duration::from_secs(seconds))).count();
        assert_eq!([taken(0), taken(0), taken(2), taken(3600)], [5, 0, 4, 5]);
    }
}
