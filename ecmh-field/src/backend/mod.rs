//! Instruction sets, and the choice of one at run time.
//!
//! Arithmetic is written once over a [`Vector`] of 128-bit lanes, and each back end is one implementation of that
//! trait. A [`Kernel`] is a whole batch of work: [`Backend::run`] compiles it inside a function that enables the back
//! end's CPU features. Everything that a kernel calls on vectors must therefore be `#[inline(always)]`, closures
//! included; what is not stays correct, but pays a call for every instruction.
//!
//! SHA-256 and the schedule of cells need other CPU features than field arithmetic does, so a [`Backend`] holds a
//! separate choice for each of the three.
//!
//! A soft-float target forbids vector registers, and so gets the portable back end alone. Without `std` the CPU is
//! examined by `cpufeatures`, which on AArch64 knows only Linux, Android and Apple's systems.

/// Whether this CPU has all these features. Without `std`, fewer systems can say, and the others count as lacking them.
#[allow(unused_macros, reason = "most architectures have only the portable back end")]
macro_rules! has_features {
    ($($feature:tt),*) => {
        cfg_select! {
            all(feature = "std", target_arch = "x86_64") => { $(std::arch::is_x86_feature_detected!($feature))&&* }
            all(feature = "std", target_arch = "aarch64") => { $(std::arch::is_aarch64_feature_detected!($feature))&&* }
            _ => {{
                cpufeatures::new!(features, $($feature),*);
                features::get()
            }}
        }
    };
}

/// An implementation of [`Vector`] as a table of one-line methods, each `#[inline(always)]`.
macro_rules! inline_always {
    (impl $(<$generic:ident>)? Vector for $vector:ty {
        $(const $constant:ident: $type:ty = $value:expr;)*
        $(fn $name:ident $(<$t:ident>)? ($($parameters:tt)*) $(-> $output:ty)? $body:block)*
    }) => {
        impl $(<$generic: Vector>)? Vector for $vector {
            $(const $constant: $type = $value;)*
            $(#[inline(always)] fn $name $(<$t>)? ($($parameters)*) $(-> $output)? $body)*
        }
    };
}

/// The same, where each method is made of intrinsics.
#[allow(unused_macros, reason = "most architectures have only the portable back end")]
macro_rules! intrinsics {
    (impl Vector for $vector:ty {
        $(const $constant:ident: $type:ty = $value:expr;)*
        $(fn $name:ident $(<$t:ident>)? ($($parameters:tt)*) $(-> $output:ty)? $body:block)*
    }) => {
        inline_always! {
            impl Vector for $vector {
                $(const $constant: $type = $value;)*
                $(fn $name $(<$t>)? ($($parameters)*) $(-> $output)? {
                    // SAFETY: the type is private to its module, which hands it out only from a function that has
                    // its CPU features. The methods touch no memory through pointers, and they transmute only
                    // between integers and vectors of one size.
                    #[allow(unsafe_code, unused_unsafe, clippy::missing_transmute_annotations)]
                    unsafe { $body }
                })*
            }
        }
    };
}

mod isa;
mod linear;
mod portable;
mod prefetch;
mod text;
mod twice;
mod vector;

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx2;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx512;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod pclmul;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod pmull;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sliced;

use isa::Choice;
pub use isa::{HashIsa, Isa, ScheduleIsa};
pub use linear::LinearMap;
pub use portable::Portable;
pub use prefetch::{Strided, prefetch};
pub use text::Unavailable;
pub use twice::Paired;
pub use vector::{Mask, Vector};

/// A batch of work, written for any vector type.
pub trait Kernel {
    /// What the work returns.
    type Output;

    /// Does the work. Implementations are `#[inline(always)]`.
    fn run<V: Vector>(self) -> Self::Output;
}

/// Instruction sets that this CPU has: one for the field kernels, one for the hash and one for the schedule. All back
/// ends give the same bytes.
///
/// It displays as the name of the first, such as `pclmul`. The alternate form `{:#}` is the whole choice, such as
/// `pclmul,hash=avx2,schedule=plain`. Both forms parse, and so does any part of the second. A part that is left out is
/// the fastest, except that `portable` rules out all vectors, and `avx2` rules out AVX-512.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend {
    isa: Isa,
    hash: HashIsa,
    schedule: ScheduleIsa,
}

impl Backend {
    /// The back end that every CPU has.
    pub const PORTABLE: Self = Self { isa: Isa::Portable, hash: HashIsa::Plain, schedule: ScheduleIsa::Plain };

    /// Field kernels that were not detected, for code that is compiled for another CPU.
    ///
    /// # Safety
    ///
    /// No kernel may run on it unless this CPU has the instruction set.
    #[doc(hidden)]
    #[allow(unsafe_code)]
    pub const unsafe fn assume(isa: Isa) -> Self {
        Self { isa, ..Self::PORTABLE }
    }

