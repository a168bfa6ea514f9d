//! Goals on the fixed curves: their tables, and the check of a drand round.

use std::hint::black_box;

use ecmh::lab::group::{Point, short::FixedCurve};
use ecmh_pairing::{
    bls12_381::{G1, G2},
    drand::Chain,
};

use super::{Goal, with_feature};
use crate::{inputs, suites::fields::word, timing::Work};

/// The signature of quicknet's round 1000.
const SIGNATURE: &str =
    "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39";

pub fn goals() -> Vec<Goal> {
    let table = |name: &str, works: fn() -> anyhow::Result<[Work; 2]>| {
        let what = format!("A 256-bit multiple in {name}, from an effectively affine table");
        let name = format!("affine-table-{}", name.to_lowercase());
        Goal::ratio(&name, [&what, "the same from a Jacobian table"], Some(0.95), move |_| works()).without_peer()
    };
    vec![
        table("secp256k1", || with_feature!("all-families", multiples::<ecmh::lab::group::secp256k1::Secp256k1>())),
        table("G1", || Ok(multiples::<G1>())),
        table("G2", || Ok(multiples::<G2>())),
        Goal::ratio("drand-check", ["A round of quicknet, from its bytes", "blst, on one thread"], Some(2.0), |_| {
            let (chain, signature) = (Chain::quicknet(), const_hex::decode(SIGNATURE)?);
            let ours = Work::new(1, move || Ok(chain.verify(black_box(1000), &signature, None)?));
            Ok([ours, with_feature!("peers", blst_check()?)?])
        }),
    ]
}

/// Both ways include building the table. Each product is the next point, so that no Z is 1.
fn multiples<C: FixedCurve>() -> [Work; 2] {
    [Point::<C>::times, Point::times_by_jacobian_table].map(|times| {
        let scalars = Vec::from_iter(inputs::items(16, 0).iter().map(|item| [0, 1, 2, 3].map(|limb| word(item, limb))));
        let start = Point::from(C::GENERATOR).double();
        Work::new(scalars.len(), move || Ok(scalars.iter().fold(black_box(start), |point, k| times(&point, k))))
    })
}

/// As in ours, the key is validated once, and the signature is decompressed and tested each time.
#[cfg(feature = "peers")]
fn blst_check() -> anyhow::Result<Work> {
    use blst::{
        BLST_ERROR,
        min_sig::{PublicKey, Signature},
    };
    use sha2::{Digest, Sha256};

    const KEY: &str = "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451\
                       0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a";
    const TAG: &[u8] = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_";

    let refusal = |error| anyhow::anyhow!("blst gave {error:?}");
    let (key, signature) =
        (PublicKey::key_validate(&const_hex::decode(KEY)?).map_err(refusal)?, const_hex::decode(SIGNATURE)?);
    Ok(Work::new(1, move || {
        let message = Sha256::digest(black_box(1000u64).to_be_bytes());
        match Signature::uncompress(&signature).map_err(refusal)?.verify(true, &message, TAG, &[], &key, false) {
            BLST_ERROR::BLST_SUCCESS => Ok(Sha256::digest(&signature)),
            error => Err(refusal(error)),
        }
    }))
}
