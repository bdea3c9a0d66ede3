//! The macro by which each option is declared once.

/// Declares a part of the spec: its struct, parsing, checks, settings and builder methods.
///
/// ```text
/// pub struct LayerSpec in Layer(spec);        // the builder, and its field that holds this part
///
/// Sprites {                                   // the `Group` in help
///     /// The line of help
///     same_gap: Single<f64> = LENGTH,         // the field, and the `Kind` of its values
///         key "same-gap", flag One("N"),      // its name in scenes and flags; what the flag takes
///         default "0",                        // optional, and only for help: `compile` applies it
///         fn(pixels: impl Into<f64>);         // the builder's method, which has the field's name
/// }
/// ```
///
/// A method converts its arguments with `into`, unless `=> EXPRESSION` follows them. The builder
/// must have a method `origin(key)`.
macro_rules! options {
    (
        $(#[$attribute:meta])*
        pub struct $Spec:ident in $Builder:ident $path:tt;
        $($group:ident {$(
            $(#[doc = $help:literal])+
            $field:ident: $Slot:ident<$Type:ty> = $kind:expr,
                key $key:literal, flag $takes:expr,
                $(default $default:literal,)?
                fn($($argument:ident: $Argument:ty),+) $(=> $value:expr)?;
        )+})+
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, Default)]
        pub struct $Spec {
            $($(pub $field: $Slot<$Type>,)+)+
        }

        impl $Spec {
            pub(super) const SETTINGS: &[Setting] = &[$($(
                Setting {
                    name: $key,
                    group: Group::$group,
                    takes: $takes,
                    help: concat!($($help,)+ $(" [default: ", $default, "]")?).trim_ascii_start(),
                    schema: || $Slot::<$Type>::schema(&$kind),
                },
            )+)+];

            /// Parses the keys of `table` that are its own.
            pub(super) fn parse(table: &Table) -> Result<Self> {
                Ok(Self {
                    $($($field: $Slot::parse(table.get($key), &$kind)?,)+)+
                })
            }

            /// Holds the builder's values to the limits of parsed ones.
            pub(super) fn checked(self) -> Result<Self> {
                Ok(Self {
                    $($($field: self.$field.checked(&$kind)?,)+)+
                })
            }
        }

        impl $Builder {$($(
            $(#[doc = $help])+
            $(#[doc = concat!("\nDefault: ", $default, ".")])?
            #[must_use]
            pub fn $field(mut self, $($argument: $Argument),+) -> Self {
                let value = options!(@first $($value,)? ($($argument),+).into());
                let origin = self.origin($key);
                options!(@field self $path).$field.set(value, origin);
                self
            }
        )+)+}
    };
    // The entry's own expression if it has one, and else the conversion.
    (@first $first:expr $(, $other:expr)?) => { $first };
    // The part of the spec within the builder.
    (@field $builder:ident ($($step:ident).+)) => { $builder.$($step).+ };
}

pub(super) use options;
