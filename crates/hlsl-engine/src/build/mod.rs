//! How the executor brings a project's trees up to date.

mod prepare;
mod prerequisites;
mod step;

pub(crate) use prepare::Prepared;
pub(crate) use prerequisites::Need;
use prerequisites::Purpose;
