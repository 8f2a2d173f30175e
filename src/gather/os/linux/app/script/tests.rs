//! Each script is also run by a real shell, with a program that prints what it was given.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::*;

/// What following the script gives for `LD_LIBRARY_PATH`, and what running it does.
fn followed_and_real(script: &str) -> (Option<Value>, String) {
    let folder = tempfile::tempdir().unwrap();
    let root = PathBuf::from(files::real_path(folder.path())).join("my app");
    let program = root.join("bin/program");
    std::fs::create_dir_all(root.join("bin")).unwrap();
    std::fs::write(&program, "#!/bin/sh\necho \"<${LD_LIBRARY_PATH-unset}>\"").unwrap();
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::write(root.join("settings"), "export LD_LIBRARY_PATH=/sourced\n").unwrap();
    let path = files::show(root.join("start"));
    std::fs::write(&path, script).unwrap();

    let environment = [("PATH", "/usr/bin:/bin"), ("LD_LIBRARY_PATH", "/old")];
    let environment: Environment = environment.map(|(k, v)| (k.into(), v.into())).into();
    let start = follow(&path, &environment).map(|mut start| {
        assert_eq!(
            files::real_path(start.program),
            files::show(&program),
            "{script}"
        );
        let change = start.changes.remove("LD_LIBRARY_PATH");
        change.unwrap_or(Value::Known("/old".into()))
    });
    let mut bash = Command::new("bash");
    let output = bash.arg(&path).env_clear().envs(&environment).output();
    (start, String::from_utf8(output.unwrap().stdout).unwrap())
}

#[test]
fn the_usual_scripts_are_followed_as_a_shell_runs_them() {
    for script in [
        r#"HERE="$(dirname "$(readlink -f "$0")")"
           export LD_LIBRARY_PATH="$HERE/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
           exec "$HERE/bin/program" "$@""#,
        r#"cd "`dirname "$0"`" || exit 1; LD_LIBRARY_PATH=$PWD/lib:$LD_LIBRARY_PATH ./bin/program $*; echo done"#,
        r#"DIR=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" >/dev/null 2>&1 && pwd) # it's here
           if [ -z "$LD_LIBRARY_PATH" ]; then LD_LIBRARY_PATH=/a
           elif [ ! -d "$DIR/bin" ]; then LD_LIBRARY_PATH=/b
           else LD_LIBRARY_PATH+=':/c d'; fi
           "$DIR"/bin/program \
               --flag"#,
        r#"usage() {
               cat <<EOF
exec /bin/true; don't
EOF
           }
           case "$1" in -h|--help) usage; exit;; esac
           unset LD_LIBRARY_PATH
           exec env OTHER="$(date)" "${0%/*}/bin/program""#,
        r#"[ -f "${0%/*}/settings" ] && . "${0%/*}/settings"
           [ -f /no/such/file ] && . /no/such/file
           PATH="${0%/*}/bin:$PATH"; exec 2>/dev/null; program"#,
        r#"unset LD_LIBRARY_PATH; set -a; LD_LIBRARY_PATH=/all; "${0%/*}/bin/program" 2>&1 | tee /dev/null"#,
        r#"LD_LIBRARY_PATH=/only/for/this true; export LD_LIBRARY_PATH=${NONE:-/default}; "${0%/*}/bin/program" &"#,
    ] {
        let (followed, real) = followed_and_real(script);
        let value = match followed {
            Some(Value::Known(value)) => value,
            Some(Value::Unset) => "unset".into(),
            other => panic!("{other:?} for {script}"),
        };
        assert!(real.contains(&format!("<{value}>")), "{value}, not {real}");
    }
}

#[test]
fn what_only_running_would_tell_is_not_guessed() {
    for setting in [
        "export LD_LIBRARY_PATH=$(uname -m)",
        "if grep -q x /etc/passwd; then LD_LIBRARY_PATH=/a; fi",
        "for part in a b; do LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$part; done",
        "case $(uname) in Linux) LD_LIBRARY_PATH=/a;; esac",
        "set_up() { export LD_LIBRARY_PATH=/a; }; set_up",
    ] {
        let script = format!("{setting}\nexec \"${{0%/*}}/bin/program\"");
        assert_eq!(
            followed_and_real(&script).0,
            Some(Value::Unknown),
            "{setting}"
        );
    }
    for script in [
        "eval \"$(echo true)\"; exec \"${0%/*}/bin/program\"",
        "uname; exec \"$(echo \"${0%/*}\")/bin/program\"",
        ". \"$0\".missing; exec \"${0%/*}/bin/program\"",
        ": \"${OTHER:=1}\"; exec \"${0%/*}/bin/program\"",
        "exec timeout 9 env LD_LIBRARY_PATH=/a \"${0%/*}/bin/program\"",
        "( export LD_LIBRARY_PATH=/a; \"${0%/*}/bin/program\" )",
        "if id; then exec env LD_LIBRARY_PATH=/a \"${0%/*}/bin/program\"; fi; exec \"${0%/*}/bin/program\"",
        "export $(echo LD_LIBRARY_PATH=/a); exec \"${0%/*}/bin/program\"",
        "exec ${0%/*}/bin/program",
        "module load cuda; exec \"${0%/*}/bin/program\"",
        "\"${0%/*}/bin/program\"; id",
        "main() { \"${0%/*}/bin/program\"; }; uname; main \"$@\"",
    ] {
        assert_eq!(followed_and_real(script).0, None, "{script}");
    }
}
