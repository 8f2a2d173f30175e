//! Lays text out for a terminal or a log.

use std::ffi::OsString;

use console::Term;

use crate::facts::{shell, text};
use crate::messages::Language;

const WIDEST: usize = 110;
const NARROWEST: usize = 20;
/// Text wraps under its own start only after a label of at most this width.
const WIDEST_HANGING_LABEL: usize = 23;

/// What the place that text goes to can show.
#[derive(Clone, Copy, Default)]
pub struct Style {
    /// `None` in a log or a pipe, where whole lines are easier to search.
    pub width: Option<usize>,
    pub unicode: bool,
    pub colour: bool,
}

impl Style {
    /// For a file or a document, which is UTF-8 whatever the terminal is.
    pub const FILE: Self = Self {
        width: None,
        unicode: true,
        colour: false,
    };

    pub fn of_stdout() -> Self {
        Self::of(&Term::stdout())
    }

    pub fn of_stderr() -> Self {
        Self::of(&Term::stderr())
    }

    /// The console of Windows takes Unicode whatever its code page is.
    pub fn takes_unicode(self) -> bool {
        self.unicode || cfg!(windows)
    }

    /// Whoever has asked for a language can see its letters, whatever their locale says.
    fn shows_any_letter(self) -> bool {
        self.takes_unicode() || Language::current() != Language::ENGLISH
    }

    fn of(terminal: &Term) -> Self {
        let mut style = Self {
            width: None,
            unicode: locale_is_utf8(|name| std::env::var_os(name)),
            // False for a pipe, with `NO_COLOR`, and with `TERM=dumb`.
            colour: terminal.features().colors_supported(),
        };
        if terminal.is_term() {
            let (_rows, columns) = terminal.size();
            style.width = Some(usize::from(columns).clamp(NARROWEST, WIDEST));
            // Windows has no locale variables, so there it depends on the terminal program.
            style.unicode |= cfg!(windows) && supports_unicode::supports_unicode();
        }
        style
    }
}

/// `supports_unicode` cannot do this part: it misreads an empty `LC_ALL`, and `sr_RS.UTF-8@latin`.
fn locale_is_utf8(variable: impl Fn(&str) -> Option<OsString>) -> bool {
    for name in ["LC_ALL", "LC_CTYPE", "LANG"] {
        let locale = variable(name).unwrap_or_default();
        if !locale.is_empty() {
            let locale = locale.to_string_lossy().to_lowercase();
            return locale.replace('-', "").contains("utf8");
        }
    }
    false
}

/// What a label means to the reader, which decides its colour and its mark.
#[derive(Clone, Copy)]
pub enum Tone {
    Plain,
    Strong,
    Good,
    Bad,
    Caution,
    Faint,
}

/// Text that is put together line by line. Nothing added to it can control a terminal or a CI system.
pub struct Page {
    pub style: Style,
    out: String,
}

impl Page {
    pub fn new(style: Style) -> Self {
        Self {
            style,
            out: String::new(),
        }
    }

    pub fn mark(&self, tone: Tone) -> &'static str {
        match (tone, self.style.unicode) {
            (Tone::Good, true) => "✓",
            (Tone::Good, false) => "+",
            (Tone::Bad, true) => "✗",
            (Tone::Bad, false) => "x",
            (Tone::Caution, _) => "!",
            _ => "-",
        }
    }

    pub fn line(&mut self, indent: usize, text: &str) {
        self.labelled(indent, "", Tone::Plain, text);
    }

    /// A line in bold.
    pub fn heading(&mut self, text: &str) {
        self.labelled(0, text, Tone::Strong, "");
    }

    /// A line that starts with "note:".
    pub fn note(&mut self, indent: usize, text: &str) {
        self.tagged(indent, &message!(report_label_note), Tone::Caution, text);
    }

    /// An item of a numbered list.
    pub fn numbered(&mut self, number: usize, text: &str) {
        self.tagged(2, &format!("{number}."), Tone::Strong, text);
    }

    /// Like [`Self::labelled`], with a space between the label and the text.
    pub fn tagged(&mut self, indent: usize, label: &str, tone: Tone, text: &str) {
        self.labelled(indent, &format!("{label} "), tone, text);
    }

    /// `label` in its tone, and directly after it `text`, which is wrapped.
    pub fn labelled(&mut self, indent: usize, label: &str, tone: Tone, text: &str) {
        let label = self.sanitize(label);
        let text = self.sanitize(text);
        let start = " ".repeat(indent) + &label;
        let width = self.style.width.unwrap_or(usize::MAX / 2);
        let hang = " ".repeat(hanging_indent(indent, &start, width));
        let options = textwrap::Options::new(width)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .initial_indent(&start)
            .subsequent_indent(&hang);
        for (number, line) in textwrap::wrap(&text, options).iter().enumerate() {
            let mut line = if line.is_empty() {
                escape_ci_commands(start.trim_end())
            } else {
                escape_ci_commands(line)
            };
            if number == 0 && !label.is_empty() {
                let label = label.trim_end();
                line = line.replacen(label, &self.paint(tone, label), 1);
            }
            self.out += &line;
            self.out.push('\n');
        }
    }

    /// A command to paste, which must work whatever the terminal's encoding is.
    pub fn command(&mut self, indent: usize, line: &str) {
        let line = if self.style.shows_any_letter() {
            line.into()
        } else {
            shell::in_ascii(line)
        };
        self.push_unwrapped(indent, &text::printable(&line));
    }

    /// A line that must survive copying, so it is never wrapped.
    pub fn verbatim(&mut self, indent: usize, text: &str) {
        self.push_unwrapped(indent, &self.sanitize(text));
    }

    /// An empty line, unless it would be the first line or follow another.
    pub fn blank(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    pub fn finish(self) -> String {
        self.out
    }

    fn push_unwrapped(&mut self, indent: usize, line: &str) {
        self.out += &escape_ci_commands(&format!("{}{line}\n", " ".repeat(indent)));
    }

    /// Escapes control characters, and letters that the terminal cannot show.
    fn sanitize(&self, text: &str) -> String {
        let text = text::printable(text);
        if self.style.unicode || text.is_ascii() {
            return text;
        }
        let text = text.replace('·', "-");
        if self.style.shows_any_letter() {
            return text;
        }
        escape_non_ascii(&text)
    }

    fn paint(&self, tone: Tone, text: &str) -> String {
        let plain = console::style(text).force_styling(self.style.colour);
        let painted = match tone {
            Tone::Plain => plain,
            Tone::Strong => plain.bold(),
            Tone::Good => plain.green().bold(),
            Tone::Bad => plain.red().bold(),
            Tone::Caution => plain.yellow().bold(),
            Tone::Faint => plain.dim(),
        };
        painted.to_string()
    }
}

