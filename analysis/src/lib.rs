//! Tables and statistics for controlled experiments. Nothing here knows of workbooks.
//!
//! [`Table`] reads a table as people save it. [`compare`] tests a hypothesis on it and
//! [`self_assessment`] counts confidence against correctness, each for every stratum and pooled.
//! The tests and effect sizes also work on plain numbers:
//!
//! ```
//! use sheetlab_analysis::{Alternative, Samples, rank_sum};
//!
//! let samples = Samples::new(vec![1.0, 2.0, 3.0], vec![4.0, 5.0, 6.0]).unwrap();
//! let test = rank_sum(&samples, Alternative::TwoSided).unwrap();
//! assert_eq!(test.w, 0.0);
//! // Two of the 20 ways to split six ranks are this extreme.
//! assert!((test.p_exact.unwrap() - 0.1).abs() < 1e-12);
//! ```

mod compare;
mod confidence;
mod design;
mod group;
mod stats;
mod table;

pub use compare::{Comparison, Hypothesis, Test, compare};
pub use confidence::{ConfidenceScale, SelfAssessment, Share, self_assessment};
pub use design::{Design, Stratified, Stratum};
pub use group::{Group, Summary};
pub use stats::{
    Alternative, Effect, RankSum, Samples, StratifiedRankSum, cliff_delta, cohen_d, rank_sum,
    stratified_rank_sum,
};
pub use table::{Joined, Level, Table, TableError, to_csv};
