//! How much memory a build may use.
