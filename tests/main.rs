//! Tests through the real binary and the public interface. One module for each subject.

mod corpus;
mod support;
