//! A thread that owns some state and runs jobs on it in order.

use super::Watcher;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// All the workers of one window. A finished job wakes the window; nothing else does.
#[derive(Clone)]
pub(crate) struct Workers {
    ctx: egui::Context,
    shared: Arc<(Mutex<Tally>, Condvar)>,
}

#[derive(Default)]
struct Tally {
    unfinished: usize,
    started: u64,
    crash: Option<String>,
}

type Job<S> = Box<dyn FnOnce(&mut S) + Send>;

/// Its thread ends when it is dropped.
pub(crate) struct Worker<S> {
    workers: Workers,
    jobs: Sender<Job<S>>,
}

/// The answer to a job. Dropping it asks the job to stop.
pub(crate) struct Pending<T> {
    answer: Receiver<T>,
    progress: Arc<Progress>,
    asked_at: f64,
}

/// How far a job has come, and whether it should stop.
#[derive(Default)]
pub(crate) struct Progress {
    share: AtomicU32,
    cancelled: AtomicBool,
}

impl Workers {
    pub(crate) fn new(ctx: &egui::Context) -> Self {
        Self { ctx: ctx.clone(), shared: Arc::default() }
    }

    pub(crate) fn spawn<S: Send + 'static>(&self, mut state: S) -> Worker<S> {
        let (jobs, queue) = mpsc::channel::<Job<S>>();
        let workers = self.clone();
        std::thread::spawn(move || {
            for job in queue {
                let crash = catch_unwind(AssertUnwindSafe(|| job(&mut state))).err();
                workers.finish(crash.map(|panic| {
                    let text = panic.downcast_ref::<String>().map(String::as_str);
                    text.or(panic.downcast_ref().copied()).unwrap_or("no message").to_owned()
                }));
            }
        });
        Worker { workers: self.clone(), jobs }
    }

    /// Runs one job on a thread of its own.
    pub(crate) fn errand<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Pending<T> {
        self.spawn(()).run(|(), progress| job(progress))
    }

    pub(crate) fn watch(&self, paths: Vec<PathBuf>) -> Watcher {
        Watcher::new(&self.ctx, paths)
    }

    /// Blocks until every job is done, and says how many there have ever been.
    pub(crate) fn wait(&self) -> u64 {
        let idle = self.shared.1.wait_while(self.tally(), |tally| tally.unfinished > 0);
        idle.unwrap_or_else(PoisonError::into_inner).started
    }

    /// The message of a job that panicked.
    pub(crate) fn take_crash(&self) -> Option<String> {
        self.tally().crash.take()
    }

    fn finish(&self, crash: Option<String>) {
        self.ctx.request_repaint();
        let mut tally = self.tally();
        tally.unfinished -= 1;
        tally.crash = crash.or(tally.crash.take());
        self.shared.1.notify_all();
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.shared.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S> Worker<S> {
    pub(crate) fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut S, &Progress) -> T + Send + 'static,
    ) -> Pending<T> {
        let (reply, answer) = mpsc::channel();
        let progress = Arc::<Progress>::default();
        let pending =
            Pending { answer, progress: progress.clone(), asked_at: self.workers.ctx.time() };
        let mut tally = self.workers.tally();
        // Nobody may want the answer any more, and that is no error.
        if self.jobs.send(Box::new(move |state| drop(reply.send(job(state, &progress))))).is_ok() {
            tally.unfinished += 1;
            tally.started += 1;
        }
        pending
    }
}

impl<T> Pending<T> {
    /// The answer, if it has come. The slot is emptied once the job is over.
    pub(crate) fn take(slot: &mut Option<Self>) -> Option<T> {
        Self::take_within(slot, Duration::ZERO)
    }

    /// The same, after waiting at most so long.
    pub(crate) fn take_within(slot: &mut Option<Self>, patience: Duration) -> Option<T> {
        let answer = slot.as_ref()?.answer.recv_timeout(patience);
        if !matches!(answer, Err(RecvTimeoutError::Timeout)) {
            *slot = None;
        }
        answer.ok()
    }

    /// Asks the job to stop early and give what it has.
    pub(crate) fn cancel(&self) {
        self.progress.cancelled.store(true, Relaxed);
    }

    /// The share that is done, once the job has taken long enough to be worth a progress bar.
    /// It has the window drawn again soon, so that the bar appears and moves.
    pub(crate) fn slow_progress(&self, ctx: &egui::Context) -> Option<f32> {
        const NOTICEABLE: f64 = 0.3;
        ctx.request_repaint_after_secs(0.1);
        let share = f32::from_bits(self.progress.share.load(Relaxed));
        (ctx.time() - self.asked_at > NOTICEABLE).then_some(share)
    }
}

impl<T> Drop for Pending<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Progress {
    /// Notes how much is done, and says whether to go on.
    pub(crate) fn report(&self, done: u64, total: u64) -> bool {
        self.share.store((done as f32 / total.max(1) as f32).to_bits(), Relaxed);
        !self.cancelled.load(Relaxed)
    }
}
