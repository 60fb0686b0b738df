//! Finds cells in edited workbooks and grades them against hidden scenarios.
