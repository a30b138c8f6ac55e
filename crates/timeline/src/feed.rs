//! Hands a run's ticks, a block at a time, to a thread that packs them.

use crate::format::block::{self, TraceWriter, is_full};
use crate::{Error, Mark};
use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use tickscope_core::edit::to_json;
use tickscope_core::{Brain, Memory, Setup, Tick};

/// So many agent-ticks call for a checkpoint, however little time they took.
const CHECKPOINT_AGENT_TICKS: usize = 1 << 20;

/// A brain that is about to think, with the setup that its host has then.
pub(crate) struct Checkpoint {
    pub(crate) brain: Brain,
    pub(crate) setup: Setup,
}

impl Checkpoint {
    pub(crate) fn memory(&self) -> Memory {
        memory_of(&self.brain, &self.setup)
    }
}

pub(crate) fn memory_of(brain: &Brain, setup: &Setup) -> Memory {
    let kinds = setup.kinds.iter().map(|(&name, it)| (name, (it.body, to_json(&it.props))));
    Memory { kinds: kinds.collect(), ..brain.memory() }
}

/// What the thread is given, in order.
pub(crate) enum Item<X> {
    /// With their traces, if those have been packed already. The checkpoint is for the first of them.
    Ticks(Vec<Arc<Tick>>, Option<Box<TraceWriter>>, Option<Box<Checkpoint>>),
    Mark(Mark),
    KindsFile(PathBuf),
    Other(X),
}

/// What the thread does with each item, and after the last.
pub(crate) trait Packer: Send + 'static {
    type Other: Send + 'static;
    fn take(&mut self, item: &Item<Self::Other>) -> io::Result<()>;
    fn finish(self) -> io::Result<()>;
}

pub(crate) struct Feed<X> {
    filling: Vec<Arc<Tick>>,
    /// Their traces, if those are packed as they come.
    traces: Option<Box<TraceWriter>>,
    checkpoint: Option<Box<Checkpoint>>,
    /// The seconds and agent-ticks since the last checkpoint.
    since_checkpoint: (f64, usize),
    next_tick: Option<u64>,
    items: Option<SyncSender<Item<X>>>,
    /// Packed ticks come back to be freed, which is much cheaper on the thread that made them.
    /// The lock is never contended; it is there so that a feed is `Sync`.
    packed: Mutex<Receiver<Item<X>>>,
    thread: Option<JoinHandle<io::Result<()>>>,
}

/// The thread has stopped. [`Feed::join`] says why.
pub(crate) struct Stopped;

impl<X: Send + 'static> Feed<X> {
    /// At most `queue` items wait for the thread, and then the caller does.
    pub(crate) fn start<P: Packer<Other = X>>(
        queue: usize,
        packer: impl FnOnce() -> io::Result<P> + Send + 'static,
    ) -> io::Result<Self> {
        let ((items, to_pack), (give_back, packed)) = (sync_channel(queue), channel());
        let work = move || {
            let mut packer = packer()?;
            for item in to_pack {
                packer.take(&item)?;
                let _ = give_back.send(item);
            }
            packer.finish()
        };
        Ok(Self {
            filling: Vec::new(),
            traces: None,
            checkpoint: None,
            since_checkpoint: (0.0, 0),
            next_tick: None,
            items: Some(items),
            packed: packed.into(),
            thread: Some(std::thread::Builder::new().name("recorder".to_owned()).spawn(work)?),
        })
    }

    /// Packs and frees each tick's traces on the caller's thread. That is far less work in all than
    /// having another core fetch a block of them from memory.
    pub(crate) fn packing_traces_at_once(self) -> Self {
        Self { traces: Some(Box::default()), ..self }
    }

    /// Whether the next tick begins a block, and comes at least so long after the last checkpoint.
    pub(crate) fn wants_checkpoint(&self, every: f64) -> bool {
        let (seconds, agent_ticks) = self.since_checkpoint;
        self.filling.is_empty() && (seconds >= every || agent_ticks >= CHECKPOINT_AGENT_TICKS)
    }

    /// It is for the next tick, which must begin a block.
    pub(crate) fn checkpoint(&mut self, brain: &Brain, setup: &Setup) {
        self.checkpoint = Some(Box::new(Checkpoint { brain: brain.clone(), setup: setup.clone() }));
        self.since_checkpoint = (0.0, 0);
    }

    pub(crate) fn has_had_ticks(&self) -> bool {
        self.next_tick.is_some()
    }

    /// Marks the tick before `next_tick`, or that one if it will be the first. If this cannot be
    /// sent, the next block fails too.
    pub(crate) fn mark(&mut self, next_tick: u64, text: &str) {
        let tick = next_tick.saturating_sub(self.has_had_ticks().into());
        let _ = self.send(Item::Mark(Mark { tick, text: text.to_owned() }));
    }

    /// Adds the next tick, and says whether that filled a block.
    pub(crate) fn push(&mut self, mut tick: Arc<Tick>) -> Result<bool, Error> {
        let number = tick.frame.tick;
        if let Some(next) = self.next_tick.filter(|&next| next != number) {
            return Err(Error::refused(format!(
                "the recording needs tick {next} next, not tick {number}"
            )));
        }
        block::check(&tick)?;
        let watched = tick.decisions.details.len();
        if let Some(traces) = &mut self.traces {
            if let Err(error) = traces.push(&tick) {
                // Some of the tick has been taken, so this block cannot be written.
                (self.filling, self.items) = (Vec::new(), None);
                return Err(error.into());
            }
            Arc::get_mut(&mut tick).into_iter().for_each(|tick| tick.decisions.details.clear());
        }
        self.next_tick = Some(number.saturating_add(1));
        self.since_checkpoint.0 += f64::from(tick.frame.dt);
        self.since_checkpoint.1 += tick.frame.agents.len();
        self.filling.push(tick);
        Ok(is_full(&self.filling, watched))
    }

    /// Sends the ticks so far.
    pub(crate) fn flush(&mut self) -> Result<(), Stopped> {
        if self.filling.is_empty() {
            return self.items.as_ref().map(drop).ok_or(Stopped);
        }
        let item = Item::Ticks(
            std::mem::take(&mut self.filling),
            self.traces.as_mut().map(std::mem::take),
            self.checkpoint.take(),
        );
        self.send(item)
    }

    /// Sends an item ahead of the ticks that do not fill a block yet.
    pub(crate) fn send(&mut self, item: Item<X>) -> Result<(), Stopped> {
        self.packed.lock().iter().flat_map(|packed| packed.try_iter()).for_each(drop);
        self.items.as_ref().and_then(|items| items.send(item).ok()).ok_or(Stopped)
    }

    /// Sends what is left, and lets the thread end.
    pub(crate) fn close(&mut self) {
        let _ = self.flush();
        self.items = None;
    }

    /// Whether [`Feed::join`] would not wait.
    pub(crate) fn has_ended(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Closes it, waits for the thread, and gives that one's error once.
    pub(crate) fn join(&mut self) -> io::Result<()> {
        self.close();
        self.thread.take().map_or(Ok(()), joined)
    }
}

pub(crate) fn joined(thread: JoinHandle<io::Result<()>>) -> io::Result<()> {
    thread.join().unwrap_or_else(|_| Err(io::Error::other("the writer panicked")))
}
