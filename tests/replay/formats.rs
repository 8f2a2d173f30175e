//! Every other kind of output that needs no machine, and the flags and JSON fields that scripts rely on.

/// Each snapshot's name, with its command line.
pub const ALL: [(&str, &str); 33] = [
    (
        "format-check-verbose-faults",
        "check --verbose --from tests/fixtures/capture-v1.json",
    ),
    (
        "format-check-json-faults",
        "check --format json --from tests/fixtures/capture-v1.json",
    ),
    (
        "format-check-junit-faults",
        "check --format junit --from tests/fixtures/capture-v1.json",
    ),
    (
        "format-check-github-faults",
        "check --format github --from tests/fixtures/capture-v1.json",
    ),
    (
        "format-check-verbose-ready",
        "check --verbose --from tests/fixtures/nvidia/as-found.json",
    ),
    (
        "format-check-json-ready",
        "check --format json --from tests/fixtures/nvidia/as-found.json",
    ),
    (
        "format-check-junit-ready",
        "check --format junit --from tests/fixtures/nvidia/as-found.json",
    ),
    (
        "format-check-github-ready",
        "check --format github --from tests/fixtures/nvidia/as-found.json",
    ),
    (
        "format-plan-text",
        "fix --dry-run --format text --from tests/fixtures/capture-v1.json",
    ),
    (
        "format-plan-json",
        "fix --dry-run --format json --from tests/fixtures/capture-v1.json",
    ),
    (
        "format-plan-sh",
        "fix --dry-run --format sh --from tests/fixtures/capture-v1.json",
    ),
    (
        "format-recommend-text",
        "recommend --gpu 10de:2684 --os debian:12 --arch x86_64 --format text",
    ),
    ("format-explain-text", "explain -11 --format text"),
    (
        "format-recommend-json",
        "recommend --gpu 10de:2684 --os debian:12 --arch x86_64 --format json",
    ),
    ("format-explain-json", "explain -11 --format json"),
    (
        "format-check-markdown",
        "check --format markdown --from tests/fixtures/capture-v1.json",
    ),
    (
        "format-check-korean",
        "check --lang ko --from tests/fixtures/capture-v1.json",
    ),
    (
        "format-plan-russian",
        "fix --dry-run --lang ru --from tests/fixtures/capture-v1.json",
    ),
    ("format-help-example", "example --help"),
    ("format-explain-list", "explain"),
    ("format-check-schema", "generate check-schema"),
    ("format-plan-schema", "generate plan-schema"),
    ("format-devices-schema", "generate devices-schema"),
    ("format-help", "--help"),
    ("format-help-check", "check --help"),
    ("format-help-fix", "fix --help"),
    ("format-help-undo", "undo --help"),
    ("format-help-recommend", "recommend --help"),
    ("format-help-devices", "devices --help"),
    ("format-help-build", "build --help"),
    ("format-help-explain", "explain --help"),
    ("format-help-capture", "capture --help"),
    ("format-help-generate", "generate --help"),
];
