//! Finding the first bad commit.
