//! The crate's tests, in one program so that it links once.

mod agreement;
mod check;
mod edit;
mod fuzz;
mod list;
mod machine;
mod scene;
mod suggest;
mod suggest_properties;
mod walk;
