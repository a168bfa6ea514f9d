//! The study's decision table.

use crate::{
    BATCH, Facts, Kind, Run, model,
    page::{GAP, Page, code, measured, time},
};

pub fn write(page: &mut Page, run: &Run) {
    page.section("The decision table");
    page.text(
        "This has each family in the representation that its namespaces use. Rho is the nominal work of one discrete \
         logarithm, not a proved cost of forgery. The four operations are for each element of a batch of 1024; *map* \
         takes a hash to an addend. A round has d = 1000 new items in a set of n = 10^5, and is a model of the group's \
         work alone: d maps, and k = 13.6 additions for each of the n items if the cells are rebuilt, or of the d if \
         they are kept.",
    );
    let columns = [
        "Family",
        ">log₂ rho",
        ">Bytes",
        ">Add",
        ">Map",
        ">Encode",
        ">Decode",
        ">Round, rebuilt",
        ">Round, kept",
        ">Selection",
        "Dominated by",
    ];
    page.table(
        &columns,
        run.ranked().into_iter().map(|facts| {
            let rho = facts.rho_bits.map_or("insecure".into(), |bits| format!("{bits:.1}"));
            let mut row = vec![code(&facts.family), rho, facts.bytes.to_string()];
            row.extend(model::OPERATIONS.map(|operation| measured(run.get(operation, &facts.name, BATCH))));
            row.extend([1e5, 1e3].map(|added| time(model::round(run, &facts.name, added))));
            let selects = matches!(facts.kind, Kind::Binary | Kind::Odd);
            row.push(if selects { time(run.selection("find", &facts.family)) } else { "none".into() });
            row.push(dominators(run, facts));
            row
        }),
    );
    page.text(
        "One family dominates another if its rho is at least as large and it is faster at all four operations, beyond \
         both intervals. The fastest such family is named, and the others counted. A tie at one operation is enough to \
         escape, and a dominated family can still have shorter points. Those that nothing dominates are not thereby \
         ranked: take the fastest whose rho is enough for your epoch.",
    );
}

fn dominators(run: &Run, facts: &Facts) -> String {
    let has_interval = |operation| run.get(operation, &facts.name, BATCH).is_some_and(|time| time.interval.is_some());
    let better = run.secure().into_iter().filter(|other| model::dominates(run, other, facts)).collect::<Vec<_>>();
    match better[..] {
        _ if facts.kind == Kind::Xor => String::new(),
        _ if !model::OPERATIONS.into_iter().all(has_interval) => GAP.into(),
        [] => "**nothing**".into(),
        [only] => code(&only.family),
        [first, ref rest @ ..] => format!("{}\u{a0}+{}", code(&first.family), rest.len()),
    }
}
