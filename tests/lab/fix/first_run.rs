//! A fresh Debian, taken to a working PoCL and back with Debian's real packages.

use crate::support::Machine;

#[test]
#[ignore = "needs the lab: run tests/run"]
fn the_guided_run_takes_debian_12_without_lists_to_pocl_and_undo_takes_it_back() {
    let m = Machine::debian(12).without_apt_lists();
    let packages = m.packages();
    m.user("cldoctor check")
        .exits(1)
        .says("loader-missing")
        .says("runtime-not-installed");

    let asked = m
        .terminal("cldoctor")
        .expect("PoCL 3.1 (recommended)")
        .send("\r");
    let run = asked
        .expect("Apply this plan?")
        .send("\r")
        .give_password()
        .wait();
    run.exits(0).says("CPU: OpenCL works");

    let fixed = m.snapshot();
    m.user("cldoctor fix --yes").exits(0).says("Nothing to do");
    m.assert_unchanged(&fixed);

    m.terminal("cldoctor undo")
        .expect("Undo this?")
        .send("\r")
        .give_password()
        .wait()
        .exits(0);
    assert_eq!(m.packages(), packages);
    m.user("cldoctor check").exits(1);
    m.user("cldoctor undo").exits(0).says("Nothing to undo");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_the_guided_run_takes_debian_13_to_pocl_and_undo_spares_a_later_compiler() {
    let m = Machine::debian(13);
    let packages = m.packages();
    m.user("cldoctor check")
        .exits(1)
        .says("loader-missing")
        .says("runtime-not-installed");

    let asked = m
        .terminal("cldoctor")
        .expect("PoCL 6.0 (recommended)")
        .send("\r");
    let run = asked
        .expect("Apply this plan?")
        .send("\r")
        .give_password()
        .wait();
    run.exits(0).says("CPU: OpenCL works");

    let fixed = m.snapshot();
    m.user("cldoctor fix --yes").exits(0).says("Nothing to do");
    m.assert_unchanged(&fixed);

    m.sh("apt-get install --yes --no-install-recommends g++");
    super::sudo_without_password(&m);
    m.user("cldoctor undo --yes")
        .exits(0)
        .says("something else now needs them");
    m.user("echo 'int main() {}' >a.cc && g++ a.cc && ./a.out")
        .exits(0);
    m.sh("apt-get purge --yes --autoremove g++");
    assert_eq!(m.packages(), packages);
}
