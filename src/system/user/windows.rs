//! "Root" is an elevated process. UAC keeps the same account, so there is nobody else to become.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, bail};
use windows_sys::Win32::Security::{GetTokenInformation, TokenElevation};

/// A Windows user.
pub struct Account {
    pub name: String,
}

pub fn is_root() -> bool {
    // What GetCurrentProcessToken returns: the headers define it inline.
    let token = std::ptr::without_provenance_mut((-4isize).cast_unsigned());
    let mut elevated = 0u32;
    let mut size = 0;
    // SAFETY: the answer to this query is one 32-bit integer.
    unsafe {
        GetTokenInformation(
            token,
            TokenElevation,
            (&raw mut elevated).cast(),
            4,
            &mut size,
        )
    };
    elevated != 0
}

pub fn current() -> Option<Account> {
    std::env::var("USERNAME").ok().map(|name| Account { name })
}

pub fn named(name: &str) -> Result<Account> {
    bail!(message!(
        user_cannot_switch_on_windows,
        name = format!("{name:?}")
    ))
}

/// Nothing is ever done in another account's home.
pub fn home_of(_: &Account) -> String {
    String::new()
}

pub fn sudo_caller() -> Option<Account> {
    None
}

pub fn is_member(_: &str, _: &str) -> bool {
    false
}

pub fn run_as(_: &mut Command, _: &Account) {}

pub fn elevator() -> Option<PathBuf> {
    None
}
