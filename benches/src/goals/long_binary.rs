//! Goals on binary fields of several lanes, against OpenSSL.

use super::{Goal, with_feature};

pub fn goals() -> Vec<Goal> {
    let against = "OpenSSL's `BN_GF2m_mod_mul_arr`";
    vec![
        Goal::ratio("gf2_233-mul", ["GF(2^233) `*`", against], Some(0.5), |_| {
            with_feature!("openssl", openssl::products::<openssl::Gf2_233>()?)
        }),
        Goal::ratio("gf2_571-mul", ["GF(2^571) `*`", against], Some(0.5), |_| {
            with_feature!("openssl", openssl::products::<openssl::Gf2_571>()?)
        }),
    ]
}

#[cfg(feature = "openssl")]
#[allow(unsafe_code, reason = "no crate wraps OpenSSL's binary fields")]
mod openssl {
    use std::{ffi::c_int, ptr::null_mut};

    use anyhow::{Result, ensure};
    use ecmh::lab::field::Field;
    use openssl_sys::{BIGNUM, BN_CTX, BN_CTX_new, BN_bin2bn, BN_cmp};

    use crate::{
        suites::fields::{element, operator},
        timing::Work,
    };

    ecmh::field!(pub Gf2_233, "specs/gf2_233.toml");
    ecmh::field!(pub Gf2_571, "specs/gf2_571.toml");

    unsafe extern "C" {
        fn BN_GF2m_mod_mul_arr(
            product: *mut BIGNUM,
            x: *const BIGNUM,
            y: *const BIGNUM,
            exponents: *const c_int,
            context: *mut BN_CTX,
        ) -> c_int;
    }

    /// One of OpenSSL's numbers. It is never freed, so that it can be `Copy`.
    #[derive(Clone, Copy)]
    struct Number(*mut BIGNUM);

    impl Number {
        fn new(x: impl Field) -> Self {
            let bytes = Vec::from_iter(x.to_le_bytes().as_ref().iter().rev().copied());
            // SAFETY: it reads these bytes, and allocates its result.
            let number = unsafe { BN_bin2bn(bytes.as_ptr(), bytes.len() as c_int, null_mut()) };
            assert!(!number.is_null(), "OpenSSL is out of memory");
            Self(number)
        }
    }

    /// Our operator, and OpenSSL's product in place, with its modulus parsed and its context allocated beforehand.
    pub fn products<F: Field>() -> Result<[Work; 2]> {
        let element = element::<F>;
        let lower = F::MODULI[0].terms.iter().rev().map(|term| term.0 as c_int);
        let exponents = Vec::from_iter([F::MODULI[0].degree as c_int].into_iter().chain(lower).chain([-1]));
        // SAFETY: it has no precondition.
        let context = unsafe { BN_CTX_new() };
        ensure!(!context.is_null(), "OpenSSL is out of memory");
        let multiply = move |x: Number, y: Number| {
            // SAFETY: the numbers and the context are live, the exponents end in −1, and the product may be a factor.
            unsafe { BN_GF2m_mod_mul_arr(x.0, x.0, y.0, exponents.as_ptr(), context) };
            x
        };

        let [x, y] = [[0xa7; 32], [0x5d; 32]].map(element);
        // SAFETY: both numbers are live.
        let order = unsafe { BN_cmp(multiply(Number::new(x), Number::new(y)).0, Number::new(x * y).0) };
        ensure!(order == 0, "OpenSSL gives another product");
        Ok([operator(element, |x, y| x * y), operator(|item| Number::new(element(item)), multiply)])
    }
}
