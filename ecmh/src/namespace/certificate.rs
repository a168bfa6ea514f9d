//! The certificate file: what names a namespace, around the evidence for its curve.
//!
//! ```text
//! magic ‖ version ‖ length, family ‖ beacon ‖ length, domain ‖ evidence ‖ SHA-256 of all that
//! ```

use alloc::vec::Vec;
use core::str;

use sha2::{Digest, Sha256};

use super::{Beacon, Family, Namespace};
use crate::{Error, select::refusal};

const MAGIC: &[u8; 8] = &Namespace::CERTIFICATE_MAGIC;
const VERSION: u8 = 1;

/// The claims of a certificate, none of them checked.
pub struct Certificate<'a> {
    pub family: Family,
    pub beacon: Beacon,
    pub domain: &'a str,
    pub evidence: &'a [u8],
}

impl<'a> Certificate<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let [name, domain] = [self.family.name(), self.domain].map(|text| {
            let len = u8::try_from(text.len()).expect("names and domains are short");
            [&[len], text.as_bytes()].concat()
        });
        let mut bytes = [MAGIC, &[VERSION][..], &name, self.beacon.as_bytes(), &domain, self.evidence].concat();
        bytes.extend(Sha256::digest(&bytes));
        bytes
    }

    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let cut_short = || refusal("it is cut short");
        if !bytes.starts_with(MAGIC) {
            return Err(refusal("it does not start as a certificate does"));
        }
        // Every version ends in this hash, so damage to the version is not taken for a later format.
        let (hashed, hash) = bytes.split_last_chunk::<32>().ok_or_else(cut_short)?;
        if Sha256::digest(hashed)[..] != hash[..] {
            return Err(refusal("it is damaged or cut short, as its final SHA-256 does not match"));
        }
        let (&version, mut rest) = hashed.get(MAGIC.len()..).and_then(<[u8]>::split_first).ok_or_else(cut_short)?;
        if version != VERSION {
            return Err(Error::version("the certificate", version, VERSION));
        }

        let malformed = || refusal("its header is malformed");
        let family = read_text(&mut rest).ok_or_else(malformed)?.parse()?;
        let (beacon, mut rest) = rest.split_first_chunk().ok_or_else(malformed)?;
        let domain = read_text(&mut rest).ok_or_else(malformed)?;
        Ok(Self { family, beacon: Beacon::new(*beacon), domain, evidence: rest })
    }
}

fn read_text<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    let len = usize::from(*bytes.split_off_first()?);
    str::from_utf8(bytes.split_off(..len)?).ok()
}
