//! Refusing a key that comes twice.

use std::sync::Mutex;

use siphasher::sip::SipHasher13;

use super::{ledger::Ledger, records::Key};
use crate::{Hint, Result, Shape, Status, random};

/// The keys that any thread has met.
pub enum Keys {
    Unchecked,
    /// Names the first repeat that is met.
    Exact(Box<Ledger>),
    /// Keeps 64 bits of each, which takes a third of the time and of the memory, and can only raise a suspicion.
    Rough(SipHasher13, Mutex<Vec<u64>>),
}

impl Keys {
    pub fn exact() -> Result<Self> {
        Ok(Self::Exact(Box::new(Ledger::new()?)))
    }

    pub fn rough() -> Result<Self> {
        Ok(Self::Rough(SipHasher13::new_with_key(&random()?.as_chunks().0[0]), Mutex::default()))
    }

    pub fn see(&self, items: &[&[u8]], keys: &[Key], hint: &Hint) -> Result<()> {
        let (texts, mut repeats) = (items.iter().zip(keys).map(|(item, key)| &item[..key.len]), Vec::new());
        match self {
            Self::Unchecked => {}
            Self::Exact(ledger) => ledger.update(texts, |index, earlier| {
                repeats.extend((earlier > 0).then_some((index, earlier)));
                keys[index].line
            }),
            Self::Rough(hasher, hashes) => {
                let more = Vec::from_iter(texts.map(|text| hasher.hash(text)));
                hashes.lock().expect("no thread panics").extend(more);
            }
        }
        let Some(&(index, other)) = repeats.iter().min() else { return Ok(()) };
        let Key { len, line } = keys[index];
        let key = Shape::new(hint, hint.format.expect("it is being read"), b'\n', false).label(&items[index][..len])?;
        Err(Status::Usage.because(format!(
            "line {} repeats the key {key} of line {}; give --key enough columns to tell the rows apart, or drop it",
            line.max(other),
            line.min(other)
        )))
    }

    /// Whether an exact check is still needed.
    pub fn may_repeat(self) -> bool {
        let Self::Rough(_, hashes) = self else { return false };
        let mut hashes = hashes.into_inner().expect("no thread panics");
        hashes.sort_unstable();
        hashes.windows(2).any(|pair| pair[0] == pair[1])
    }
}
