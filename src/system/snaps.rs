//! What snapd says of a snap.

use crate::facts::Snap;

/// Reads what `snap connections NAME` prints.
pub fn with_connections(name: &str, listing: &str) -> Snap {
    let mut snap = Snap {
        name: name.into(),
        ..Snap::default()
    };
    for line in listing.lines() {
        if let ["opengl", plug, slot, ..] = Vec::from_iter(line.split_whitespace())[..] {
            snap.plug = plug.split_once(':').map(|(_, plug)| plug.into());
            snap.is_connected = slot != "-";
        }
    }
    snap
}
