//! The instruction sets that each part of the work can use, and the CPU features that each needs.

/// The instruction sets of one part of the work.
pub(super) trait Choice: Copy + 'static {
    /// What an error calls one of them.
    const NOUN: &str;
    /// Of those that one CPU can have, the fastest comes first. Every CPU has the last.
    const ALL: &[Self];

    fn name(self) -> &'static str;

    fn is_detected(self) -> bool;

    fn detected() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|choice| choice.is_detected())
    }

    fn fastest() -> Self {
        Self::detected().next().expect("every CPU has the last choice")
    }
}

/// The instruction sets that the generator plans field kernels for.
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
    /// The inverse of `as u8`.
    #[inline]
    pub(super) fn from_code(code: u8) -> Option<Self> {
        match code {
            0 => Some(Self::Portable),
            1 => Some(Self::Pclmul),
            2 => Some(Self::Avx2),
            3 => Some(Self::Avx512),
            4 => Some(Self::Pmull),
            _ => None,
        }
    }
}

impl Choice for Isa {
    const NOUN: &str = "back end";
    const ALL: &[Self] = &[Self::Avx512, Self::Avx2, Self::Pclmul, Self::Pmull, Self::Portable];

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
            Self::Pclmul => super::pclmul::is_detected(),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx2 => super::avx2::is_detected(),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx512 => super::avx512::is_detected(),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Self::Pmull => super::pmull::is_detected(),
            other => other == Self::Portable,
        }
    }
}

/// The instruction sets for SHA-256 of many messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum HashIsa {
    /// One message at a time, by the crate `sha2`, which finds the CPU's SHA instructions by itself.
    Plain,
    /// x86-64 with AVX2: eight lanes.
    Avx2,
    /// x86-64 with the SHA extensions and SSE4.1: interleaved messages.
    ShaNi,
    /// x86-64 with AVX-512 (F, BW) and BMI2: sixteen lanes.
    Avx512,
}

impl HashIsa {
    /// The inverse of `as u8`.
    #[inline]
    pub(super) fn from_code(code: u8) -> Self {
        match code {
            1 => Self::Avx2,
            2 => Self::ShaNi,
            3 => Self::Avx512,
            _ => Self::Plain,
        }
    }
}

impl Choice for HashIsa {
    const NOUN: &str = "hash";
    const ALL: &[Self] = &[Self::Avx512, Self::ShaNi, Self::Avx2, Self::Plain];

    fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Avx2 => "avx2",
            Self::ShaNi => "sha-ni",
            Self::Avx512 => "avx512",
        }
    }

    fn is_detected(self) -> bool {
        match self {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx2 => has_avx2(),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::ShaNi => has_features!("sha", "ssse3", "sse4.1"),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx512 => has_features!("avx512bw", "bmi2") && has_avx512f(),
            other => other == Self::Plain,
        }
    }
}

/// The instruction sets for the schedule, which finds the cells of many items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum ScheduleIsa {
    /// Scalar code.
    Plain,
    /// x86-64 with AVX2 and POPCNT: eight items at a time.
    Avx2,
    /// x86-64 with AVX-512 (F, BW, DQ) and POPCNT: sixteen items at a time.
    Avx512,
}

impl ScheduleIsa {
    /// The inverse of `as u8`.
    #[inline]
    pub(super) fn from_code(code: u8) -> Self {
        match code {
            1 => Self::Avx2,
            2 => Self::Avx512,
            _ => Self::Plain,
        }
    }
}

impl Choice for ScheduleIsa {
    const NOUN: &str = "schedule";
    const ALL: &[Self] = &[Self::Avx512, Self::Avx2, Self::Plain];

    fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    fn is_detected(self) -> bool {
        match self {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx2 => has_features!("popcnt") && has_avx2(),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx512 => has_features!("avx512bw", "avx512dq", "popcnt") && has_avx512f(),
            other => other == Self::Plain,
        }
    }
}

/// AVX2, and the features that the compiler takes it to imply.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(super) fn has_avx2() -> bool {
    has_features!("ssse3", "sse4.1", "sse4.2", "avx", "avx2")
}

/// AVX-512 F, and the features that the compiler takes it to imply.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(super) fn has_avx512f() -> bool {
    has_features!("avx512f", "fma", "f16c") && has_avx2()
}
