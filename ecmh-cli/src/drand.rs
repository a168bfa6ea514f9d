//! The JSON of a drand round and of a chain's information, as versions 1 and 2 of drand's HTTP API give them.

use std::{
    fmt,
    path::Path,
    time::{Duration, UNIX_EPOCH},
};

use ecmh::Beacon;
use ecmh_items::{text, unreadable};
use ecmh_pairing::drand::Chain;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{
    failure::{About, Failure, Result, Status, note},
    source,
};

const MAX_LEN: u64 = 1 << 16;
/// The start of the year 10000, which RFC 3339 cannot write.
const END_OF_TIME: u64 = 253_402_300_800;

/// A round whose signature was verified.
pub struct Round {
    pub number: u64,
    /// When it was due, in the form of RFC 3339.
    pub time: String,
    pub beacon: Beacon,
}

/// Verifies a round of the chain that `info` describes, or else of quicknet, and says so on standard error.
pub fn verify(path: &Path, info: Option<&Path>) -> Result<Round> {
    let (name, chain) = match info {
        Some(info) => read(info, "a drand chain's information", chain)?,
        None => ("quicknet".into(), Chain::quicknet()),
    };
    let (_, round) = read(path, "one drand round", |json| round(json, &chain, info.is_none()))?;
    note!("ecmh: verified drand round {}, of {}, under the key of {name}", round.number, round.time);
    Ok(round)
}

fn round(json: &Json, chain: &Chain, is_default: bool) -> Result<Round> {
    let (number, signature) = (json.number("round")?, json.required_bytes("signature")?);
    let previous = json.bytes(&["previous_signature"])?;
    let beacon = chain.verify(number, &signature, previous.as_deref()).map_err(|error| {
        let Failure { status, message } = error.into();
        status.because(message + if is_default { ", which is quicknet unless --drand-info gives another" } else { "" })
    })?;
    if json.bytes(&["randomness"])?.is_some_and(|claimed| claimed != beacon.as_bytes()) {
        return Err(Status::Corrupt.because(format!(
            "\"randomness\" is not the SHA-256 of the signature, which is {beacon}; fetch the round again"
        )));
    }
    let seconds = chain.time(number).filter(|&seconds| seconds < END_OF_TIME).ok_or_else(|| {
        Status::Usage.because(format!("round {number} has no time from 1970 to 9999; check the chain's information"))
    })?;
    let time = humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds)).to_string();
    Ok(Round { number, time, beacon })
}

fn chain(json: &Json) -> Result<Chain> {
    let key = json.required_bytes("public_key")?;
    let (genesis_time, period): (u64, u32) = (json.number("genesis_time")?, json.number("period")?);
    // The first chains were made before schemes had names.
    let scheme = json.text(&["scheme", "schemeID"])?.unwrap_or("pedersen-bls-chained");
    let chain = Chain::new(scheme, &key, genesis_time, period)?;

    // No signature covers the clock, so only the chain's hash shows that it was not damaged.
    if let (Some(hash), Some(seed)) =
        (json.bytes(&["chain_hash", "hash"])?, json.bytes(&["genesis_seed", "groupHash"])?)
    {
        let id = json.text(&["beacon_id", "metadata/beaconID"])?.filter(|&id| id != "default").unwrap_or_default();
        let fields = [&period.to_be_bytes()[..], &genesis_time.to_be_bytes(), &key, &seed, id.as_bytes()];
        if Sha256::digest(fields.concat())[..] != hash {
            return Err(Status::Corrupt.because("the chain's hash is not that of its other fields; fetch it again"));
        }
    }
    Ok(chain)
}

/// The name of a file, and what `parse` makes of its JSON.
fn read<T>(path: &Path, what: &'static str, parse: impl FnOnce(&Json) -> Result<T>) -> Result<(String, T)> {
    let mut input = source::open(path)?;
    let too_long = || malformed(what, format!("it has over {MAX_LEN} bytes"));
    let bytes = input.within(MAX_LEN)?.ok_or_else(too_long).about(&input)?;
    let value = serde_json::from_reader(text(&bytes, Box::new(&bytes[..])).map_err(unreadable).about(&input)?);
    let parsed = value
        .map_err(|error| malformed(what, format!("it is not JSON ({error})")))
        .and_then(|value| parse(&Json { value, what }));
    Ok((input.to_string(), parsed.about(&input)?))
}

fn malformed(what: &str, cause: impl fmt::Display) -> Failure {
    Status::Usage.because(format!("{cause}; give the JSON of {what}"))
}

/// A file's content, and what it should be.
struct Json {
    value: Value,
    what: &'static str,
}

impl Json {
    fn number<T: TryFrom<u64>>(&self, key: &str) -> Result<T> {
        let number = self.value[key].as_u64().and_then(|number| number.try_into().ok());
        let cause = || format!("it has no \"{key}\" that is a whole number below 2^{}", 8 * size_of::<T>());
        number.ok_or_else(|| malformed(self.what, cause()))
    }

    /// The value of the first key that has one. An empty string is none, as it is to drand.
    fn entry<'k>(&self, keys: &[&'k str]) -> Result<Option<(&'k str, &str)>> {
        let mut entries = keys.iter().filter_map(|&key| Some((key, self.value.pointer(&format!("/{key}"))?)));
        match entries.find(|(_, value)| !value.is_null() && *value != "") {
            Some((key, Value::String(text))) => Ok(Some((key, text))),
            Some((key, _)) => Err(malformed(self.what, format!("\"{key}\" is not a string"))),
            None => Ok(None),
        }
    }

    fn text(&self, keys: &[&str]) -> Result<Option<&str>> {
        Ok(self.entry(keys)?.map(|(_, text)| text))
    }

    fn bytes(&self, keys: &[&str]) -> Result<Option<Vec<u8>>> {
        let decode = |(key, text)| {
            let not_hex = |cause| Status::Corrupt.because(format!("\"{key}\" is not hex: {cause}; fetch it again"));
            const_hex::decode(text).map_err(not_hex)
        };
        self.entry(keys)?.map(decode).transpose()
    }

    fn required_bytes(&self, key: &str) -> Result<Vec<u8>> {
        self.bytes(&[key])?.ok_or_else(|| malformed(self.what, format!("it has no \"{key}\"")))
    }
}
