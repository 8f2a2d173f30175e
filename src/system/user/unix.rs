//! Accounts and groups on Linux and macOS.

use std::env;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
#[cfg(target_os = "linux")]
use nix::unistd::{self, Gid};
use nix::unistd::{Group, Uid, User};

use crate::system::process;

pub type Account = User;

pub fn is_root() -> bool {
    Uid::effective().is_root()
}

pub fn current() -> Option<User> {
    User::from_uid(Uid::effective()).ok()?
}

/// The account with this name or numeric id.
pub fn named(name: &str) -> Result<User> {
    let user = match name.parse() {
        Ok(id) => User::from_uid(Uid::from_raw(id))?,
        Err(_) => User::from_name(name)?,
    };
    user.with_context(|| message!(user_unknown, name = format!("{name:?}")))
}

pub fn home_of(account: &Account) -> String {
    crate::system::files::show(&account.dir)
}

/// The ordinary user who started this process through sudo or doas.
pub fn sudo_caller() -> Option<User> {
    if !is_root() {
        return None;
    }
    let name = env::var("SUDO_USER").or_else(|_| env::var("DOAS_USER"));
    let user = named(&name.ok()?).ok()?;
    if user.uid.is_root() { None } else { Some(user) }
}

#[cfg(target_os = "linux")]
pub fn group_name(gid: u32) -> Option<String> {
    Some(Group::from_gid(Gid::from_raw(gid)).ok()??.name)
}

pub fn is_member(user: &str, group: &str) -> bool {
    let group = Group::from_name(group).ok().flatten();
    group.is_some_and(|group| group.mem.iter().any(|member| member == user))
}

/// The groups that this process holds.
#[cfg(target_os = "linux")]
pub fn held_groups() -> Vec<u32> {
    let extra = unistd::getgroups().unwrap_or_default();
    extra
        .into_iter()
        .chain([Gid::effective()])
        .map(Gid::as_raw)
        .collect()
}

/// The groups that a new login of `user` would hold.
#[cfg(target_os = "linux")]
pub fn listed_groups(user: &User) -> Vec<u32> {
    let name = std::ffi::CString::new(user.name.as_str()).unwrap_or_default();
    let groups = unistd::getgrouplist(&name, user.gid).unwrap_or_default();
    groups.into_iter().map(Gid::as_raw).collect()
}

/// Makes `command` start as `user`, with their groups and home.
pub fn run_as(command: &mut Command, user: &User) {
    // These point at root's folders, where the user's runtimes cannot keep a cache.
    for name in [
        "XDG_CACHE_HOME",
        "XDG_CONFIG_HOME",
        "XDG_DATA_HOME",
        "XDG_DATA_DIRS",
        "XDG_RUNTIME_DIR",
        "DBUS_SESSION_BUS_ADDRESS",
        "SUDO_USER",
        "DOAS_USER",
    ] {
        command.env_remove(name);
    }
    command
        .env("HOME", &user.dir)
        .env("USER", &user.name)
        .env("LOGNAME", &user.name);
    switch_to(command, user);
}

#[cfg(target_os = "linux")]
fn switch_to(command: &mut Command, user: &User) {
    let groups: Vec<_> = listed_groups(user).into_iter().map(Gid::from_raw).collect();
    let (uid, gid) = (user.uid, user.gid);
    let switch = move || {
        // Only root can, and the user's process needs it to try a runtime without its limits.
        crate::system::limits::make_liftable();
        unistd::setgroups(&groups)?;
        unistd::setgid(gid)?;
        Ok(unistd::setuid(uid)?)
    };
    // SAFETY: between fork and exec the closure only makes system calls, and allocates nothing.
    unsafe { command.pre_exec(switch) };
}

/// No group stands between a user and a GPU on macOS.
#[cfg(not(target_os = "linux"))]
fn switch_to(command: &mut Command, user: &User) {
    command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
}

/// The program that runs a command as root.
pub fn elevator() -> Option<PathBuf> {
    ["sudo", "doas"]
        .into_iter()
        .find_map(process::system_program)
}
