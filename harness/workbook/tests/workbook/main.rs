//! Reading and calculating workbooks, through the public interface.

mod build;
mod changes;
mod circumstances;
mod differential;
mod formulas;
mod grid;
mod limits;
mod long_columns;
mod reading;
mod saved;
mod trust;
