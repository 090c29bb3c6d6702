//! What is worked out once for a listing of the workspace.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// At most one value of each type.
#[derive(Debug, Default)]
pub(crate) struct Memos(Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl Memos {
    pub(crate) fn get_or_make<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all().get(&TypeId::of::<T>()).cloned();
        if let Some(known) = known.and_then(|it| it.downcast().ok()) {
            return known;
        }
        // Not under the lock, since making one value may ask for another.
        let made = Arc::new(make());
        all().insert(TypeId::of::<T>(), made.clone());
        made
    }
}
