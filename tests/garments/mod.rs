//! Things that are worn, through the binary.

mod poking;
mod wearing;
