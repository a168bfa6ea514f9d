//! A back end is chosen part by part, and its text names the whole choice.

use ecmh_field::backend::{Backend, HashIsa, Isa, ScheduleIsa};

fn parts(backend: Backend) -> (Isa, HashIsa, ScheduleIsa) {
    (backend.isa(), backend.hash_isa(), backend.schedule_isa())
}

#[test]
fn what_is_displayed_parses() {
    Backend::combinations().for_each(|backend| assert_eq!(format!("{backend:#}").parse(), Ok(backend)));
    Backend::available().for_each(|backend| assert_eq!(format!("{backend}").parse(), Ok(backend)));
    assert_eq!(format!("{:#}", "portable".parse::<Backend>().unwrap()), "portable,hash=plain,schedule=plain");
}

#[test]
fn the_cache_keeps_the_whole_choice() {
    assert_eq!([Backend::cached(), Backend::cached()], [Backend::selected().unwrap(); 2]);
}

#[test]
fn a_part_that_is_not_named_is_the_fastest() {
    let (isa, hash, schedule) = parts(Backend::combinations().next().unwrap());
    assert_eq!("hash=plain".parse().map(parts), Ok((isa, HashIsa::Plain, schedule)));
    assert_eq!("schedule=plain".parse().map(parts), Ok((isa, hash, ScheduleIsa::Plain)));
    if let Ok(backend) = "pclmul".parse() {
        assert_eq!(parts(backend), (Isa::Pclmul, hash, schedule));
    }
}

#[test]
fn a_refusal_gives_its_cause() {
    let foreign = if cfg!(target_arch = "aarch64") { "pclmul" } else { "pmull" };
    for (text, cause) in [
        ("abacus", "\"abacus\" is not a back end; choose from "),
        ("portable,", "\"\" is not a back end"),
        ("hash=pclmul", "\"pclmul\" is not a hash; choose from "),
        ("portable,schedule=sha-ni", "\"sha-ni\" is not a schedule; choose from "),
        ("walk=plain", "is not NAME, hash=NAME or schedule=NAME"),
        ("hash=plain,hash=plain", "the hash is named twice"),
        (foreign, "needs instructions that this CPU lacks"),
    ] {
        let message = text.parse::<Backend>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}
