//! Instruction sets, and the choice of one at run time.
//!
//! Arithmetic is written once over a [`Vector`] of 128-bit lanes, and each back end is one implementation of that
//! trait. A [`Kernel`] is a whole batch of work: [`Backend::run`] compiles it inside a function that enables the back
//! end's CPU features. Everything that a kernel calls on vectors must therefore be `#[inline(always)]`, closures
//! included; what is not stays correct, but pays a call for every instruction.
//!
//! A soft-float target forbids vector registers, and so gets the portable back end alone.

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

mod linear;
mod portable;
mod prefetch;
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
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sliced;

use alloc::{format, string::String, vec::Vec};
use core::{fmt, str::FromStr};

pub use linear::LinearMap;
pub use portable::Portable;
pub use prefetch::{Strided, prefetch};
pub use twice::Paired;
pub use vector::{Mask, Vector};

/// The instruction sets that the generator plans for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Isa {
    /// Integer instructions only.
    Portable,
    /// x86-64 with PCLMULQDQ and SSE4.1: one lane.
    Pclmul,
    /// x86-64 with AVX2 and VPCLMULQDQ: two lanes.
    Avx2,
    /// x86-64 with AVX-512 (F, BW, DQ, VL, VBMI), VPCLMULQDQ and GFNI: four lanes.
    Avx512,
    /// AArch64 with PMULL: one lane.
    Pmull,
}

impl Isa {
    /// Of those that one CPU can have, the fastest comes first.
    const ALL: [Self; 5] = [Self::Avx512, Self::Avx2, Self::Pclmul, Self::Pmull, Self::Portable];

    fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Pclmul => "pclmul",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Pmull => "pmull",
        }
    }

    fn is_detected(self) -> bool {
        match self {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Pclmul => pclmul::is_detected(),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx2 => avx2::is_detected(),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx512 => avx512::is_detected(),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Self::Pmull => pmull::is_detected(),
            other => other == Self::Portable,
        }
    }
}

/// A batch of work, written for any vector type.
pub trait Kernel {
    /// What the work returns.
    type Output;

    /// Does the work. Implementations are `#[inline(always)]`.
    fn run<V: Vector>(self) -> Self::Output;
}

/// An instruction set that this CPU has. All back ends give the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend(Isa);

impl Backend {
    /// The back end that every CPU has.
    pub const PORTABLE: Self = Self(Isa::Portable);

    /// A back end that was not detected, for code that is compiled for another CPU.
    ///
    /// # Safety
    ///
    /// No kernel may run on it unless this CPU has the instruction set.
    #[doc(hidden)]
    #[allow(unsafe_code)]
    pub const unsafe fn assume(isa: Isa) -> Self {
        Self(isa)
    }

    /// The back ends of this CPU, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Isa::ALL.into_iter().filter(|isa| isa.is_detected()).map(Self)
    }

    /// The back end in use: the fastest, or the one that the environment variable `ECMH_BACKEND` names.
    ///
    /// # Errors
    ///
    /// If the variable names a back end that is unknown or that this CPU lacks.
    pub fn selected() -> Result<Self, Unavailable> {
        #[cfg(feature = "std")]
        if let Some(name) = std::env::var_os("ECMH_BACKEND").filter(|name| !name.is_empty()) {
            let chosen = name.to_string_lossy().parse::<Self>();
            return chosen.map_err(|error| Unavailable(format!("ECMH_BACKEND: {error}")));
        }
        Ok(Self::available().next().unwrap_or(Self::PORTABLE))
    }

    /// [`selected`](Self::selected), cached, for operators that cannot fail: they take a refusal as `portable`.
    #[doc(hidden)]
    #[inline]
    pub fn cached() -> Self {
        use core::sync::atomic::{AtomicU8, Ordering::Relaxed};
        static CACHE: AtomicU8 = AtomicU8::new(u8::MAX);

        #[cold]
        fn fill() -> Backend {
            let backend = Backend::selected().unwrap_or(Backend::PORTABLE);
            CACHE.store(backend.0 as u8, Relaxed);
            backend
        }
        let cached = CACHE.load(Relaxed);
        Isa::ALL.into_iter().find(|&isa| isa as u8 == cached).map_or_else(fill, Self)
    }

    /// The instruction set, which this CPU is known to have.
    #[doc(hidden)]
    #[inline]
    pub fn isa(self) -> Isa {
        self.0
    }

    /// Runs a kernel on this back end's widest vectors.
    #[doc(hidden)]
    #[allow(unsafe_code)]
    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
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
        match self.0 {
            // SAFETY: the instruction set was detected, and the detection of the wider two includes `pclmul`'s.
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Isa::Pclmul | Isa::Avx2 | Isa::Avx512 => unsafe { pclmul::run(kernel) },
            // SAFETY: the instruction set was detected.
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Isa::Pmull => unsafe { pmull::run(kernel) },
            _ => portable::run(kernel),
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
    }
}

impl FromStr for Backend {
    type Err = Unavailable;

    fn from_str(name: &str) -> Result<Self, Unavailable> {
        Self::available().find(|backend| backend.0.name() == name).ok_or_else(|| {
            let known = Isa::ALL.iter().any(|isa| isa.name() == name);
            let cause = if known { "needs instructions that this CPU lacks" } else { "is not a back end" };
            let choices: Vec<_> = Self::available().map(|backend| backend.0.name()).collect();
            Unavailable(format!("{name:?} {cause}; choose from {}", choices.join(", ")))
        })
    }
}

/// The refusal of a back end that is unknown, or that this CPU lacks. Its message lists the choices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unavailable(String);

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for Unavailable {}
