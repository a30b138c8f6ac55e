//! Work that can stop when it has used its share of a tick, and go on in the next.
//!
//! A search is an `async fn` only so that the compiler keeps its place. It waits for nothing but
//! [`Meter::spend`], and there is no runtime.

use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

/// Counts work, in units of about what it takes to look at one tile.
#[derive(Debug, Default)]
pub struct Meter {
    spent: AtomicUsize,
    allowed: AtomicUsize,
}

/// Work that is under way. Where it stops depends only on how much it has been allowed in all.
pub struct Job<T> {
    meter: Arc<Meter>,
    /// The lock is never taken. It lets a layer's state hold this.
    future: Mutex<Pin<Box<dyn Future<Output = T> + Send>>>,
}

impl Meter {
    /// Counts work, and goes on only when that much is allowed.
    #[inline]
    pub fn spend(&self, work: usize) -> impl Future<Output = ()> {
        let spent = self.spent.load(Relaxed).saturating_add(work);
        self.spent.store(spent, Relaxed);
        std::future::poll_fn(move |_| {
            if spent <= self.allowed.load(Relaxed) { Poll::Ready(()) } else { Poll::Pending }
        })
    }
}

impl<T> Job<T> {
    /// Does nothing until it is run.
    pub fn new<F: Future<Output = T> + Send + 'static>(work: impl FnOnce(Arc<Meter>) -> F) -> Self {
        let meter = Arc::<Meter>::default();
        Self { future: Mutex::new(Box::pin(work(meter.clone()))), meter }
    }

    /// Goes on until it has spent `allowed` since it began. If it ends, it gives its result and what it
    /// has spent, and must not be run again.
    pub fn run_until(&mut self, allowed: usize) -> Option<(T, usize)> {
        self.meter.allowed.store(allowed, Relaxed);
        let result = poll(self.future.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut())?;
        Some((result, self.meter.spent.load(Relaxed)))
    }
}

/// Does all of the work now.
pub(crate) fn at_once<T>(work: impl AsyncFnOnce(&Meter) -> T) -> T {
    let meter = Meter { spent: 0.into(), allowed: usize::MAX.into() };
    poll(pin!(work(&meter))).expect("it waits only for its meter, which has no limit")
}

fn poll<T>(future: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match future.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}
