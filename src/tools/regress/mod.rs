//! Screenshot regression tests whose failures name their cause, as `rigscope test` runs them.
//!
//! A suite is a TOML file that lists shots. Each shot is compared with its reference in `references/` beside the
//! suite: first the pose, in millimetres and degrees, and then the picture.
//!
//! ```no_run
//! use rigscope::regress::Suite;
//!
//! let report = Suite::open("tests/screenshots/suite.toml")?.update(std::env::var_os("UPDATE").is_some()).run()?;
//! report.write_html("target/screenshots")?;
//! report.assert_passed();
//! # Ok::<(), rigscope::Error>(())
//! ```

mod author;
mod cause;
mod contents;
mod curves;
mod drivers;
mod entry;
mod events;
mod html;
mod junit;
mod keys;
mod listing;
mod moves;
mod names;
mod pixels;
mod plan;
mod pose;
mod record;
mod references;
mod report;
mod result;
mod run;
mod schema;
mod stale;
mod suite;
mod trial;
mod variants;
mod whole_clip;

pub(crate) use self::author::{add_shot, init};
pub use self::report::Report;
pub use self::result::{ShotResult, Status};
pub use self::suite::Suite;
