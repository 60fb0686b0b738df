//! The plain data that every part of sheetlab shares: addresses, values, scenarios and grades.
//!
//! Nothing here reads a file or calculates. Everything serialises with serde.
//!
//! ```
//! use sheetlab_model::{Address, Tolerance, Value};
//!
//! let total: Address = "'Price list'!$B$4".parse()?;
//! assert_eq!(total.to_string(), "Price list!B4");
//!
//! let half_a_cent = Tolerance { absolute: 0.005, relative: 0.0 };
//! assert!(half_a_cent.accepts(&Value::from(14.4), &Value::from(14.404)));
//! assert!(!half_a_cent.accepts(&Value::from(14.4), &Value::from("14.4")));
//! # Ok::<(), sheetlab_model::AddressError>(())
//! ```

mod address;
mod authorship;
mod convention;
mod detection;
mod fate;
mod finding;
mod grade;
mod id;
mod location;
mod scenario;
mod tolerance;
mod value;

pub use address::{Address, AddressError, Area, AreaAddress, Position};
pub use authorship::{Authorship, Criterion, JudgedScenario, Marking, Plantable};
pub use convention::{CellConvention, Convention, Settled};
pub use detection::Detection;
pub use fate::Fate;
pub use finding::{Finding, RuleId, Severity};
pub use grade::{CalculatedBy, Check, Grade, Tally, Verdict};
pub use id::{CellId, ParticipantId};
pub use location::{Evidence, Location, Place, Role, StudyCell};
pub use scenario::{HiddenScenario, ScenarioKind};
pub use tolerance::Tolerance;
pub use value::{ErrorValue, Value};
