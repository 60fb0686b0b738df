//! Working time: it runs while the task's page gives signs of life.

use std::ops::Add;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

/// A page that is in use reports every 15 seconds, so a longer silence than this is time away.
const LONGEST_SILENCE: Time = Time(45_000);

/// Milliseconds of work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(u64);

impl Time {
    pub const ZERO: Self = Self(0);

    pub fn of_minutes(minutes: f64) -> Self {
        Self((minutes * 60_000.0).round() as u64)
    }

    /// Zero if the server's clock was set back in between.
    pub(super) fn between(start: DateTime<Utc>, end: DateTime<Utc>) -> Self {
        Self((end - start).num_milliseconds().try_into().unwrap_or(0))
    }

    pub fn minutes(self) -> f64 {
        self.0 as f64 / 60_000.0
    }

    pub fn since(self, earlier: Self) -> Self {
        Self(self.0.saturating_sub(earlier.0))
    }

    pub fn whole_seconds(self) -> u64 {
        self.0 / 1000
    }
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

#[derive(Default)]
pub(super) struct Clock {
    last_sign: Option<DateTime<Utc>>,
    pub worked: Time,
    pub away: Time,
}

impl Clock {
    /// Takes the next sign of life, and gives its working time.
    pub fn note(&mut self, sign: DateTime<Utc>) -> Time {
        let silence = Time::between(self.last_sign.replace(sign).unwrap_or(sign), sign);
        let account = if silence > LONGEST_SILENCE { &mut self.away } else { &mut self.worked };
        *account = *account + silence;
        self.worked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_long_silence_nor_a_clock_that_is_set_back_counts() {
        let mut clock = Clock::default();
        let signs =
            [100, 115, 160, 206, 210, 150, 155].map(|seconds| DateTime::from_timestamp(seconds, 0).unwrap());
        assert_eq!(signs.map(|sign| clock.note(sign).0 / 1000), [0, 15, 60, 60, 64, 64, 69]);
        assert_eq!(clock.away, Time(46_000));
    }
}
