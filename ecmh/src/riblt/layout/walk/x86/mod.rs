//! The default generator's walks on x86's wider vector units. A kernel module.

#![allow(unsafe_code)]

mod avx2;
mod avx512;

use alloc::vec::Vec;

use crate::{
    backend::{Backend, ScheduleIsa},
    group::{ItemHash, Pair},
    riblt::layout::walk::Buckets,
};

/// Appends the pairs, if the back end can.
pub(super) fn walk(backend: Backend, seeds: &[ItemHash], buckets: &Buckets, pairs: &mut Vec<Pair>) -> bool {
    let walk: unsafe fn(&[ItemHash], &Buckets, &mut Vec<Pair>) = match (backend.schedule_isa(), buckets.dense) {
        (ScheduleIsa::Avx512, 0) => avx512::walk::<false>,
        (ScheduleIsa::Avx512, _) => avx512::walk::<true>,
        (ScheduleIsa::Avx2, 0) => avx2::walk::<false>,
        (ScheduleIsa::Avx2, _) => avx2::walk::<true>,
        _ => return false,
    };
    // SAFETY: a `Backend` holds only what was detected: AVX2 and POPCNT for either walk, and AVX-512 F, BW and DQ too
    // for the wider.
    unsafe { walk(seeds, buckets, pairs) };
    true
}
