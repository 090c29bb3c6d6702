use std::fmt;
use std::str::FromStr;

use super::Error;

/// What the user asked of the compiler cache.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Which cache to use.
    pub choice: Choice,
    /// The URL of storage that several machines share.
    pub team_cache: Option<String>,
    /// What sends compiles to other machines.
    pub distributor: Distributor,
    /// distcc's machines, in the syntax of `DISTCC_HOSTS`.
    pub distcc_hosts: Option<String>,
}

/// Which compiler cache to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// ccache, else sccache, else none.
    #[default]
    Auto,
    /// ccache, which must be installed.
    Ccache,
    /// sccache, which must be installed.
    Sccache,
    /// No cache.
    None,
}

/// A compiler cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tool {
    /// Shares between worktrees with Clang and GCC.
    Ccache,
    /// Shares between worktrees with Clang only.
    Sccache,
}

/// A program that sends compiles to other machines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distributor {
    /// Compile here.
    #[default]
    None,
    /// distcc.
    Distcc,
    /// Icecream.
    Icecc,
}

macro_rules! names {
    ($type:ident: $($variant:ident = $name:literal),+) => {
        impl $type {
            /// The name that settings and output use.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(value: &str) -> Result<Self, Error> {
                match value {
                    $($name => Ok(Self::$variant),)+
                    _ => Err(Error::UnknownValue {
                        value: value.into(),
                        choices: vec![$($name),+],
                    }),
                }
            }
        }
    };
}

names!(Choice: Auto = "auto", Ccache = "ccache", Sccache = "sccache", None = "none");
names!(Tool: Ccache = "ccache", Sccache = "sccache");
names!(Distributor: None = "none", Distcc = "distcc", Icecc = "icecc");
