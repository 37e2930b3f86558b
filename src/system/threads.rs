//! The threads that analysis runs on.

use std::num::NonZero;
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Parsing and evaluation recurse, each to a fixed depth. Unused stack costs address space, but no memory.
const STACK_SIZE: usize = 32 << 20;

/// Under `ulimit -v`, one thread is started for each share of this size. Its stack and the allocators'
/// reserves take up to a third of that, which leaves the rest for the work.
const ADDRESS_SPACE_PER_THREAD: usize = 512 << 20;

/// Runs `work`, and all that it does in parallel, on threads whose stacks suffice for analysis.
pub(crate) fn on_deep_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(largest_pool);
    if let Some(pool) = &*POOL {
        return pool.install(work);
    }
    // No thread can be started. Without a pool, rayon would try to start its own threads, and panic.
    match ThreadPoolBuilder::new().num_threads(1).use_current_thread().build() {
        Ok(pool) => pool.install(work),
        // An earlier call has put this thread into such a pool.
        Err(_) => work(),
    }
}

/// A pool with as many of the wanted threads as the system's limits allow.
fn largest_pool() -> Option<ThreadPool> {
    let affordable = address_space() / ADDRESS_SPACE_PER_THREAD;
    let mut threads = wanted_threads().min(affordable).max(1);
    while threads > 0 {
        if let Ok(pool) = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build() {
            return Some(pool);
        }
        threads /= 2;
    }
    None
}

fn wanted_threads() -> usize {
    let requested = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    requested.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

/// How many bytes the process may map. Linux counts stacks against the limit on data too.
#[cfg(target_os = "linux")]
fn address_space() -> usize {
    use nix::sys::resource::{Resource, getrlimit};

    let limit = |resource| usize::try_from(getrlimit(resource).ok()?.0).ok();
    [Resource::RLIMIT_AS, Resource::RLIMIT_DATA].into_iter().filter_map(limit).min().unwrap_or(usize::MAX)
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> usize {
    usize::MAX
}
