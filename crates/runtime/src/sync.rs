//! The primitives that the model test replaces with loom's.

pub(crate) use std::sync::{Condvar, Mutex, MutexGuard};

/// A panic in a VM's callback must not take profiling down with it, so poisoning is ignored.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
