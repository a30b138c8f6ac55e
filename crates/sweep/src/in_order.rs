//! Work done on many threads, and handed over in order as it comes.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::sync_channel;

/// Gives `take` the results of `work(0)` to `work(count - 1)`, until it breaks.
pub fn in_order<T: Send, B>(
    count: u64,
    threads: usize,
    work: impl Fn(u64) -> T + Sync,
    mut take: impl FnMut(T) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let next_job = AtomicU64::new(0);
    std::thread::scope(|scope| {
        let (sender, results) = sync_channel(0);
        for _ in 0..count.min(threads.max(1) as u64) {
            let (sender, next_job, work) = (sender.clone(), &next_job, &work);
            scope.spawn(move || {
                loop {
                    let job = next_job.fetch_add(1, Ordering::Relaxed);
                    if job >= count || sender.send((job, work(job))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);

        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (job, result) in results {
            early.insert(job, result);
            while let Some(result) = early.remove(&due) {
                take(result)?;
                due += 1;
            }
        }
        ControlFlow::Continue(())
    })
}
