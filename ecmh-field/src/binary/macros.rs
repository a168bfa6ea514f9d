//! The trait implementations of a generated binary field, which must be written out in the crate that owns the type.

/// `Sub` and `Neg`, for a type that has `Add`.
#[doc(hidden)]
#[macro_export]
macro_rules! __characteristic_two {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> ::core::ops::Sub for $type {
            type Output = Self;
            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                ::core::ops::Add::add(self, other)
            }
        }

        impl<$($generics)*> ::core::ops::Neg for $type {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                self
            }
        }
    };
}

/// The operators and `Field`, from the functions of the module `scalar` or `pair`.
#[doc(hidden)]
#[macro_export]
macro_rules! __binary_field {
    (@items scalar) => {
        const ZERO: Self = Self(0);
        const ONE: Self = Self(1);
        type Packed<V: $crate::backend::Vector> = $crate::binary::Lanes<Self, V>;

        #[inline]
        fn square(self) -> Self {
            $crate::binary::scalar::square(self)
        }
        #[inline]
        fn invert_each(backend: $crate::backend::Backend, elements: &mut [Self]) {
            $crate::binary::scalar::invert_each(backend, elements)
        }
    };
    (@items pair) => {
        const ZERO: Self = Self([0, 0]);
        const ONE: Self = Self([1, 0]);
        type Packed<V: $crate::backend::Vector> = $crate::binary::pair::Pairs<Self, V>;

        #[inline]
        fn square(self) -> Self {
            self * self
        }
    };
    ($module:ident $name:ident, $spec:literal, $bytes:literal, $moduli:expr) => {
        $crate::__characteristic_two!([] $name);

        impl ::core::ops::Add for $name {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                $crate::binary::$module::add(self, other)
            }
        }

        impl ::core::ops::Mul for $name {
            type Output = Self;
            #[inline]
            fn mul(self, other: Self) -> Self {
                $crate::binary::$module::mul(self, other)
            }
        }

        impl ::core::cmp::PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                $crate::binary::$module::is_zero(*self - *other)
            }
        }

        impl ::core::cmp::Eq for $name {}

        impl $crate::Field for $name {
            const NAME: &'static str = $spec;
            const CHARACTERISTIC: &'static str = "2";
            const MODULI: &'static [$crate::Modulus] = $moduli;
            const BYTES: usize = $bytes;
            type Bytes = [u8; $bytes];

            $crate::__binary_field!(@items $module);

            #[inline]
            fn run<K: $crate::backend::Kernel>(backend: $crate::backend::Backend, kernel: K) -> K::Output {
                backend.run(kernel)
            }
            #[inline]
            fn invert(self) -> ::core::option::Option<Self> {
                $crate::binary::$module::invert(self)
            }
            #[inline]
            fn sqrt(self) -> ::core::option::Option<Self> {
                ::core::option::Option::Some($crate::binary::$module::sqrt(self))
            }
            #[inline]
            fn to_le_bytes(self) -> Self::Bytes {
                $crate::binary::$module::to_le_bytes(self)
            }
            #[inline]
            fn from_le_bytes(bytes: &[u8]) -> ::core::option::Option<Self> {
                $crate::binary::$module::from_le_bytes(bytes)
            }
            #[inline(always)]
            fn from_hash(bytes: &[u8]) -> Self {
                $crate::binary::$module::from_hash(bytes)
            }
        }
    };
}
