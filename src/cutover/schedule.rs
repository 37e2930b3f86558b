//! Runs jobs in parallel, each after the jobs that it depends on.

use std::collections::VecDeque;
use std::sync::{OnceLock, mpsc};
use std::thread;

/// A job mostly waits for the network, so there are more jobs than cores. Each may start large providers.
fn width() -> usize {
    thread::available_parallelism().map_or(1, usize::from).saturating_mul(2).min(8)
}

/// Runs `work` for each item, in no particular order. The results are in the order of the items.
pub(super) fn each<Item: Sync, T: Send + Sync>(items: &[Item], work: impl Fn(&Item) -> T + Sync) -> Vec<T> {
    in_order(&vec![Vec::new(); items.len()], |index, _| work(&items[index]))
}

/// Runs `work` for each index of `sources`, after the indexes listed there. It gets the results so far. Where jobs
/// wait for each other, one starts without the other's result.
pub(super) fn in_order<T: Send + Sync>(
    sources: &[Vec<usize>],
    work: impl Fn(usize, &[OnceLock<T>]) -> T + Sync,
) -> Vec<T> {
    let mut awaited = without_cycles(sources);
    let results: Vec<OnceLock<T>> = sources.iter().map(|_| OnceLock::new()).collect();
    let mut ready: VecDeque<usize> = (0..sources.len()).filter(|index| awaited[*index].is_empty()).collect();
    let (sender, finished) = mpsc::channel();
    thread::scope(|scope| {
        let mut running = 0;
        loop {
            while running < width()
                && let Some(index) = ready.pop_front()
            {
                let signal = Finished { index, sender: sender.clone() };
                let results = &results;
                let work = &work;
                scope.spawn(move || {
                    results[index].get_or_init(|| work(index, results));
                    drop(signal);
                });
                running += 1;
            }
            if running == 0 {
                break;
            }
            let Ok(done) = finished.recv() else { break };
            running -= 1;
            for (index, sources) in awaited.iter_mut().enumerate().filter(|(_, it)| it.contains(&done)) {
                sources.retain(|source| *source != done);
                if sources.is_empty() {
                    ready.push_back(index);
                }
            }
        }
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// Reports the end of a job when it is dropped, so that a panic does not leave the scheduler waiting.
struct Finished {
    index: usize,
    sender: mpsc::Sender<usize>,
}

impl Drop for Finished {
    fn drop(&mut self) {
        let _ = self.sender.send(self.index);
    }
}

/// `sources` without the dependencies that close a cycle.
fn without_cycles(sources: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut kept = vec![Vec::new(); sources.len()];
    for (index, own) in sources.iter().enumerate() {
        for &source in own {
            if !reachable(&kept, [source])[index] {
                kept[index].push(source);
            }
        }
    }
    kept
}

/// For each index, whether it is one of `starts` or a chain of `edges` leads there from one of them.
pub(super) fn reachable(edges: &[Vec<usize>], starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let mut seen = vec![false; edges.len()];
    let mut pending: Vec<usize> = starts.into_iter().collect();
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut seen[index], true) {
            pending.extend(&edges[index]);
        }
    }
    seen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_sees_the_results_of_its_sources() {
        let sources = [vec![1, 2], vec![2], vec![], vec![0]];
        let depths = in_order(&sources, |index, done: &[OnceLock<usize>]| {
            sources[index].iter().map(|source| done[*source].get().unwrap() + 1).max().unwrap_or(0)
        });
        assert_eq!(depths, [2, 1, 0, 3]);
    }

    #[test]
    fn only_a_dependency_that_closes_a_cycle_is_dropped() {
        let sources = [vec![1], vec![0], vec![2, 0]];
        assert_eq!(without_cycles(&sources), [vec![1], vec![], vec![0]]);
    }
}
