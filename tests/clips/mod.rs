//! Frame rates, cuts of a take, and clips from other files.

mod added;
mod cuts;
mod folders;
mod pins;
mod posed;
mod quadrupeds;
mod retargeted;
mod rigs;
