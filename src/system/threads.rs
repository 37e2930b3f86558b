//! The threads that analysis runs on.

/// Evaluation recurses along chains of references, so it needs a large stack. Unused stack costs no memory.
const STACK_SIZE: usize = 512 << 20;

/// Runs `work`, and all that it does in parallel, on threads whose stacks suffice for analysis.
pub(crate) fn on_deep_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: std::sync::LazyLock<Option<rayon::ThreadPool>> =
        std::sync::LazyLock::new(|| rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build().ok());
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}
