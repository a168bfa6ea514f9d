//! What a secure checksum costs, which family to pick, and when to use something else.

use super::{families, is_faster, ratio};
use crate::{Outcome, Run, duration, page::Page};

pub fn write(page: &mut Page, run: &Run) {
    page.section("The answer");
    page.paragraph([
        ("the default family against the yardstick", cost(run)),
        ("the same against XOR in our engine", price(run)),
    ]);
    page.paragraph([("the families", families::pick(run)), ("the fixed families", families::fixed(run))]);
    page.text("**Use something else** in these cases.");
    page.list([
        ("XOR in our engine", keyed_xor(run)),
        ("minisketch", minisketch(run)),
        ("negentropy", negentropy(run)),
    ]);
}

fn speed(goal: &Outcome) -> &'static str {
    is_faster(goal).map_or("about as fast", |is| if is { "faster" } else { "more slowly" })
}

fn cost(run: &Run) -> Option<String> {
    let (encode, decode) = (run.goal("sketch-siphash")?, run.goal("decode-1000")?);
    let verdict = match (speed(encode), speed(decode)) {
        (encoding, decoding) if encoding == decoding => format!("encodes and decodes {decoding}"),
        (encoding, decoding) => format!("encodes {encoding} and decodes {decoding}"),
    };
    let lanes = match run.meta.backend.starts_with("pclmul") {
        true => " That is without VPCLMULQDQ, with which newer CPUs multiply two or four elements at once.",
        false => "",
    };
    Some(format!(
        "**Against the usual insecure checksum, the secure one {verdict}.**{lanes} Our *yardstick* is a plain scalar \
         rateless IBLT with the original paper's SipHash XOR checksum. `ecmh sketch` takes {} an item, which is {} \
         times the yardstick's time. Decoding takes {} a difference, which is {} times.",
        duration(encode.ours_ns?),
        ratio(encode.value?),
        duration(decode.ours_ns?),
        ratio(decode.value?),
    ))
}

fn price(run: &Run) -> Option<String> {
    Some(format!(
        "Those ratios include the effect of our layout of cells, of batches and of vectors, which XOR can have too. \
         Over the same XOR checksum in our own engine, **security costs a factor of {} in encoding and {} in \
         decoding.**",
        ratio(run.value("price-sketch")?),
        ratio(run.value("price-decode")?),
    ))
}

fn keyed_xor(run: &Run) -> Option<String> {
    Some(format!(
        "If the two peers share a key that no author of items can learn, a **keyed XOR** checksum is safe, and encodes \
         in {} times our time. Every item must then be hashed again for each key, and no cells serve two pairs of \
         peers.",
        ratio(1.0 / run.value("price-sketch")?),
    ))
}

fn minisketch(run: &Run) -> Option<String> {
    let bytes = run.value("bytes-minisketch")? / run.value("bytes-ecmh")?;
    let time = 1.0 / run.value("session-minisketch")?;
    let case = match (bytes < 1.0, time < 1.0) {
        (true, true) => "If the size of the difference is known, take **minisketch**.",
        (true, false) => "If bytes matter most, and the difference is small and of known size, take **minisketch**.",
        (false, true) => "If time matters most, and the size of the difference is known, take **minisketch**.",
        (false, false) => "This run gives no reason to take **minisketch**.",
    };
    Some(format!(
        "{case} For 1000 differences among 10^6 IDs it sends {} times our bytes, in {} times our time. It too needs a \
         secret key for each pair.",
        ratio(bytes),
        ratio(time),
    ))
}

fn negentropy(run: &Run) -> Option<String> {
    let (goal, bytes) = (run.goal("session-negentropy")?, run.value("bytes-negentropy")? / run.value("bytes-ecmh")?);
    let case =
        if is_faster(goal) == Some(false) { ", or if sets are loaded for one session and bytes are free" } else { "" };
    Some(format!(
        "If the differences lie together in some order, as recent items do in time{case}, consider **negentropy**. We \
         measure only differences that are scattered. There it takes {} times our time and {} times our bytes.",
        ratio(1.0 / goal.value?),
        ratio(bytes),
    ))
}
