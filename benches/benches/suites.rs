//! The suites under Criterion: the headline benchmarks, or all of them if `ECMH_BENCH_PROFILE` is `full`.

use std::{cell::LazyCell, env, time::Duration};

use criterion::{Criterion, SamplingMode};
use ecmh_bench::suites;
use ecmh_report::Scope;

fn main() {
    let (scope, criterion) = if env::var_os("ECMH_BENCH_PROFILE").is_some_and(|profile| profile == "full") {
        (Scope::Exhaustive, Criterion::default())
    } else {
        let brief = Criterion::default().sample_size(20).nresamples(5000);
        (Scope::Headline, brief.warm_up_time(Duration::from_millis(150)).measurement_time(Duration::from_millis(500)))
    };
    let mut criterion = criterion.configure_from_args();
    for case in suites::all().into_iter().filter(|case| case.scope <= scope) {
        let (suite, name) = case.id.split_once('/').expect("an ID starts with its suite");
        let mut work = LazyCell::new(|| (case.prepare)().expect("the benchmark can be prepared"));
        // Criterion counts elements as its iterations, so that its times are the report's. Work comes in whole repeats,
        // whose time is scaled to the number that was asked for.
        criterion.benchmark_group(suite).sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
            let work = &mut *work;
            bencher.iter_custom(|elements| {
                let repeats = elements.div_ceil(work.elements as u64);
                let time = work.run(repeats).expect("the benchmark runs");
                time.mul_f64(elements as f64 / (repeats * work.elements as u64) as f64)
            });
        });
    }
    criterion.final_summary();
}
