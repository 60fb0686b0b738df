//! Puts faults into the reference.

use std::collections::BTreeMap;

use sheetlab_workbook::{Patch, PatchError, SavedValues, Workbook};

use crate::Fault;

/// Why faults could not be seeded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SeedError {
    /// One fault does not fit the reference.
    #[error("the fault `{fault}` cannot be seeded: {cause}")]
    Refused {
        /// The fault's id.
        fault: String,
        /// Why not.
        cause: String,
    },
    /// The reference cannot be patched.
    #[error(transparent)]
    Patch(#[from] PatchError),
}

/// The bytes of the reference with the faults in it. Saved values show their effects, and give nothing away.
pub fn seed(reference: &Workbook, faults: &[Fault]) -> Result<Vec<u8>, SeedError> {
    let (mut patch, mut seeded) = (Patch::new(reference), BTreeMap::new());
    for fault in faults {
        let cell = fault.target(reference)?;
        if let Some(earlier) = seeded.insert(cell, fault) {
            return Err(fault.refused(format!("`{}` changes {} too", earlier.id, fault.cell)));
        }
        patch.set_formula(cell, &fault.formula);
    }
    patch.write(SavedValues::Refreshed).map_err(|error| {
        if let PatchError::Refused { cell, cause } = &error
            && let Some(fault) = reference.find(cell).and_then(|cell| seeded.get(&cell))
        {
            return fault.refused(cause.clone());
        }
        error.into()
    })
}

#[cfg(test)]
mod tests {
    use sheetlab_model::Value;

    use super::*;

    /// 2 and 3, their sum in A3, and ten times that in A4.
    fn reference() -> Workbook {
        let mut file = rust_xlsxwriter::Workbook::new();
        let sheet = file.add_worksheet().set_name("S").unwrap();
        sheet.write_column(0, 0, [2, 3]).unwrap();
        sheet.write_formula(2, 0, "A1+A2").unwrap().write_formula(3, 0, "A3*10").unwrap();
        Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap()
    }

    fn fault(id: &str, cell: &str, formula: &str) -> Fault {
        Fault::formula(id.into(), cell.parse().unwrap(), formula.into())
    }

    #[test]
    fn saved_values_show_the_fault() {
        let handout =
            Workbook::from_bytes(seed(&reference(), &[fault("twice", "S!A3", "=A1+A2+A2")]).unwrap())
                .unwrap();
        let saved: Vec<_> =
            handout.formulas().map(|(cell, _)| handout.cell(cell).unwrap().value.clone()).collect();
        assert_eq!(saved, [Value::Number(8.0), Value::Number(80.0)]);
    }

    #[test]
    fn a_slip_in_a_fault_is_refused_with_its_cause() {
        for (cell, formula, cause) in [
            ("T!A3", "A1", "no sheet `T`"),
            ("S!A3", "Prices!A1", "no sheet `Prices`"),
            ("S!B3", "A1", "S!B3 is empty"),
            ("S!A3", "= a1 + a2", "this very formula"),
            ("S!A3", "SUM(A1", "cannot be read"),
            ("S!A3", "A1#", "ANCHORARRAY"),
            ("s!A4", "A3", "`first` changes s!A4 too"),
        ] {
            let faults = [fault("first", "S!A4", "A3*100"), fault("second", cell, formula)];
            let message = seed(&reference(), &faults).unwrap_err().to_string();
            assert!(message.starts_with("the fault `second`") && message.contains(cause), "{message}");
        }
    }
}
