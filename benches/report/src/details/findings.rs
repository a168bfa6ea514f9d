//! The study's findings, each beside the same measurement of ours.

use crate::{
    BATCH, CELLS, Kind, Run, XOR, digits, duration,
    lookup::extent,
    page::{Page, or_gap, time},
};

pub fn write(page: &mut Page, run: &Run) {
    page.section("The study's findings, beside ours");
    page.text(
        "The study's figures are quoted from it: those of its Xeon W-1390P, or of its Apple M4 where it gives no \
         other. They are from other machines, so compare ratios and orders, not times. Its batched hashing includes a \
         SHA-256 of the item, and our maps do not. Its Go benchmarks were not run again.",
    );
    let secure = run.secure();
    let name = |family: &str| secure.iter().find(|facts| facts.family == family).map_or("", |facts| &facts.name[..]);
    let (binary127, binary109) = (name("binary127"), name("binary109"));
    let encode = |subject: &str| time(run.ns("riblt/encode", subject, CELLS));
    let group = |operation: &str, subject: &str| time(run.ns(operation, subject, BATCH));
    let goal = |name: &str| or_gap(run.goal(name).and_then(|goal| goal.measured()));
    let map = |map: &str, batch| time(run.ns(&format!("map/{map}"), binary127, batch));
    let portable = |subject: &str| time(run.ns("backend/encode", subject, "portable"));
    let odd_range = |operation| {
        let all = run.meta.subjects.iter().filter(|facts| facts.kind == Kind::Odd);
        range(all.filter_map(|facts| run.ns(operation, &facts.name, BATCH)))
    };
    let is_timed = |subject: &str| run.ns("riblt/encode", subject, CELLS).is_some();
    let leaders = secure.iter().filter(|facts| is_timed(&facts.name)).take(2);
    let leaders =
        leaders.map(|facts| format!("`{}` at {}", facts.family, encode(&facts.name))).reduce(|a, b| a + ", then " + &b);
    let best_odd = secure.iter().find(|facts| facts.kind == Kind::Odd && is_timed(&facts.name));
    let bytes =
        |family: &str| or_gap(secure.iter().find(|facts| facts.family == family).map(|facts| facts.bytes.to_string()));
    let projection = |subject: &str, cells| time(run.ns("hashing/projection-over-gf2_127", subject, cells));
    let curves = secure.iter().filter(|facts| facts.kind != Kind::Fixed);
    let rho = extent(curves.clone().filter_map(|facts| facts.rho_bits));
    let of_binary127 = |operation: &str, parameter| {
        let each =
            ["unscaled", "lambda", "extended"].map(|r| time(run.ns(operation, &format!("binary127.{r}"), parameter)));
        format!("unscaled {}, λ {}, extended {}", each[0], each[1], each[2])
    };
    let seeds = |step: &str| range(run.sweep(step, "binary127").iter().map(|(_, time)| time.value));

    let rows = [
        ("The families that encode fastest", "`binary127` at 414 ns, then `binary109` at 422 ns", or_gap(leaders)),
        (
            "The price of security: `binary127` over the XOR baseline",
            "1.90 × `sha256`; 2.27 × `siphash`",
            format!("{} `sha256`; {} `siphash`", goal("encode-binary127"), goal("encode-walk")),
        ),
        (
            "Encoding by representation of `binary127`",
            "M4: unscaled 288 ns, λ 326 ns, extended 329 ns",
            of_binary127("riblt/encode", CELLS),
        ),
        (
            "Addition by representation of `binary127`",
            "M4: unscaled 10.7 ns, λ 14.9 ns. Xeon: unscaled 13.2 ns",
            of_binary127("group/add", BATCH),
        ),
        (
            "`binary109` against `binary127`",
            "14 bytes against 16; encodes in 422 ns against 414 ns",
            format!(
                "{} bytes against {}; encodes in {} against {}",
                bytes("binary109"),
                bytes("binary127"),
                encode(binary109),
                encode(binary127)
            ),
        ),
        (
            "Pornin's map against try-and-increment, on `binary127`",
            "In batches 98.0 ns against 125 ns; singly 249 ns against 401 ns",
            format!(
                "In batches {} against {}; singly {} against {}",
                map("pornin", BATCH),
                map("try-and-increment", BATCH),
                map("pornin", 1),
                map("try-and-increment", 1)
            ),
        ),
        ("The sum of two of Pornin's maps, singly", "M4: 916 ns", map("pornin-sum", 1)),
        (
            "GF(2^122): a GLS curve against a dense one",
            "M4: encodes in 306 ns against 308 ns; extended addition 16.8 ns against 17.8 ns",
            format!(
                "Encodes in {} against {}; extended addition {} against {}",
                encode(name("binary122-gls")),
                encode(name("binary122")),
                group("group/add", "binary122-gls.extended"),
                group("group/add", "binary122.extended")
            ),
        ),
        (
            "Odd characteristic",
            "Maps in 0.70 to 2.21 µs; M4: adds in 12.5 to 45.4 ns",
            format!("Maps in {}; adds in {}", odd_range("group/map"), odd_range("group/add")),
        ),
        (
            "Its fastest family",
            "`twisted61x2` at 1.18 µs, 5.4 × `sha256`",
            or_gap(best_odd.map(|facts| {
                format!(
                    "`{}` at {}, {} `sha256`",
                    facts.family,
                    encode(&facts.name),
                    goal(&format!("encode-{}", facts.family))
                )
            })),
        ),
        (
            "Groups of full size",
            "`ristretto255` maps in 6.03 µs and encodes at 7.69 µs; `secp256k1` maps in 6.17 µs",
            format!(
                "`ristretto255` maps in {} and encodes at {}; `secp256k1` maps in {}",
                group("group/map", name("ristretto255")),
                encode(name("ristretto255")),
                group("group/map", name("secp256k1"))
            ),
        ),
        (
            "Encoding without carry-less multiplication",
            "`binary127` 3.60 µs, `binary109` 7.69 µs, `edwards127` 1.88 µs",
            format!(
                "`binary127` {}, `binary109` {}, `edwards127` {}",
                portable(binary127),
                portable(binary109),
                portable(name("edwards127"))
            ),
        ),
        (
            "Projecting an ID over GF(2^127), against its salted SHA-256",
            "M4: 5.1 ns against 33.0 ns. Xeon: `binary127` then encodes at 320 ns against 414 ns",
            format!(
                "With one cell's update, {} against {}; `binary127` then encodes at {} against {}",
                projection(XOR, 1),
                time(run.ns("hashing/sha256", XOR, 1)),
                projection(binary127, CELLS),
                time(run.ns("hashing/sha256", binary127, CELLS))
            ),
        ),
        (
            "A `binary127` curve, by seed",
            "M4: found in 2.4 to 23.6 ms; certified, with the search, in 2.4 to 23.8 ms",
            format!(
                "Found in {}; certified, with the search, in {}",
                seeds("selection/find"),
                seeds("selection/certify")
            ),
        ),
        (
            "Verifying a whole certificate, by family",
            "M4: up to 0.59 ms",
            range(curves.filter_map(|facts| run.selection("verify", &facts.family))),
        ),
        (
            "Nominal rho",
            "2^52.3 to 2^63.3",
            or_gap(rho.map(|[least, most]| format!("2^{} to 2^{}", digits(least), digits(most)))),
        ),
    ];
    page.table(
        &["Finding", "The study", "This run"],
        rows.map(|(finding, study, ours)| vec![finding.into(), study.into(), ours]),
    );
}

fn range(times: impl Iterator<Item = f64>) -> String {
    or_gap(extent(times).map(|[least, most]| format!("{} to {}", duration(least), duration(most))))
}
