//! The inherent items that `field!` gives a type.

/// What every generated field has without a trait in scope.
#[doc(hidden)]
#[macro_export]
macro_rules! __field_api {
    ($name:ident) => {
        #[allow(dead_code)]
        impl $name {
            /// The length of an encoding.
            pub const BYTES: usize = <Self as $crate::Field>::BYTES;
            /// The additive identity.
            pub const ZERO: Self = <Self as $crate::Field>::ZERO;
            /// The multiplicative identity.
            pub const ONE: Self = <Self as $crate::Field>::ONE;

            /// The square.
            #[inline]
            pub fn square(self) -> Self {
                $crate::Field::square(self)
            }

            /// The inverse, unless this is zero.
            pub fn invert(self) -> ::core::option::Option<Self> {
                $crate::Field::invert(self)
            }

            /// A square root, if there is one.
            pub fn sqrt(self) -> ::core::option::Option<Self> {
                $crate::Field::sqrt(self)
            }

            /// The canonical encoding.
            #[inline]
            pub fn to_le_bytes(self) -> [u8; Self::BYTES] {
                $crate::Field::to_le_bytes(self)
            }

            /// The element with exactly this canonical encoding.
            #[inline]
            pub fn from_le_bytes(bytes: &[u8]) -> ::core::option::Option<Self> {
                $crate::Field::from_le_bytes(bytes)
            }
        }

        impl ::core::default::Default for $name {
            fn default() -> Self {
                Self::ZERO
            }
        }

        impl ::core::hash::Hash for $name {
            fn hash<H: ::core::hash::Hasher>(&self, state: &mut H) {
                state.write(&Self::to_le_bytes(*self));
            }
        }

        /// The encoding as a hexadecimal number.
        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str("0x")?;
                Self::to_le_bytes(*self).iter().rev().try_for_each(|byte| ::core::write!(f, "{byte:02x}"))
            }
        }

        $crate::__field_api!($name, AddAssign add_assign +, SubAssign sub_assign -, MulAssign mul_assign *);
    };
    ($name:ident, $($trait:ident $method:ident $operator:tt),*) => {$(
        impl ::core::ops::$trait for $name {
            #[inline]
            fn $method(&mut self, other: Self) {
                *self = *self $operator other;
            }
        }
    )*};
}
