//! Screenshot suites.
