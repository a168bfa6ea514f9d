//! Goals on curve selection, as means over the same beacon values: binary families in units of one point
//! count by PARI, and odd ones against release 0.1.0, which ran PARI.

use std::{env, fmt::Write, process::Command, time::Duration};

use anyhow::{Context, Result, ensure};
use ecmh::{Family, Namespace};
use tempfile::NamedTempFile;

use super::Goal;
use crate::{
    suites::selection::{certify, find},
    timing::{Profile, Work},
    tools::{self, Gap},
};

const PARI: &str = "one PARI `ellcard` of a `binary127` curve";
/// The environment variable that names the command of release 0.1.0.
const RELEASE_VARIABLE: &str = "ECMH_BENCH_RELEASE";

pub fn goals() -> Vec<Goal> {
    let mut goals = Vec::new();
    for family in Family::all().filter(|family| !family.is_fixed() && !family.embeds_certificate()) {
        let labels = [&format!("Derive a `{family}` namespace, mean of 64"), PARI];
        let at_most = if family == Family::default() { 1.5 } else { 3.0 };
        goals.push(Goal::ratio(&format!("derive-{family}"), labels, Some(at_most), move |profile| {
            let all = move || seeds(profile).try_for_each(|seed| find(family, seed).map(drop));
            Ok([Work::new(seeds(profile).count(), all), ellcard(profile)?])
        }));

        let labels = [&format!("Verify a whole `{family}` certificate, mean of 64"), PARI];
        goals.push(Goal::ratio(&format!("verify-{family}"), labels, Some(0.15), move |profile| {
            let pari = ellcard(profile)?;
            let certificates = seeds(profile).map(|seed| certify(family, seed)).collect::<Result<Vec<_>>>()?;
            let all =
                move || Ok(certificates.iter().try_for_each(|bytes| Namespace::from_certificate(bytes).map(drop))?);
            Ok([Work::new(seeds(profile).count(), all), pari])
        }));
    }
    for family in Family::all().filter(|family| family.embeds_certificate()) {
        let labels = [&format!("Derive a `{family}` namespace, mean of 20"), "release 0.1.0, with `gp` and its tables"];
        let name = format!("derive-{family}");
        goals.push(Goal::ratio(&name, labels, Some(1.5), move |profile| against_release(family, profile)));
    }
    goals.into_iter().map(Goal::without_peer).collect()
}

/// Both commands derive the same curves, on one thread.
fn against_release(family: Family, profile: Profile) -> Result<[Work; 2]> {
    let release = env::var_os(RELEASE_VARIABLE).ok_or_else(|| Gap(format!("needs {RELEASE_VARIABLE}")))?;
    tools::installed("gp")?;
    let seeds = 0..profile.pick([1, 20, 20]);
    let curves = seeds.map(|seed| find(family, seed)).collect::<Result<Vec<_>>>()?;
    let programs = [(tools::ecmh()?.get_program().to_owned(), &["--threads", "1"][..]), (release, &[])];
    Ok(programs.map(|(program, threads)| {
        let curves = curves.clone();
        Work::new(curves.len(), move || {
            for namespace in &curves {
                let mut command = Command::new(&program);
                command.args(["namespace", "--family", family.name(), "--beacon", &namespace.beacon().to_string()]);
                let order = namespace.curve().context("the family has curves")?.order();
                ensure!(tools::output(command.args(threads))?.contains(&order), "{command:?} gave another curve");
            }
            Ok(())
        })
    }))
}

fn seeds(profile: Profile) -> impl Iterator<Item = u64> {
    0..profile.pick([2, 64, 64])
}

/// PARI counts the curves that those seeds select, and must find our orders. It times the counting alone.
fn ellcard(profile: Profile) -> Result<Work> {
    let gp = tools::installed("gp")?;
    let mut script = String::from("z = ffgen(Mod(1, 2) * (x^127 + x^63 + 1)); curves = List();\n");
    for seed in seeds(profile) {
        let curve = *find(Family::default(), seed)?.curve().context("the default family has curves")?;
        writeln!(script, "listput(curves, [subst(Pol(binary({})), x, z), {}]);", curve.constant, curve.order())?;
    }
    // The curve is made anew for each count, as PARI would remember its order.
    script += "counts(c) = ellcard(ellinit([1, 1, 0, 0, c[1]], z)) == c[2];\n";
    let file = NamedTempFile::new()?;
    Ok(Work::self_timed(seeds(profile).count(), move |repeats| {
        let timed = format!("for(i = 1, {repeats}, for(j = 1, #curves, if(!counts(curves[j]), quit(1))))");
        std::fs::write(&file, format!("{script}t = getwalltime(); {timed}; print(getwalltime() - t); quit\n"))?;
        let printed = tools::output(Command::new(&gp).args(["-q", "-f", "-s", "64M"]).arg(file.path()))?;
        Ok(Duration::from_millis(printed.parse().with_context(|| format!("gp printed {printed:?}"))?))
    }))
}
