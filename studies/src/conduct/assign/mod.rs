//! Draws conditions, or sequences of tasks and conditions, for those who have none.

mod balance;
mod draw;
mod round;

pub use round::{Balance, Round};
