//! `cells.md`: how many cells a difference takes, in each layout and in other shapes of the trees.

use crate::{
    Run,
    lookup::unique,
    page::{Page, or_gap},
};

pub fn page(run: &Run) -> Page {
    let mut page = Page::new("cells.md", "Cells for each difference");
    page.text(
        "These are the cells that the rateless decoder needed, over the number of differences, d. They are counts of \
         seeded trials, and the same on any machine. `sketch --diffs d` means to be enough 99 times in 100.",
    );
    let each = |cells: f64, differences: usize| format!("{:.2}", cells / differences as f64);
    let rows = run.cells.iter().map(|sizing| {
        let mut row = vec![sizing.layout.clone(), sizing.differences.to_string(), sizing.trials.to_string()];
        row.extend(
            [sizing.mean, sizing.p99 as f64, sizing.provided as f64].map(|cells| each(cells, sizing.differences)),
        );
        row.push(format!("{:.1}%", 100.0 * sizing.enough as f64 / sizing.trials as f64));
        row
    });
    page.table(&["Layout", ">d", ">Trials", ">Mean", ">99th percentile", ">`--diffs d`", ">Was enough"], rows);

    page.section("Shapes");
    page.text(
        "These are the mean and the 99th percentile for other shapes of the trees, by a simulation. The first row is \
         the library's shape. An item has three paths unless the row says otherwise, and each costs an addition. \
         *Base* trees share the items between them, so that their roots give the sum of the whole set without a \
         further addition.",
    );
    let sizes = unique(run.shapes.iter().map(|row| row.differences));
    let columns = ["Shape".into(), ">Additions".into()].into_iter().chain(sizes.iter().map(|d| format!(">d = {d}")));
    let rows = run.shapes.chunk_by(|a, b| a.shape == b.shape).map(|rows| {
        let cells = sizes.iter().map(|&d| {
            let row = rows.iter().find(|row| row.differences == d);
            or_gap(row.map(|row| format!("{} / {}", each(row.mean, d), each(row.p99 as f64, d))))
        });
        [rows[0].shape.clone(), format!("{:.2}", rows[0].additions)].into_iter().chain(cells).collect()
    });
    page.table(&Vec::from_iter(columns), rows);
    page
}
