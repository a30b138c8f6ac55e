//! Tables worked out from a level, shared by every agent and thread.

use crate::Label;
use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// A flow field on a large map takes megabytes, so only the most recent of each type stay.
const ENTRIES_PER_TYPE: usize = 32;

type Slot = Arc<OnceLock<Arc<dyn Any + Send + Sync>>>;

#[derive(Debug)]
struct Entry {
    type_id: TypeId,
    key: [u64; 2],
    slot: Slot,
}

/// The entries, least recently used first.
#[derive(Debug, Default)]
pub(super) struct Cache(Mutex<Vec<Entry>>);

impl Cache {
    pub(super) fn get<T: Send + Sync + 'static>(
        &self,
        key: [u64; 2],
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        // `make` runs outside the lock, so it may ask the cache for other tables.
        let slot = self.slot(TypeId::of::<T>(), key);
        let value = slot.get_or_init(|| Arc::new(make())).clone();
        value.downcast().expect("entries are keyed by type")
    }

    pub(super) fn clear(&self) {
        self.entries().clear();
    }

    fn slot(&self, type_id: TypeId, key: [u64; 2]) -> Slot {
        let mut entries = self.entries();
        let found = entries.iter().rposition(|entry| entry.key == key && entry.type_id == type_id);
        let entry = match found {
            Some(index) => entries.remove(index),
            None => {
                let mut same_type =
                    (0..entries.len()).filter(|&index| entries[index].type_id == type_id);
                if let Some(oldest) = same_type.next()
                    && same_type.count() + 1 >= ENTRIES_PER_TYPE
                {
                    entries.remove(oldest);
                }
                Entry { type_id, key, slot: Slot::default() }
            }
        };
        let slot = entry.slot.clone();
        entries.push(entry);
        slot
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The tables last made for any of the levels that were changed from one another.
#[derive(Debug, Default)]
pub(super) struct Latest(Mutex<Vec<LatestEntry>>);

#[derive(Clone, Debug)]
struct LatestEntry {
    key: (TypeId, [u64; 2]),
    /// Whose view of the level it was made for.
    kind: Option<Label>,
    table: Arc<dyn Any + Send + Sync>,
}

impl Latest {
    /// That of this kind's view, or else any.
    pub(super) fn get<T: Send + Sync + 'static>(
        &self,
        key: [u64; 2],
        kind: Option<Label>,
    ) -> Option<Arc<T>> {
        let entries = self.entries();
        let alike = entries.iter().filter(|it| it.key == (TypeId::of::<T>(), key));
        alike.max_by_key(|it| it.kind == kind)?.table.clone().downcast().ok()
    }

    pub(super) fn set<T: Send + Sync + 'static>(
        &self,
        key: [u64; 2],
        kind: Option<Label>,
        table: Arc<T>,
    ) {
        let (mut entries, key) = (self.entries(), (TypeId::of::<T>(), key));
        entries.retain(|it| (it.key, it.kind) != (key, kind));
        if entries.len() >= ENTRIES_PER_TYPE {
            entries.remove(0);
        }
        entries.push(LatestEntry { key, kind, table });
    }

    pub(super) fn copy_from(&self, other: &Self) {
        let copy = other.entries().clone();
        *self.entries() = copy;
    }

    fn entries(&self) -> MutexGuard<'_, Vec<LatestEntry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
