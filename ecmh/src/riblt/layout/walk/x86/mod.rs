//! The default generator's walks on x86's wider vector units. A kernel module.

#![allow(unsafe_code)]

mod avx2;
mod avx512;

use alloc::vec::Vec;

use crate::{
    backend::{Backend, Isa},
    group::{ItemHash, Pair},
    riblt::layout::walk::Buckets,
};

/// Appends the pairs, if the back end can.
pub(super) fn walk(backend: Backend, seeds: &[ItemHash], buckets: &Buckets, pairs: &mut Vec<Pair>) -> bool {
    let walk: unsafe fn(&[ItemHash], &Buckets, &mut Vec<Pair>) = match (backend.isa(), buckets.dense) {
        (Isa::Avx512, 0) => avx512::walk::<false>,
        (Isa::Avx512, _) => avx512::walk::<true>,
        (Isa::Avx2, 0) => avx2::walk::<false>,
        (Isa::Avx2, _) => avx2::walk::<true>,
        _ => return false,
    };
    // SAFETY: a `Backend` holds only an instruction set that was detected, and each includes its walk's features.
    unsafe { walk(seeds, buckets, pairs) };
    true
}