    /// The fastest choice for each part.
    fn fastest() -> Self {
        Self { isa: Isa::fastest(), hash: HashIsa::fastest(), schedule: ScheduleIsa::fastest() }
    }

    /// What the name of a detected instruction set stands for.
    fn named(isa: Isa) -> Self {
        match isa {
            Isa::Portable => Self::PORTABLE,
            Isa::Avx2 => {
                let hash = HashIsa::detected().find(|&hash| hash != HashIsa::Avx512).unwrap_or(HashIsa::Plain);
                let schedule = ScheduleIsa::detected().find(|&schedule| schedule != ScheduleIsa::Avx512);
                Self { isa, hash, schedule: schedule.unwrap_or(ScheduleIsa::Plain) }
            }
            _ => Self { isa, ..Self::fastest() },
        }
    }

    /// One back end for each kind of field kernels that this CPU runs, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Isa::detected().map(Self::named)
    }

    /// This back end with each hash that this CPU runs.
    pub fn with_each_hash(self) -> impl Iterator<Item = Self> {
        HashIsa::detected().map(move |hash| Self { hash, ..self })
    }

    /// This back end with each schedule that this CPU runs.
    pub fn with_each_schedule(self) -> impl Iterator<Item = Self> {
        ScheduleIsa::detected().map(move |schedule| Self { schedule, ..self })
    }

    /// Every combination of field kernels, hash and schedule that this CPU runs.
    pub fn combinations() -> impl Iterator<Item = Self> {
        Self::available().flat_map(Self::with_each_hash).flat_map(Self::with_each_schedule)
    }

    /// The back end in use: the fastest, or the one that the environment variable `ECMH_BACKEND` names.
    ///
    /// # Errors
    ///
    /// If the variable names a choice that is unknown or that this CPU lacks.
    pub fn selected() -> Result<Self, Unavailable> {
        #[cfg(feature = "std")]
        if let Some(name) = std::env::var_os("ECMH_BACKEND").filter(|name| !name.is_empty()) {
            let chosen = name.to_string_lossy().parse::<Self>();
            return chosen.map_err(|error| Unavailable(alloc::format!("ECMH_BACKEND: {error}")));
        }
        Ok(Self::fastest())
    }

    /// [`selected`](Self::selected), cached, for operators that cannot fail: they take a refusal as `portable`.
    ///
    /// Only the first byte of the cache is tested, so a caller that wants field kernels pays nothing for the others.
    #[doc(hidden)]
    #[inline]
    pub fn cached() -> Self {
        use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
        static CACHE: AtomicU32 = AtomicU32::new(u32::MAX);

        #[cold]
        fn fill() -> Backend {
            let backend = Backend::selected().unwrap_or(Backend::PORTABLE);
            let codes = [backend.isa as u8, backend.hash as u8, backend.schedule as u8, 0];
            CACHE.store(u32::from_le_bytes(codes), Relaxed);
            backend
        }
        let [isa, hash, schedule, _] = CACHE.load(Relaxed).to_le_bytes();
        match Isa::from_code(isa) {
            Some(isa) => Self { isa, hash: HashIsa::from_code(hash), schedule: ScheduleIsa::from_code(schedule) },
            None => fill(),
        }
    }

    /// The instruction set of the field kernels, which this CPU is known to have.
    #[doc(hidden)]
    #[inline]
    pub fn isa(self) -> Isa {
        self.isa
    }

    /// The instruction set of the hash, which this CPU is known to have.
    #[doc(hidden)]
    #[inline]
    pub fn hash_isa(self) -> HashIsa {
        self.hash
    }

    /// The instruction set of the schedule, which this CPU is known to have.
    #[doc(hidden)]
    #[inline]
    pub fn schedule_isa(self) -> ScheduleIsa {
        self.schedule
    }

    /// Runs a kernel on this back end's widest vectors.
    #[doc(hidden)]
    #[allow(unsafe_code)]
    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.isa {
            // SAFETY: a `Backend` holds only an instruction set that was detected.
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Isa::Avx512 => unsafe { avx512::run(kernel) },
            // SAFETY: as above.
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Isa::Avx2 => unsafe { avx2::run(kernel) },
            _ => self.run_one_lane(kernel),
        }
    }

    /// Runs a kernel on single lanes, for work that is one long chain.
    #[doc(hidden)]
    #[allow(unsafe_code)]
    #[inline]
    pub fn run_one_lane<K: Kernel>(self, kernel: K) -> K::Output {
        match self.isa {
            // SAFETY: the instruction set was detected, and the detection of the wider two includes `pclmul`'s.
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Isa::Pclmul | Isa::Avx2 | Isa::Avx512 => unsafe { pclmul::run(kernel) },
            // SAFETY: the instruction set was detected.
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Isa::Pmull => unsafe { pmull::run(kernel) },
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            _ => simd128::run(kernel),
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            _ => portable::run(kernel),
        }
    }
}
