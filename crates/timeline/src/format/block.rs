//! A block: a few ticks in a row, which decode without any other block.

pub(crate) use super::later::TraceWriter;
use super::later::{self, LaterFile};
use super::{Damage, Unwritable, Written, pack, unpack, v1};
use std::sync::Arc;
use tickscope_core::{Level, Tick, limits};

/// A seek decodes one block, so this bounds its cost.
const MOST_TICKS: usize = 16;
/// A block's first tick has every trace in full. With so many agents watched it has so many ticks, to spread that over.
const WITH_MANY_WATCHED: (usize, usize) = (16, 32);
pub(super) const MOST_AGENT_TICKS: usize = 1 << 16;
/// One block may be filling while another is being written, and together they stay within a second.
const MOST_SECONDS: f64 = 0.5;
/// A whole tree, and a stack's worth of a game's own logs.
pub(super) const MOST_NOTES: usize = limits::TREE + limits::LAYERS;

/// Refuses a tick that a reader would take for damage.
pub(crate) fn check(Tick { frame, decisions, .. }: &Tick) -> Written<()> {
    let fault = if decisions.intents().len() != frame.agents.len() {
        "it does not have one intent for each agent".to_owned()
    } else if frame.agents.len() > limits::AGENTS {
        format!("it has more than {} agents", limits::AGENTS)
    } else if !frame.agents.is_sorted_by(|a, b| a.id < b.id) {
        "its agents are not in the order of their ids".to_owned()
    } else if let Some(index) =
        (0..frame.agents.len()).find(|&index| decisions.notes(index).len() > MOST_NOTES)
    {
        format!("{} has more than {MOST_NOTES} layers and logs", frame.agents[index].name)
    } else {
        return Ok(());
    };
    Err(Unwritable(format!("tick {}: {fault}", frame.tick)))
}

/// Whether these ticks are all that one block should hold, with so many agents watched.
pub(crate) fn is_full(ticks: &[Arc<Tick>], watched: usize) -> bool {
    let (Some(first), Some(last)) = (ticks.first(), ticks.last()) else { return false };
    let seconds_with_one_more = last.frame.time - first.frame.time + 2.0 * f64::from(last.frame.dt);
    ticks.len() >= if watched >= WITH_MANY_WATCHED.0 { WITH_MANY_WATCHED.1 } else { MOST_TICKS }
        || ticks.iter().map(|tick| tick.frame.agents.len()).sum::<usize>() >= MOST_AGENT_TICKS
        || seconds_with_one_more > MOST_SECONDS + 1e-4
}

/// The bytes of a block, and the levels that it refers to by number. `traces` has taken
/// those of the ticks already, if it is given.
pub(crate) fn encode(
    ticks: &[Arc<Tick>],
    traces: Option<&TraceWriter>,
) -> Written<(Vec<u8>, Vec<Arc<Level>>)> {
    let mut own = TraceWriter::default();
    ticks.iter().filter(|_| traces.is_none()).try_for_each(|tick| own.push(tick))?;
    let (block, levels) = v1::encode(ticks, later::encode(ticks, traces.unwrap_or(&own))?)?;
    Ok((pack(&block)?, levels))
}

/// The ticks of a block, numbered from `first_tick`.
pub(crate) fn decode(
    bytes: &[u8],
    first_tick: u64,
    levels: &[Arc<Level>],
) -> Result<Vec<Arc<Tick>>, Damage> {
    let mut block: v1::BlockFile<LaterFile> = unpack(bytes)?;
    let later = std::mem::take(&mut block.later);
    let mut ticks = v1::decode(block, first_tick, levels)?;
    later::decode(later, &mut ticks)?;
    Ok(ticks.into_iter().map(Arc::new).collect())
}
