//! The HTML report, figures and result tables of a study.
