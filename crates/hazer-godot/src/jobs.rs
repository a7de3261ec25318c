//! The threads that make textures. None may outlive the library's code.

use std::sync::{Mutex, PoisonError};
use std::thread::JoinHandle;

use hazer_runtime::Executor;

static THREADS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

pub const IN_BACKGROUND: Executor = Executor::Background(|job| {
    let mut threads = THREADS.lock().unwrap_or_else(PoisonError::into_inner);
    threads.retain(|thread| !thread.is_finished());
    threads.push(std::thread::spawn(job));
});

pub fn wait_for_all() {
    // A thread that has panicked has said so.
    THREADS.lock().unwrap_or_else(PoisonError::into_inner).drain(..).for_each(|thread| _ = thread.join());
}
