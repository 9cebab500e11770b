//! Checks and differences.
