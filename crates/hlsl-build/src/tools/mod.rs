//! Checks of the programs that a build needs.
