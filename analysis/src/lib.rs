//! Tables and statistics for controlled experiments.
