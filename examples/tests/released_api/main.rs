//! A program written against release `fb9c290`, which names every public item
//! of its libraries with its type. The test is that it compiles.
//!
//! It was generated from that release's rustdoc JSON. When it stops compiling,
//! mend the library and leave this as it is.

#![allow(deprecated, dead_code, clippy::all)]

macro_rules! implements {
    ($type:ty: $($traits:tt)+) => {{
        fn has<T: $($traits)+>() {}
        has::<$type>();
    }};
}

mod build;
mod codegraph;
mod fs;
mod resolve;
mod triage;
mod vk;
mod worktree;
