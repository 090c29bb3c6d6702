//! `hd import`, `--profile` and `hd bisect`, on the sample.

mod bisect;
mod history;
mod import;
mod interruption;
mod profiles;
