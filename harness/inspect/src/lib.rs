//! Inspects one workbook with static rules, test scenarios and validation rules.
