//! How the executor brings a project's trees up to date.

mod distribution;
mod prepare;
mod prerequisites;
mod step;
pub(crate) mod suite_needs;

pub(crate) use distribution::Purpose;
pub(crate) use prepare::{Prepared, Skip};
pub(crate) use prerequisites::{Need, dxc_targets};
