//! A back end as text, in the syntax of `ECMH_BACKEND`: `NAME,hash=NAME,schedule=NAME`, of which any part will do.

use alloc::{format, string::String, vec::Vec};
use core::{fmt, str::FromStr};

use super::{Backend, Choice};

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            write!(f, "{},hash={},schedule={}", self.isa.name(), self.hash.name(), self.schedule.name())
        } else {
            f.pad(self.isa.name())
        }
    }
}

impl FromStr for Backend {
    type Err = Unavailable;

    fn from_str(text: &str) -> Result<Self, Unavailable> {
        let (mut isa, mut hash, mut schedule) = (None, None, None);
        for part in text.split(',') {
            match part.split_once('=') {
                None => choose(&mut isa, part)?,
                Some(("hash", name)) => choose(&mut hash, name)?,
                Some(("schedule", name)) => choose(&mut schedule, name)?,
                Some(_) => return Err(Unavailable(format!("{part:?} is not NAME, hash=NAME or schedule=NAME"))),
            }
        }
        let usual = isa.map_or_else(Self::fastest, Self::named);
        Ok(Self { isa: usual.isa, hash: hash.unwrap_or(usual.hash), schedule: schedule.unwrap_or(usual.schedule) })
    }
}

/// Fills an empty place with the choice of this name, if the CPU has it.
fn choose<C: Choice>(place: &mut Option<C>, name: &str) -> Result<(), Unavailable> {
    let noun = C::NOUN;
    let cause = match (C::ALL.iter().find(|choice| choice.name() == name), *place) {
        (None, _) => format!("{name:?} is not a {noun}"),
        (Some(_), Some(first)) => format!("the {noun} is named twice, as {:?} and {name:?}", first.name()),
        (Some(choice), None) if !choice.is_detected() => {
            format!("the {noun} {name:?} needs instructions that this CPU lacks")
        }
        (Some(&choice), None) => {
            *place = Some(choice);
            return Ok(());
        }
    };
    let choices: Vec<_> = C::detected().map(C::name).collect();
    Err(Unavailable(format!("{cause}; choose from {}", choices.join(", "))))
}

/// The refusal of a back end that is unknown, or that this CPU lacks. Its message lists the choices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unavailable(pub(super) String);

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for Unavailable {}