/// The columns that the widest of `labels` takes on a terminal.
pub fn widest(labels: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    let widths = labels
        .into_iter()
        .map(|label| console::measure_text_width(label.as_ref()));
    widths.max().unwrap_or(0)
}

/// `format!` counts letters, of which some take two columns.
pub fn padded(label: &str, width: usize) -> String {
    console::pad_str(label, width, console::Alignment::Left, None).into_owned()
}

/// Text wraps under its own start, or under the label where that would leave it too little room.
fn hanging_indent(indent: usize, start: &str, width: usize) -> usize {
    let start_width = console::measure_text_width(start);
    if start_width <= WIDEST_HANGING_LABEL && start_width * 2 < width {
        start_width
    } else {
        indent + 2
    }
}

fn escape_non_ascii(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if character.is_ascii() {
            escaped.push(character);
        } else {
            escaped.extend(character.escape_unicode());
        }
    }
    escaped
}

/// CI systems obey commands that they find in a log.
fn escape_ci_commands(line: &str) -> String {
    let line = line
        .replace("##[", "## [")
        .replace("##vso[", "## vso[")
        .replace("##teamcity[", "## teamcity[");
    if line.trim_start().starts_with("::") {
        line.replacen("::", ": :", 1)
    } else {
        line
    }
}

/// One line that neither a terminal nor a CI system acts on, for formats that use no [`Page`].
pub fn inert_line(text: &str) -> String {
    escape_ci_commands(&text::printable(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page_of_width(width: usize) -> Page {
        Page::new(Style {
            width: Some(width),
            ..Style::FILE
        })
    }

    #[test]
    fn the_first_locale_variable_that_is_not_empty_decides() {
        for (variables, expected) in [
            (&[][..], false),
            (&[("LANG", "C")], false),
            (&[("LANG", "en_US.utf8")], true),
            (&[("LANG", "sr_RS.UTF-8@latin")], true),
            (&[("LC_ALL", ""), ("LANG", "C.UTF-8")], true),
            (&[("LC_ALL", "C"), ("LC_CTYPE", "C.UTF-8")], false),
            (&[("LC_CTYPE", "C.UTF-8"), ("LANG", "C")], true),
        ] {
            let variable = |wanted: &str| {
                let (_, value) = variables.iter().find(|(name, _)| *name == wanted)?;
                Some(OsString::from(value))
            };
            assert_eq!(locale_is_utf8(variable), expected, "{variables:?}");
        }
    }

    #[test]
    fn text_wraps_under_its_own_start() {
        let mut page = page_of_width(20);
        page.tagged(2, "abc:", Tone::Plain, "one two three four");
        assert_eq!(page.finish(), "  abc: one two three\n       four\n");
    }

    #[test]
    fn text_wraps_under_a_label_that_takes_half_of_the_line() {
        let mut page = page_of_width(20);
        page.tagged(0, "a long label:", Tone::Plain, "one two three");
        assert_eq!(page.finish(), "a long label: one\n  two three\n");
    }

    #[test]
    fn a_command_is_never_wrapped() {
        let mut page = page_of_width(20);
        page.command(2, "one two three four five six");
        assert_eq!(page.finish(), "  one two three four five six\n");
    }

    #[test]
    fn only_the_label_is_painted() {
        let mut page = Page::new(Style {
            colour: true,
            ..Style::FILE
        });
        page.tagged(0, "a:", Tone::Strong, "a: b");
        assert_eq!(page.finish(), "\x1b[1ma:\x1b[0m a: b\n");
    }

    #[test]
    fn blank_lines_neither_lead_nor_pile_up() {
        let mut page = Page::new(Style::FILE);
        page.blank();
        page.line(0, "a");
        page.blank();
        page.blank();
        assert_eq!(page.finish(), "a\n\n");
    }

    #[cfg(unix)]
    #[test]
    fn without_unicode_other_letters_are_escaped() {
        let mut page = Page::new(Style::default());
        page.line(0, "a · к");
        assert_eq!(page.finish(), "a - \\u{43a}\n");
    }

    #[test]
    fn commands_for_ci_systems_are_broken_up() {
        for (line, expected) in [
            ("  ::error::x", "  : :error::x"),
            ("a ##[error] ##vso[x]", "a ## [error] ## vso[x]"),
            ("##teamcity[x]", "## teamcity[x]"),
            ("Dpkg::Options ## x", "Dpkg::Options ## x"),
        ] {
            assert_eq!(escape_ci_commands(line), expected);
        }
    }
}
