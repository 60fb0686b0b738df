//! Decisions of people: how they are made, kept, applied to grades and reported.

mod account;
mod candidates;
mod cases;
mod desk;
mod page;
mod replay;
mod sheet;
mod view;

pub use account::fill;
pub use cases::Cases;
pub use page::Page;
