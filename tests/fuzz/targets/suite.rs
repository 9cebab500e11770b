//! A suite file, beside a model `a.gltf`. What follows the first zero byte is the reference of a shot named `a`.

#![no_main]

use rigscope::regress::Suite;
use rigscope_fuzz::{RIG, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let [suite, reference] = [(); 2].map(|()| parts.next().unwrap_or_default());
    let path = write(&[("suite.toml", suite), ("a.gltf", RIG), ("references/a.pose.toml", reference)]);
    if let Err(error) = Suite::open(path).and_then(|suite| suite.poses_only(true).run()) {
        assert!(error.file().is_some(), "{error}");
    }
});
