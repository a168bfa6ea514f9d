//! The families of `specs/families/`, and their representations. Those that no namespace uses need the feature `lab`.

use crate::field::shipped::*;

#[cfg(feature = "all-families")]
ecmh_macros::families!(
    crate,
    #[cfg(feature = "lab")]
    "*",
    "specs/families"
);
#[cfg(not(feature = "all-families"))]
ecmh_macros::families!(
    crate,
    #[cfg(feature = "lab")]
    "binary127",
    "specs/families"
);
