//! Reading and calculating workbooks, through the public interface.

mod build;
mod changes;
mod differential;
mod formulas;
mod limits;
mod long_columns;
mod reading;
mod saved;
mod trust;
