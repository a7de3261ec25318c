//! The macros that turn one declaration into a Rust type and its description.

/// Declares a struct of parameters: `name: Type = default, "unit", range;`.
/// A closing `check path;` names a function with the rules between them.
macro_rules! params {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {$(
            $(#[doc = $doc:literal])+
            $field:ident: $type:ty = $default:expr $(, $unit:literal $(, $range:expr)?)?;
        )*}
        $(check $check:path;)?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {$(
            $(#[doc = $doc])+
            #[doc = concat!("\n\nDefault: `", stringify!($default), "`", $(" ", $unit)?)]
            pub $field: $type,
        )*}

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::params::Params for $name {
            fn visit(
                &mut self,
                visitor: &mut dyn FnMut(&'static $crate::params::Param, $crate::params::Slot<'_>),
            ) {$({
                static PARAM: $crate::params::Param = $crate::params::Param {
                    name: stringify!($field),
                    doc: concat!($($doc),+).trim_ascii(),
                    unit: concat!($($unit)?),
                    range: $crate::params::params!(@range $($($range)?)?),
                };
                visitor(&PARAM, $crate::params::Field::slot(&mut self.$field));
            })*}

            $(fn check_together(&self) -> Result<(), $crate::params::Invalid> {
                $check(self)
            })?
        }
    };
    (@range) => { $crate::params::ANY };
    (@range $range:expr) => { $range };
}

/// Declares an enum of names: `Variant = "name",`. The first is the default.
macro_rules! choice {
    (
        $(#[$meta:meta])*
        pub enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$variant_meta])* $variant,)* }

        impl $name {
            /// Every value, in declaration order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];
            /// Every value's name in files, in declaration order.
            pub const NAMES: &'static [&'static str] = &[$($text),*];

            /// The value's name in files.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            /// The value of that name.
            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.name() == name)
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl $crate::params::Choice for $name {
            fn names(&self) -> &'static [&'static str] {
                Self::NAMES
            }
            fn chosen(&self) -> Option<&'static str> {
                Some(self.name())
            }
            fn choose(&mut self, index: usize) {
                *self = Self::ALL[index];
            }
        }

        impl $crate::params::Field for $name {
            fn slot(&mut self) -> $crate::params::Slot<'_> {
                $crate::params::Slot::Choice(self)
            }
        }
    };
}

/// Declares an enum of parameter structs, chosen by the key `tag`: `Variant(Type) = "name",`.
macro_rules! variants {
    (
        $(#[$meta:meta])*
        pub enum $name:ident by $tag:literal {
            $($(#[doc = $doc:literal])+ $variant:ident($type:ty) = $text:literal,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub enum $name { $($(#[doc = $doc])+ $variant($type),)* }

        $(impl From<$type> for $name {
            fn from(params: $type) -> Self {
                Self::$variant(params)
            }
        })*

        impl $crate::params::Variants for $name {
            const TAG: &'static str = $tag;
            const ALL: &'static [(&'static str, &'static str)] =
                &[$(($text, concat!($($doc),+).trim_ascii())),*];

            fn named(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$variant(Default::default())),)*
                    _ => None,
                }
            }
            fn name(&self) -> &'static str {
                match self { $(Self::$variant(_) => $text,)* }
            }
            fn params(&mut self) -> &mut dyn $crate::params::Params {
                match self { $(Self::$variant(params) => params,)* }
            }
        }
    };
}

pub(crate) use {choice, params, variants};
