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
mod covariates;
mod design;
mod exclusion;
mod family;
mod group;
mod stats;
mod table;

pub use compare::{
    Check, Comparison, EffectSize, Extremes, Hypothesis, LeftOut, Measure, Method, MixedResult, Repeated,
    Statistic, Test, compare, pairs_of,
};
pub use confidence::{
    Calibration, ConfidenceScale, ConfidenceTest, Question, SelfAssessment, Separation, Share, calibration,
    self_assessment,
};
pub use covariates::Covariates;
pub use design::{Design, Stratified, Stratum};
pub use exclusion::{Criterion, Exclusion};
pub use family::Family;
pub use group::{Group, Summary};
pub use stats::{
    Alternative, Ancova, AncovaError, AncovaTerm, Assigned, Cmh, Contrast, Counts, Covariate, Differences,
    Effect, Estimate, FTest, Heterogeneity, KruskalWallis, MetaAnalysis, MixedError, MixedModel, OrderTest,
    Orders, PlannedTest, PooledEffect, Randomisation, RankSum, SampleSize, Samples, ShapiroWilk, SignedRank,
    StratifiedRankSum, TTest, ancova, binomial, carry_over, cliff_delta, cmh, cohen_d, cohen_kappa,
    crossover, fisher, fisher_of_several, hedges_g, hodges_lehmann, holm, kruskal_wallis, mainland_gart,
    mantel_haenszel_odds_ratio, meta_analysis, odds_ratio, one_sample_cohen_d, one_sample_hedges_g,
    one_sample_hodges_lehmann, one_sample_t, proportion, randomisation, rank_sum, reported_cohen_d,
    risk_difference, shapiro_wilk, signed_rank, stratified_rank_sum, student_t, welch_t,
};
pub use table::{Category, Codes, Level, Table, TableError, Variable, cell, to_csv};
