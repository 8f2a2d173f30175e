//! A command on a real terminal, driven as a person would.

use super::namespace::USER;
use super::process::Process;
use super::run::{Run, unwrapped};
use super::{Machine, quote};

/// Set by `scripts/bootstrap.sh`.
const PASSWORD: &str = "lab-password";

pub struct Terminal<'machine> {
    process: Process<'machine>,
    /// How much of the unwrapped output earlier calls of `expect` have passed.
    seen: usize,
}

impl Machine {
    /// Starts a shell line as `tester` on a controlling terminal of 80 by 24.
    pub fn terminal(&self, line: &str) -> Terminal<'_> {
        // script(1) makes the terminal inside the machine, where sudo can find its name.
        let session = quote(&format!("stty cols 80 rows 24; {line}"));
        let script = format!("TERM=xterm script -qe --echo always -c {session} /dev/null");
        Terminal {
            process: self.namespace.start(USER, &script),
            seen: 0,
        }
    }
}

impl Terminal<'_> {
    /// Waits for `text` to appear after the previous match, however it is wrapped or coloured.
    #[track_caller]
    pub fn expect(mut self, text: &str) -> Self {
        let text = unwrapped(text);
        self.seen += self.process.await_output(&text, |output| {
            Some(unwrapped(output).get(self.seen..)?.find(&text)? + text.len())
        });
        self
    }

    /// The lines that a person would see so far, with those that have scrolled away.
    pub fn lines(&self) -> Vec<String> {
        let output = self
            .process
            .await_output("anything", |output| Some(output.to_owned()));
        // A spinner draws each frame over the one before, and clears the last.
        let shown = |line: &str| {
            let last_frame = line.rsplit('\r').next().unwrap();
            console::strip_ansi_codes(last_frame).trim_end().to_owned()
        };
        output.split("\r\n").map(shown).collect()
    }

    /// Types `keys`. Enter is `"\r"`.
    #[track_caller]
    pub fn send(mut self, keys: &str) -> Self {
        self.process.send(keys.as_bytes());
        self
    }

    #[track_caller]
    pub fn ctrl_c(self) -> Self {
        self.send("\x03")
    }

    /// Waits for sudo's prompt and answers it.
    #[track_caller]
    pub fn give_password(self) -> Self {
        self.expect(&format!("password for {USER}:"))
            .send(&format!("{PASSWORD}\r"))
    }

    /// Waits for the end. The result's `stdout` is all that the terminal received.
    #[track_caller]
    pub fn wait(self) -> Run {
        self.process.finish()
    }
}
