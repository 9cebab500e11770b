//! The jobs that go through a whole scene: checking, comparing, testing, sweeping and exporting it.

#[cfg(feature = "app")]
pub(crate) mod audit;
#[cfg(feature = "app")]
pub(crate) mod diff;
mod event_changes;
#[cfg(feature = "app")]
pub(crate) mod export;
pub mod regress;
#[cfg(feature = "app")]
pub(crate) mod repair;
pub(crate) mod reports;
#[cfg(feature = "app")]
pub(crate) mod sweep;
