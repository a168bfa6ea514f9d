//! How costs move: with size, with the batch, and with the instruction set.

use anyhow::Result;

use crate::{Run, XOR, page::Page, plot};

pub fn write(page: &mut Page, run: &Run) -> Result<()> {
    scaling(page, run)?;
    backends(page, run)
}

fn scaling(page: &mut Page, run: &Run) -> Result<()> {
    let curves = run.featured().into_iter().map(|facts| (&facts.family[..], &facts.name[..])).collect::<Vec<_>>();
    let references = [XOR, "yardstick-siphash", "yardstick-sha256"].map(|name| (name, name));
    let all = [&curves[..], &references].concat();
    let plot = |labels, operation, subjects: &[(&str, &str)]| {
        plot::lines(
            labels,
            &subjects.iter().map(|&(label, name)| (label.into(), run.sweep(operation, name))).collect::<Vec<_>>(),
        )
    };

    page.section("Scaling");
    page.figure(
        "scaling-encode",
        plot(["Encoding 3500 items, by the size of the sketch", "Cells", "Time for each item"], "riblt/encode", &all)?,
        "An item enters about 2 ln m of m cells, so a flat line means that a longer sketch is nearly free. Once the \
         cells outnumber the items, making the empty sketch is a large part of the time; the goal `sketch-many-cells` \
         has a large set.",
    );
    page.figure(
        "scaling-peel",
        plot(["Decoding a sketch from its bytes", "Differences", "Time for each difference"], "riblt/peel", &all)?,
        "A flat line means that decoding is linear in the difference. A rise to the left is fixed cost and batches too \
         small to share an inversion; a rise to the right is the logarithm, and cells that outgrow the cache.",
    );
    page.figure(
        "scaling-stream",
        plot(["A rateless exchange, both sides", "Differences", "Time for each difference"], "riblt/stream", &all)?,
        "Each side holds d common items and d/2 of its own, already mapped. The excess over the plot above is what it \
         costs to make both sides' cells, block by block, when d is not known.",
    );

    page.section("Batching");
    page.figure(
        "batching-map",
        plot(["Mapping hashes to addends, by batch", "Hashes in a call", "Time for each hash"], "group/map", &curves)?,
        "A falling line is work that a batch shares: an inversion, and the lanes of a vector. Hand items over in \
         batches at least as large as the point where your family's line levels off.",
    );
    page.figure(
        "batching-add",
        plot(["Additions, by batch", "Additions in a call", "Time for each addition"], "group/add", &curves)?,
        "The left end is a lone addition, with a whole dispatch to pay and lanes left empty. The right end is the \
         throughput that the model uses.",
    );
    Ok(())
}

fn backends(page: &mut Page, run: &Run) -> Result<()> {
    page.section("Portable against native");
    let secure = run.secure();
    let series = run.names(&format!("backend/encode/{}/", run.meta.default)).into_iter().map(|backend| {
        (backend.to_owned(), secure.iter().map(|facts| run.get("backend/encode", &facts.name, backend)).collect())
    });
    let families = Vec::from_iter(secure.iter().map(|facts| facts.family.as_str()));
    page.figure(
        "back-ends",
        plot::dots("Inserting 3500 items into 1350 cells, by back end", &families, &Vec::from_iter(series))?,
        "The further apart a family's dots, the more it depends on the instruction set. If a peer may lack carry-less \
         multiplication, choose by the `portable` dots. Forcing that back end does not take the SHA instructions away.",
    );
    Ok(())
}
