//! Long work that must leave the window time to draw.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Threads for half of the cores, which give way to the window's.
pub(crate) struct Pool(LazyLock<Option<ThreadPool>>);

/// For going through a whole library of clips.
pub(crate) static LONG_WORK: Pool = Pool::new();
/// For what is in view, which must not wait for that.
pub(crate) static SHORT_WORK: Pool = Pool::new();

impl Pool {
    const fn new() -> Self {
        Self(LazyLock::new(|| {
            let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
            ThreadPoolBuilder::new().num_threads((cores / 2).max(1)).start_handler(|_| give_way()).build().ok()
        }))
    }

    /// Does `work` and waits for it. What it does in parallel stays on these threads.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &*self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

/// Only on Linux does each thread have a niceness of its own.
fn give_way() {
    #[cfg(target_os = "linux")]
    {
        /// Such a thread gets about a third as much of a busy core as the window's.
        const NICENESS: i32 = 5;
        // SAFETY: it takes a number and touches no memory. If it fails, the thread stays as it was.
        unsafe { libc::nice(NICENESS) };
    }
}
