//! While people take part: assignment, live inspection, and the files that they hand in.

pub mod assign;
pub mod attempt;
pub mod hosting;
pub mod live;
pub mod submissions;
pub mod withdrawn;
