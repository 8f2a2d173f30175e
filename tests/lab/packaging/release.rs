//! A release on a server on loopback, which machines reach because they share the host's network.

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;

use super::{TARGET, VERSION};
use crate::support::{Layer, Machine, on_host, quote};

pub const REPOSITORY: &str = "lab/cldoctor";

/// The lab's Debian has neither curl nor wget, and a standard one has only this.
pub const WGET: Layer = Layer::Packages(&["wget"]);

/// Release files around the debug binary, which take seconds to make. The zip holds that Linux
/// binary too, and the tarball for macOS a script.
static STAGED: LazyLock<String> = LazyLock::new(|| {
    let binary = quote(env!("CARGO_BIN_EXE_cldoctor"));
    on_host(&format!(
        r#"staged=$SCRATCH/staged; rm -rf "$staged"; mkdir "$staged"
        work=$(mktemp -d); trap 'rm -rf "$work"' EXIT
        linux=cldoctor-{VERSION}-{TARGET} macos=cldoctor-{VERSION}-aarch64-apple-darwin
        mkdir -p "$work"/{{$linux,$macos}}/bin
        strip -o "$work/$linux/bin/cldoctor" {binary}
        printf '#!/bin/sh\necho for Apple silicon\n' >"$work/$macos/bin/cldoctor"
        for name in $linux $macos; do tar -C "$work" -c $name | gzip -1 >"$staged/$name.tar.gz"; done
        ln "$work/$linux/bin/cldoctor" "$work/cldoctor.exe"
        zip --quiet -1 --junk-paths "$staged/cldoctor-{VERSION}-x86_64-pc-windows-gnu.zip" "$work/cldoctor.exe"
        packaging/notices --target {TARGET} >"$work/notices"
        packaging/wheel {TARGET} "$work/$linux/bin/cldoctor" "$work/notices" "$staged""#
    ))
    .exits(0);
    format!("{}/staged", env!("CARGO_TARGET_TMPDIR"))
});

/// Takes the lab's own cldoctor off `m`, serves a release, and returns the address of its install.sh.
/// To fetch that, the machine needs [`WGET`] or curl.
pub fn serve_release(m: &Machine) -> String {
    m.sh("rm /usr/local/bin/cldoctor");
    format!("{}/install.sh", Release::staged().address)
}

/// The whole HTTP response for each path.
type Responses = Mutex<HashMap<String, Vec<u8>>>;

/// It is served until the tests end.
pub struct Release {
    pub server: String,
    pub address: String,
    notes: String,
    responses: Arc<Responses>,
}

impl Release {
    pub fn staged() -> Self {
        Self::of(&STAGED)
    }

    /// Does with the files in `dist` what the release workflow does.
    pub fn of(dist: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = format!("http://{}", listener.local_addr().unwrap());
        let path = format!("/{REPOSITORY}/releases/download/v{VERSION}");
        let address = format!("{server}{path}");

        let folder = tempfile::tempdir().unwrap();
        let (dist, copy) = (quote(dist), quote(folder.path().to_str().unwrap()));
        let script =
            format!("ln -s {dist}/cldoctor[-_]* {copy}; packaging/installers {address} {copy}");
        let notes = on_host(&script).exits(0).stdout;

        let mut responses = HashMap::new();
        for file in fs::read_dir(&folder).unwrap().map(Result::unwrap) {
            let body = fs::read(file.path()).unwrap();
            responses.insert(
                format!("{path}/{}", file.file_name().display()),
                response("200 OK", &body),
            );
        }
        let responses = Arc::new(Mutex::new(responses));
        let served = Arc::clone(&responses);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                // A client that hangs up is for its own test to notice.
                let _ = answer(&client, &served);
            }
        });
        Self {
            server,
            address,
            notes,
            responses,
        }
    }

    /// The first line of the release notes that starts with `program`.
    #[track_caller]
    pub fn line(&self, program: &str) -> &str {
        self.notes
            .lines()
            .find(|line| line.starts_with(program))
            .expect(program)
    }

    /// Changes one byte of each file whose name has this ending.
    pub fn damage(&self, ending: &str) {
        self.change(ending, |response| *response.last_mut().unwrap() ^= 1);
    }

    /// Drops the connection half way through each of them.
    pub fn cut_off(&self, ending: &str) {
        self.change(ending, |response| response.truncate(response.len() / 2));
    }

    pub fn withdraw(&self, ending: &str) {
        self.change(ending, |served| *served = not_found());
    }

    fn change(&self, ending: &str, change: impl Fn(&mut Vec<u8>)) {
        for (path, response) in self.responses.lock().unwrap().iter_mut() {
            if path.ends_with(ending) {
                change(response);
            }
        }
    }
}

fn response(status: &str, body: &[u8]) -> Vec<u8> {
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: application/octet-stream\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}

fn not_found() -> Vec<u8> {
    response("404 Not Found", b"")
}

fn answer(mut client: &TcpStream, responses: &Responses) -> io::Result<()> {
    let lines = BufReader::new(client).lines().map_while(Result::ok);
    let request = String::from_iter(lines.take_while(|line| !line.is_empty()));
    let path = request.split(' ').nth(1).unwrap_or_default();
    let found = responses.lock().unwrap().get(path).cloned();
    client.write_all(&found.unwrap_or_else(not_found))
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn its_checksums_cover_every_file() {
    let (m, release) = (Machine::with(13, &[WGET]), Release::staged());
    let address = &release.address;
    m.user(&format!(
        "wget -q {address}/SHA256SUMS; cut -c 67- SHA256SUMS | wget -q -B {address}/ -i -; sha256sum --check SHA256SUMS"
    ))
    .exits(0)
    .says(".whl: OK")
    .says(".zip: OK")
    .says("install.sh: OK")
    .says("install.ps1: OK");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn there_are_no_installers_for_an_odd_address_or_missing_files() {
    let folder = tempfile::tempdir().unwrap();
    let dist = quote(folder.path().to_str().unwrap());
    let installers =
        |address| on_host(&format!("packaging/installers {} {dist}", quote(address))).exits(2);
    installers("").says("not a plain");
    installers("http://127.0.0.1/it's").says("not a plain");
    installers("http://127.0.0.1/v1").says("run packaging/build");
    on_host(&format!("touch {dist}/cldoctor-{VERSION}-{TARGET}.tar.gz")).exits(0);
    installers("http://127.0.0.1/v1").says("run packaging/windows-zip");
}
