//! Seeds faults into workbooks.
