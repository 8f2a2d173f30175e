//! Who owns a file, and who may read or change it.

use std::path::Path;
use std::{fs, io};

use super::{entry, native, real_path};

/// Whether only root can change what `path` leads to.
#[cfg(unix)]
pub fn is_root_only(path: impl AsRef<Path>) -> bool {
    const MAX_LINKS: u8 = 8;
    let Ok(path) = std::path::absolute(native(path)) else {
        return false;
    };
    is_root_only_within(&path, MAX_LINKS)
}

/// Judges `path` and every folder above it. What cannot be read counts as unsafe.
#[cfg(unix)]
fn is_root_only_within(path: &Path, links_left: u8) -> bool {
    const STICKY: u32 = 0o1000;
    for part in path.ancestors() {
        let Ok(metadata) = fs::symlink_metadata(part) else {
            return false;
        };
        let rights = Rights::of(&metadata);
        // This goes for a link too: even in a sticky folder, its owner can replace it.
        if rights.uid != 0 {
            return false;
        }
        let is_safe = if metadata.is_symlink() {
            leads_to_root_only(part, links_left)
        } else {
            // In a sticky folder such as /tmp, others cannot replace root's entries.
            let is_sticky_parent = part != path && rights.mode & STICKY != 0;
            is_sticky_parent || !rights.lets_others_write()
        };
        if !is_safe {
            return false;
        }
    }
    true
}

#[cfg(unix)]
fn leads_to_root_only(link: &Path, links_left: u8) -> bool {
    let Some(folder) = link.parent() else {
        return false;
    };
    let Ok(target) = fs::read_link(link) else {
        return false;
    };
    links_left > 0 && is_root_only_within(&folder.join(target), links_left - 1)
}

#[cfg(windows)]
pub fn is_root_only(path: impl AsRef<Path>) -> bool {
    crate::system::windows::folders::is_protected(path.as_ref())
}

/// A file's permission bits, owner and group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub struct Rights {
    pub mode: u32,
    pub uid: u32,
    pub gid: u32,
}

impl Rights {
    pub const PUBLIC: Self = Self {
        mode: 0o644,
        uid: 0,
        gid: 0,
    };
    pub const PRIVATE: Self = Self {
        mode: 0o600,
        uid: 0,
        gid: 0,
    };

    /// This user's, and readable by all.
    pub fn own_and_public() -> Self {
        Self {
            #[cfg(unix)]
            uid: nix::unistd::geteuid().as_raw(),
            #[cfg(unix)]
            gid: nix::unistd::getegid().as_raw(),
            ..Self::PUBLIC
        }
    }

    #[cfg(unix)]
    pub fn of(metadata: &fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self {
            mode: metadata.mode() & 0o7777,
            uid: metadata.uid(),
            gid: metadata.gid(),
        }
    }

    #[cfg(windows)]
    pub fn of(_: &fs::Metadata) -> Self {
        Self::PUBLIC
    }

    /// Whether everybody may write, or a group other than root's.
    #[cfg(unix)]
    fn lets_others_write(self) -> bool {
        let everybody_writes = self.mode & 0o002 != 0;
        let group_writes = self.mode & 0o020 != 0;
        everybody_writes || (group_writes && self.gid != 0)
    }

    /// The owner first, since changing that clears a setuid bit.
    #[cfg(unix)]
    pub fn give_to(self, path: &Path) -> io::Result<()> {
        std::os::unix::fs::lchown(path, Some(self.uid), Some(self.gid))?;
        if path.is_symlink() {
            return Ok(());
        }
        fs::set_permissions(
            path,
            std::os::unix::fs::PermissionsExt::from_mode(self.mode),
        )
    }

    #[cfg(windows)]
    pub fn give_to(self, _: &Path) -> io::Result<()> {
        Ok(())
    }
}

/// Whether every user may read `path`, by its mode and those of the folders above it.
pub fn is_public(path: &Path) -> bool {
    let real = native(real_path(path));
    let mode = |path: &Path| entry(path).map_or(0, |metadata| Rights::of(&metadata).mode);
    let is_readable = mode(&real) & 0o004 != 0;
    let mut folders = real.ancestors().skip(1);
    is_readable && folders.all(|folder| mode(folder) & 0o001 != 0)
}

/// The outermost folder above `path`, or else `path` itself, whose mode keeps other users out.
#[cfg(target_os = "linux")]
pub fn closed_to_others_at(path: &str) -> Option<String> {
    const READ: u32 = 0o004;
    const ENTER: u32 = 0o001;
    for spelling in [native(path), native(real_path(path))] {
        let lacks = |part: &Path, right| {
            fs::metadata(part).is_ok_and(|metadata| Rights::of(&metadata).mode & right == 0)
        };
        let folders = spelling.ancestors().skip(1);
        if let Some(folder) = folders.filter(|folder| lacks(folder, ENTER)).last() {
            return Some(real_path(folder));
        }
        if lacks(&spelling, READ) {
            return Some(real_path(spelling));
        }
    }
    None
}

/// The outermost folder above `path`, or else `path` itself, that this user may not open.
pub fn closed_at(path: &str) -> Option<String> {
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    let path = native(path);
    let parts = path.ancestors();
    let hidden = parts.filter(|part| fs::metadata(part).is_err_and(is_denied));
    if let Some(outermost_hidden) = hidden.last() {
        return outermost_hidden.parent().map(real_path);
    }
    super::open(&path)
        .is_err_and(is_denied)
        .then(|| real_path(&path))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn roots_own_group_may_write() {
        for (mode, gid, expected) in [
            (0o755, 5, false),
            (0o775, 0, false),
            (0o775, 5, true),
            (0o757, 0, true),
        ] {
            let rights = Rights { mode, uid: 0, gid };
            assert_eq!(rights.lets_others_write(), expected, "{rights:?}");
        }
    }

    #[test]
    fn a_file_that_anybody_may_write_and_a_circle_of_links_are_not_root_only() {
        let folder = tempfile::tempdir().unwrap();
        let open = folder.path().join("open");
        fs::write(&open, "").unwrap();
        fs::set_permissions(&open, fs::Permissions::from_mode(0o666)).unwrap();
        symlink("open", folder.path().join("link")).unwrap();
        symlink("circle", folder.path().join("circle")).unwrap();
        for name in ["open", "link", "circle", "absent"] {
            assert!(!is_root_only(folder.path().join(name)), "{name}");
        }
    }
}
