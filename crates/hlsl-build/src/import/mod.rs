//! Reads cmake commands out of pasted text.
