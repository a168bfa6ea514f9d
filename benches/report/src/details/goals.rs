//! `goals.md`: every goal, and the conditions of the run.

use crate::{
    Outcome, Run, Scope, digits,
    lookup::unique,
    page::{Page, code, or_gap, time},
};

pub fn page(run: &Run) -> Page {
    let mut page = Page::new("goals.md", "Every goal");
    page.text(
        "A ratio is our time over the other's, the two timed in alternation. Its 95% interval follows, unless the work \
         was too slow for six rounds. Times are for one item, difference or operation where the work has many. \
         `ecmh-bench goals NAME` measures a goal again.",
    );
    for forced in unique(run.goals.iter().map(|goal| &goal.forced)) {
        if let Some(backend) = forced {
            page.section("On a lesser CPU");
            page.text(&format!(
                "These were measured again under `ECMH_BACKEND={backend}`. The summary may mark them with †."
            ));
        }
        let rows = run.goals.iter().filter(|goal| goal.forced == *forced).map(row);
        page.table(&["Name", "Work", "Against", ">At most", ">Measured", ">Ours / theirs", "Verdict"], rows);
    }
    live(&mut page, run);
    conditions(&mut page, run);
    page
}

fn row(goal: &Outcome) -> Vec<String> {
    let bound = goal.at_most.map(|bound| format!("{bound}\u{a0}{}", goal.unit)).unwrap_or_default();
    let verdict = if goal.is_met() == Some(false) { format!("**{}**", goal.verdict()) } else { goal.verdict() };
    let [value, times] =
        [or_gap(goal.measured()), goal.times().unwrap_or_default()].map(|text| text.replace(' ', "\u{a0}"));
    vec![code(&goal.name), goal.what.clone(), goal.against.clone(), bound, value, times, verdict]
}

fn live(page: &mut Page, run: &Run) {
    page.section("Live sets");
    let goals = run.goals.iter().filter(|goal| goal.name.starts_with("live-") && goal.against == "10^5 items");
    let times = goals.map(|goal| vec![goal.what.replace(", 10^6 items", ""), time(goal.theirs_ns), time(goal.ours_ns)]);
    let bytes =
        [100_000, 1_000_000].map(|items| or_gap(run.goal(&format!("live-memory-{items}")).and_then(Outcome::measured)));
    let memory = ["Peak memory, beyond the items".into()].into_iter().chain(bytes).collect();
    page.table(&["Work", ">10^5 items", ">10^6 items"], times.chain([memory]));
}

fn conditions(page: &mut Page, Run { meta, load, .. }: &Run) {
    page.section("Conditions of the run");
    let length = meta.seconds.map_or("was cut short".into(), |seconds| format!("took {seconds} s"));
    page.text(&format!(
        "Run `{}` started at {} in the `{}` profile, and {length}. It was built by {}, and had {} cores of {}, under \
         {}.",
        meta.id, meta.started, meta.profile, meta.compiler, meta.cores, meta.cpu, meta.system
    ));
    for failure in &meta.failures {
        page.text(&format!("**Failed:** {failure}"));
    }
    let planned = |scope| {
        let names =
            Vec::from_iter(meta.plan.iter().filter(|(_, planned)| **planned == scope).map(|(name, _)| code(name)));
        if names.is_empty() { "none".into() } else { names.join(", ") }
    };
    page.text(&format!(
        "A plan spends the time on the leading representations. These were timed only at the ends of each sweep: {}. \
         These were timed at one point: {}.",
        planned(Scope::Reduced),
        planned(Scope::Headline)
    ));
    page.text(
        "Timings keep one core busy, but for the goals on threads, tables, directories and the build. Sizing takes \
         two. More than that, or any load while idle, was another program, and makes the figures of that phase \
         doubtful.",
    );
    let phases = load.chunk_by(|a, b| a.phase == b.phase).map(|samples| {
        let count = samples.len() as f64;
        let busy = samples.iter().map(|sample| f64::from(sample.busy_cores)).sum::<f64>() / count;
        let average = samples.iter().map(|sample| sample.average).sum::<Option<f64>>().map(|sum| digits(sum / count));
        vec![samples[0].phase.clone(), samples.len().to_string(), format!("{busy:.2}"), or_gap(average)]
    });
    page.table(&["Phase", ">Samples, 5 s apart", ">Busy cores", ">Load average"], phases);
}
