//! Puts faults into workbooks, and finds them again.
//!
//! ```
//! use sheetlab_fault_seeds::{Fault, seed};
//! use sheetlab_workbook::{Calculator, Workbook};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut file = rust_xlsxwriter::Workbook::new();
//! file.add_worksheet().write_column(0, 0, [4, 3])?.write_formula(2, 0, "=A1*A2")?;
//! let reference = Workbook::from_bytes(file.save_to_buffer()?)?;
//!
//! let fault = Fault::formula("adds".into(), "Sheet1!A3".parse()?, "=A1+A2".into());
//! let total = reference.find(&fault.cell).unwrap();
//! let handout = Workbook::from_bytes(seed(&reference, &[fault])?)?;
//! assert_eq!(Calculator::new(&handout).value(total), Ok(7.0.into()));
//! # Ok(())
//! # }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Patch faults into a fault-free workbook, or choose them at random | [`seed`], [`draw`] |
//! | List the small changes that each [`Operator`] makes to a cell | [`mutants`] |
//! | See which of them scenarios notice, and find scenarios that do | [`mutation`], [`suggest`], [`random`] |
//! | Simulate people who maintain a workbook | [`Maintainers`] |
//! | Tell what became of the faults in a submission, and why it is wrong | [`Tracker`], [`CauseFinder`] |
//! | Find the cells that explain a wrong value | [`diagnosis`], [`interview`] |
//! | Score the people and tools that report faulty cells | [`scoring`] |

mod causes;
pub mod diagnosis;
mod draw;
mod fault;
mod inputs;
pub mod interview;
mod maintainer;
mod mutant;
pub mod mutation;
mod operators;
pub mod random;
pub mod scoring;
mod seed;
pub mod suggest;
mod tracker;

pub use causes::{Cause, CauseFinder, CauseKind};
pub use draw::{DrawError, Wish, draw};
pub use fault::{Changes, Fault, FaultSeverity};
pub use inputs::{Description, Domain, InputType, domains, random_scenarios};
pub use maintainer::{Chances, Maintainers, Random, SimulationError, Submission, TrueGrade, Work};
pub(crate) use mutant::mutants_by;
pub use mutant::{Content, Mutant, mutants};
pub use operators::{Operator, UnknownOperator};
pub use seed::{SeedError, seed};
pub use tracker::Tracker;
