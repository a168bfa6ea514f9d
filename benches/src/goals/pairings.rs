//! Goals on long primes and on pairings, and the comparisons by which their reductions were chosen.

use ecmh::lab::field::Field;
use ecmh_pairing::bls12_381::Fp;

use super::{Goal, with_feature};
use crate::{
    suites::fields::{element, operator},
    timing::Work,
};

ecmh::field!(Bls12_381Barrett, "specs/bls12_381_barrett.toml");
ecmh::field!(Fp256Barrett, "specs/fp256_barrett.toml");
ecmh::field!(Fp256Montgomery, "specs/fp256_montgomery.toml");

pub fn goals() -> Vec<Goal> {
    let (secp256k1, bls12_381) = ("`mul` in secp256k1's field", "`mul` in BLS12-381's field");
    let crandall = || with_feature!("all-families", mul::<ecmh::lab::field::shipped::Fp256>());
    vec![
        Goal::ratio("fp256-mul", [secp256k1, "fiat-crypto, by Dettman's method"], Some(1.0), move |_| {
            Ok([crandall()?, with_feature!("peers", peers::fiat_dettman())?])
        }),
        Goal::ratio("fp256-mul-montgomery", [secp256k1, "the same by Montgomery reduction"], None, move |_| {
            Ok([crandall()?, mul::<Fp256Montgomery>()])
        })
        .without_peer(),
        Goal::ratio("fp256-mul-barrett", [secp256k1, "the same by Barrett reduction"], None, move |_| {
            Ok([crandall()?, mul::<Fp256Barrett>()])
        })
        .without_peer(),
        Goal::ratio("bls12_381-mul", [bls12_381, "arkworks"], Some(1.0), |_| {
            Ok([mul::<Fp>(), with_feature!("peers", peers::arkworks_mul())?])
        }),
        Goal::ratio("bls12_381-mul-barrett", [bls12_381, "the same by Barrett reduction"], Some(1.0), |_| {
            Ok([mul::<Fp>(), mul::<Bls12_381Barrett>()])
        })
        .without_peer(),
        Goal::ratio("bls12_381-pairing", ["A pairing on BLS12-381", "arkworks"], Some(1.0), |_| {
            with_feature!("peers", peers::pairings::<ark_bls12_381::Bls12_381, ecmh_pairing::bls12_381::Fp12>()?)
        }),
        Goal::ratio("bw6_761-pairing", ["A pairing on BW6-761", "arkworks"], Some(1.0), |_| {
            with_feature!("peers", peers::pairings::<ark_bw6_761::BW6_761, ecmh_pairing::bw6::bw6_761::Fp6>()?)
        }),
    ]
}

fn mul<F: Field>() -> Work {
    operator(element::<F>, |x, y| x * y)
}

#[cfg(feature = "peers")]
mod peers {
    use std::hint::black_box;

    use anyhow::{Context, Result};
    use ark_ec::{AffineRepr, pairing::Pairing};
    use ark_ff::{BigInteger, Field as _, PrimeField};
    use ecmh::lab::field::Field;
    use ecmh_pairing::pairing::Miller;
    use fiat_crypto::secp256k1_dettman_64::fiat_secp256k1_dettman_mul;

    use crate::{
        suites::fields::{operator, word},
        timing::Work,
    };

    /// The faster of fiat-crypto's two forms of this field. Unlike ours, its results are not fully reduced.
    pub fn fiat_dettman() -> Work {
        operator(
            |item| [0, 1, 2, 3, 0].map(|limb| word(&item, limb) >> 16),
            |x, y| {
                let mut product = [0; 5];
                fiat_secp256k1_dettman_mul(&mut product, &x, &y);
                product
            },
        )
    }

    pub fn arkworks_mul() -> Work {
        operator(|item| ark_bls12_381::Fq::from_le_bytes_mod_order([item; 2].as_flattened()), |x, y| x * y)
    }

    /// Our pairing of the two generators, and theirs.
    pub fn pairings<E: Pairing, F: Miller>() -> Result<[Work; 2]> {
        fn coordinates<A: AffineRepr, F: Field>(point: A) -> Result<[F; 2]> {
            let [x, y] = <[_; 2]>::from(point.xy().context("a generator is the identity")?).map(|coordinate| {
                let bytes = coordinate.to_base_prime_field_elements().flat_map(|c| c.into_bigint().to_bytes_le());
                F::from_le_bytes(&Vec::from_iter(bytes)).context("the two fields differ")
            });
            Ok([x?, y?])
        }
        let (p, q) = (E::G1Affine::generator(), E::G2Affine::generator());
        let pairs = [(coordinates(p)?, coordinates(q)?)];
        Ok([
            Work::new(1, move || Ok(F::pairing_product(black_box(&pairs)))),
            Work::new(1, move || Ok(E::pairing(black_box(p), black_box(q)))),
        ])
    }
}
