//! What long work is doing now, for a spinner to show.

use std::sync::Mutex;

static ACTIVITY: Mutex<String> = Mutex::new(String::new());

pub fn show(activity: String) {
    if let Ok(mut current) = ACTIVITY.lock() {
        *current = activity;
    }
}

pub fn current() -> String {
    ACTIVITY.lock().map(|it| it.clone()).unwrap_or_default()
}
