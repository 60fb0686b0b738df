//! Whether the fault-free workbooks pass the visible scenarios, and whether those give away a hidden one.

use sheetlab_inspect::inspect_at;
use sheetlab_model::{Finding, RuleId};
use sheetlab_workbook::PlantedName;

use crate::{
    study::{Problems, Task},
    task::inspection::Inspections,
};

/// Gives the names of the scenarios that are outdated in the solution.
pub fn check(task: &Task, inspections: &Inspections, problems: &mut Problems) -> Vec<String> {
    find_giveaways(task, problems);
    let configuration = inspections.scenarios_only();
    let in_place = inspections.named_cells().into_iter().map(|cell| (PlantedName::of(cell), cell)).collect();
    let solution = &task.workbooks.solution.book;
    let cells = task.cells.iter().map(|cell| (&cell.get_ref().id, &cell.get_ref().address));
    let in_solution = inspect_at(solution, &configuration, &inspections.anchors(solution, cells));
    // Accepted variants are left out, since one may keep a seeded fault.
    let results = [
        (
            "the reference",
            "correct its inputs or expected values, or it raises a false alarm",
            &inspect_at(inspections.reference, &configuration, &in_place),
        ),
        (
            "the solution",
            "check only what the tasks leave as it is, or correct work gets a false alarm",
            &in_solution,
        ),
    ];

    let mut outdated = Vec::new();
    for table in &inspections.scenarios {
        let name = &table.get_ref().name;
        let is = |finding: &Finding, rule| finding.rule == rule && finding.subject == *name;
        // One complaint is enough for a scenario.
        let complaint = results.iter().find_map(|(workbook, help, findings)| {
            let first = |rule| findings.iter().find(|finding| is(finding, rule));
            let failed = first(RuleId::Scenario).map(|finding| (finding, "fails", *help));
            let (finding, verb, help) = failed.or_else(|| {
                let help = "check other cells, since participants get no verdict on this one";
                first(RuleId::UncheckedScenario).map(|finding| (finding, "cannot run", help))
            })?;
            let message = format!("{workbook} {verb} the visible scenario `{name}` at {}", finding.cell);
            Some((message, format!("{help}. {}", finding.message)))
        });
        if let Some((message, help)) = complaint {
            problems.warning(table.span(), message, help);
        } else if in_solution.iter().any(|finding| is(finding, RuleId::OutdatedScenario)) {
            outdated.push(name.clone());
        }
    }
    outdated
}

fn find_giveaways(task: &Task, problems: &mut Problems) {
    for table in &task.visible {
        let visible = table.get_ref();
        let mut hidden = task.hidden.iter().map(|table| table.get_ref());
        if let Some(hidden) =
            hidden.find(|hidden| !hidden.inputs.is_empty() && hidden.inputs == visible.inputs)
        {
            let message = format!(
                "the visible scenario `{}` has the inputs of the hidden `{}`",
                visible.name, hidden.name
            );
            problems.warning(
                table.span(),
                message,
                "change one of them, or the handout gives the hidden one away",
            );
        }
    }
}
