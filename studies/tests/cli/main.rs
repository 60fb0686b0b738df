//! The `sheetlab` command, run as a user runs it.

mod analyze;
mod assign;
mod browser;
mod check;
mod course_systems;
mod demo;
mod figures;
mod grade;
mod init;
mod inspect;
mod kit;
mod lab;
mod live;
mod mutate;
mod package;
mod prepare;
mod random;
mod recalc;
mod review;
mod scenario_writing;
mod scenarios;
mod stats;
mod study_file;
mod submissions;
mod tables;
mod teaching;
