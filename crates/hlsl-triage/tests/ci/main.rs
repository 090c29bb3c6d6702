//! Reading CI results, through the public API.

mod archives;
mod console;
mod cuts;
mod fuzz;
mod github;
mod limits;
mod real_lit;
mod samples;
mod xunit;
