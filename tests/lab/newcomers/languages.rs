//! The language reaches every process of a run, and nothing that programs read or that is stored.

use super::guided::LOCALES;
use crate::fix::miniature::{hook, machine, nvidia_machine};

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_prompt_takes_the_languages_own_words_and_the_receipt_stays_english() {
    let m = machine(13);
    let before = m.snapshot();
    for (tag, no) in [("ru", "Нет"), ("ko", "아니요"), ("it", "no")] {
        let asked = m
            .terminal(&format!("cldoctor fix --lang {tag}"))
            .expect("apt-get")
            .expect(" [");
        asked.send(&format!("{no}\r")).wait().exits(1);
    }
    m.assert_unchanged(&before);

    let asked = m
        .terminal("cldoctor fix --lang ru")
        .expect("apt-get")
        .expect(" [");
    let run = asked.send("да\r").give_password().wait();
    run.exits(0).says("==> Установить").says("Готово:");
    let receipts = m.sh("cat /var/lib/cldoctor/receipts/*");
    assert!(
        receipts.is_ascii() && receipts.contains("Install pocl-opencl-icd"),
        "{receipts}"
    );
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_failure_as_root_is_told_in_the_users_language() {
    let m = machine(13);
    hook(&m, "libpocl2.preinst", "exit 1");
    let run = m.root("cldoctor fix --yes --lang ko").exits(1);
    let run = run.lacks("the step").lacks("Nothing was changed");
    assert!(!run.stderr.is_ascii());
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn formats_for_programs_are_the_same_in_every_language() {
    let m = nvidia_machine(13);
    m.user("cldoctor capture -o c.json").exits(0);
    for command in [
        "capture",
        "check --quiet",
        "check --from c.json --format json",
        "check --format junit",
        "check --format github",
        "check --from c.json --format prometheus",
        "fix --dry-run --format json",
        "fix --dry-run --format sh",
        "recommend --format json",
        "explain loader-missing --format json",
    ] {
        let english = m.user(&format!("cldoctor {command}")).stdout;
        assert!(!english.is_empty(), "{command}");
        for locale in &LOCALES[1..] {
            let line = format!("LANG={locale}.UTF-8 cldoctor {command} --lang {locale}");
            assert_eq!(m.user(&line).stdout, english, "{line}");
        }
    }
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn a_language_is_chosen_only_where_its_letters_can_be_shown() {
    let m = machine(13);
    for (before, after, expected) in [
        ("LANG=ko_KR.UTF-8", "", "준비 안 됨:"),
        ("LANG=ko_KR.UTF-8 TERM=linux", "", "Not ready:"),
        ("LANG=ru_RU.UTF-8 TERM=linux", "", "Не готово:"),
        ("LANG=ru_RU.KOI8-R", "", "Not ready:"),
        ("LANG=ru_RU.UTF-8 LC_ALL=C.UTF-8", "", "Not ready:"),
        ("LANG=en_US.UTF-8 LANGUAGE=de:it", "", "Non pronto:"),
        ("LANG=C", "--lang ru", "Не готово:"),
        ("LANG=it_IT.UTF-8", "--lang en", "Not ready:"),
        ("LANG=it_IT.UTF-8", "--format markdown", "Not ready:"),
    ] {
        m.user(&format!("{before} cldoctor check {after}"))
            .exits(1)
            .says(expected);
    }
    m.user("cldoctor --lang xx").exits(2).says("en, it, ko, ru");
}
