//! Reading and calculating workbooks, through the public interface.

mod build;
mod changes;
mod differential;
mod formulas;
mod limits;
mod reading;
mod saved;
mod trust;
