//! What a snapshot derives on first use and then keeps.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use crate::Result;

type Slot<V> = Arc<Mutex<Option<Arc<V>>>>;

/// Makes each value once, however many threads ask for it. A failure is not kept.
pub(super) struct Memo<K, V> {
    slots: Mutex<HashMap<K, Slot<V>>>,
    size_of: fn(&V) -> usize,
    bytes: AtomicUsize,
}

impl<K: Eq + Hash, V> Memo<K, V> {
    /// `size_of` gives the memory that keeping a value takes.
    pub(super) fn new(size_of: fn(&V) -> usize) -> Self {
        Self { slots: Mutex::default(), size_of, bytes: AtomicUsize::new(0) }
    }

    pub(super) fn get<T: Into<Arc<V>>>(
        &self,
        key: K,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<V>> {
        // The map is unlocked while a value is made, so one slow column holds up no other.
        let slot = Arc::clone(lock(&self.slots).entry(key).or_default());
        let mut slot = lock(&slot);
        if let Some(value) = &*slot {
            return Ok(Arc::clone(value));
        }
        let value: Arc<V> = make()?.into();
        self.bytes.fetch_add((self.size_of)(&value), Relaxed);
        Ok(Arc::clone(slot.insert(value)))
    }

    pub(super) fn has(&self, key: &K) -> bool {
        lock(&self.slots).contains_key(key)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub(super) fn clear(&self) {
        lock(&self.slots).clear();
        self.bytes.store(0, Relaxed);
    }
}

/// A slot is written in one step, so a panic elsewhere cannot leave it half made.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
