//! Where an insertion's time goes: the model, the lifetimes of its terms, and its share of selecting a curve.

use anyhow::Result;

use crate::{
    BATCH, CELLS, Estimate, Kind, Run, XOR, digits, model,
    page::{GAP, Page, code, measured, or_gap, time},
    plot,
};

pub fn write(page: &mut Page, run: &Run) -> Result<()> {
    modelled(page, run)?;
    lifetimes(page, run);
    amortised(page, run)
}

fn modelled(page: &mut Page, run: &Run) -> Result<()> {
    page.section("Modelled against measured insertion");
    page.text(
        "The model adds up separate timings: our engine with XOR for its group (the hash, the schedule, the sums of \
         items), one map, and one addition for each of the k = 13.6 cells of 1350 that an item enters.",
    );
    let secure = run.secure();
    let model = |name: &str| model::insertion(run, name, CELLS);
    let encode = |name: &str| run.get("riblt/encode", name, CELLS);
    let series = [
        ("measured".into(), secure.iter().map(|facts| encode(&facts.name)).collect()),
        ("modelled".into(), secure.iter().map(|facts| Some(Estimate::of(&[model(&facts.name)?]))).collect()),
    ];
    let families = secure.iter().map(|facts| facts.family.as_str()).collect::<Vec<_>>();
    page.figure(
        "model",
        plot::dots("Insertion, modelled and measured", &families, &series)?,
        "Where the dots meet, the parts explain the whole. A measured time below the model is what the engine saves by \
         sharing additions among items; one above it is spent on something that the parts do not see, such as the \
         cache.",
    );
    let rows = run.meta.subjects.iter().filter(|facts| facts.kind != Kind::Xor).map(|facts| {
        let name = &facts.name;
        let mut row = vec![code(name) + if facts.is_shipped { "" } else { "\u{a0}(lab)" }];
        row.push(facts.formula.as_deref().unwrap_or_default().replace(' ', ""));
        row.extend(
            ["group/map", "group/add", "group/add-chain"].map(|operation| measured(run.get(operation, name, BATCH))),
        );
        let ratio = encode(name).zip(model(name)).map(|(measured, model)| digits(measured.value / model));
        row.extend([time(model(name)), measured(encode(name)), or_gap(ratio)]);
        row.extend(["riblt/peel", "riblt/stream"].map(|operation| measured(run.get(operation, name, 1000))));
        row
    });
    let columns = [
        "Representation",
        "Addition",
        ">Map",
        ">Add",
        ">Add, chained",
        ">Modelled",
        ">Measured",
        ">Ratio",
        ">Peel",
        ">Stream",
    ];
    page.table(&columns, rows);
    page.text("Chained additions all go into one point. Peeling and streaming are for each of 1000 differences.");
    Ok(())
}

fn lifetimes(page: &mut Page, run: &Run) {
    page.section("Costs by lifetime");
    page.text(
        "A new beacon value changes the curve, the salt and the schedule, so nothing here outlives a namespace. The \
         hash and the schedule do not depend on a small curve; the schedule's figure is the difference of two timings.",
    );
    let featured = run.featured();
    let columns = ["Paid".into(), "For".into()]
        .into_iter()
        .chain(featured.iter().map(|facts| format!(">{}", code(&facts.family))));
    let hash = run.ns("hashing/sha256", XOR, 1);
    let schedule =
        run.ns("riblt/encode", XOR, CELLS).zip(hash).map(|(all, hash)| all - hash).filter(|&time| time > 0.0);
    let row = |paid: &str, what: &str, cells: Vec<String>| [vec![paid.into(), what.into()], cells].concat();
    let small = |cell: &dyn Fn(&str) -> String, fixed: &str| {
        featured
            .iter()
            .map(|facts| if facts.kind == Kind::Fixed { fixed.into() } else { cell(&facts.family) })
            .collect()
    };
    let each = |operation, parameter| {
        featured.iter().map(|facts| measured(run.get(operation, &facts.name, parameter))).collect()
    };
    let rows = [
        row("Once a namespace", "finding the curve", small(&|family| time(run.selection("find", family)), "none")),
        row("", "or verifying its certificate", small(&|family| time(run.selection("verify", family)), "none")),
        row("Once a namespace and item", "the salted hash, with the first cell", small(&|_| time(hash), GAP)),
        row("", "the map to an addend", each("group/map", BATCH)),
        row(
            "Once a sketch and item",
            "the schedule and the sums of items, 1350 cells",
            small(&|_| time(schedule), GAP),
        ),
        row("Once a cell update", "an addition", each("group/add", BATCH)),
        row("Once a cell sent", "encoding its point", each("group/encode", BATCH)),
        row("", "decoding it", each("group/decode", BATCH)),
        row("All of an insertion", "as measured, 1350 cells", each("riblt/encode", CELLS)),
    ];
    page.table(&columns.collect::<Vec<_>>(), rows);

    page.text(
        "An item's ID, if it is already a hash, outlives every namespace, and can be projected in place of being \
         hashed again. The first column is little more than the hashing; the others are whole insertions.",
    );
    let curves = featured.iter().filter(|facts| facts.kind == Kind::Binary).collect::<Vec<_>>();
    let columns = ["Hashing".into(), ">XOR, one cell".into()].into_iter();
    let columns = columns.chain(curves.iter().map(|facts| format!(">{}, 1350 cells", code(&facts.family))));
    let rows = run.names("hashing/").into_iter().map(|hashing| {
        let cell = |subject: &str, cells| measured(run.get(&format!("hashing/{hashing}"), subject, cells));
        [code(hashing), cell(XOR, 1)].into_iter().chain(curves.iter().map(|facts| cell(&facts.name, CELLS))).collect()
    });
    page.table(&columns.collect::<Vec<_>>(), rows);
}

fn amortised(page: &mut Page, run: &Run) -> Result<()> {
    page.section("The share of selection");
    let mut series = Vec::new();
    for facts in run.featured() {
        let Some(insertion) = run.ns("riblt/encode", &facts.name, CELLS) else { continue };
        let line = |once: f64| {
            let items = (4..=32).map(|quarter| 10f64.powf(f64::from(quarter) / 4.0));
            items.map(|items| (items, Estimate::of(&[insertion + once / items]))).collect()
        };
        if facts.kind == Kind::Fixed {
            series.push((facts.family.clone(), line(0.0)));
        }
        for (step, label) in [("find", "found"), ("verify", "verified")] {
            series.extend(
                run.selection(step, &facts.family).map(|once| (format!("{}, {label}", facts.family), line(once))),
            );
        }
    }
    page.figure(
        "amortised",
        plot::lines(
            ["Insertion with its share of selection (a model)", "Items in a namespace", "Time for each item"],
            &series,
        )?,
        "The measured insertion, plus one search or one verification shared among the items of a namespace. Where a \
         line has levelled off, a new curve for each beacon value costs nothing to speak of. A fixed group selects \
         nothing: to the left of where its line crosses a curve's, it is the cheaper.",
    );
    Ok(())
}
