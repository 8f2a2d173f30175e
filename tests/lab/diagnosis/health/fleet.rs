//! The files in packaging/fleet and the metrics, with the real tools that they are for.

use super::*;

const TOOLS: [Layer; 2] = [
    Layer::Pocl,
    Layer::Packages(&[
        "prometheus",
        "prometheus-node-exporter",
        "curl",
        "ansible-core",
        "slurmd",
        "slurmctld",
        "slurm-client",
        "munge",
    ]),
];

/// A port that no other machine is using, since all share the host's network.
fn free_port() -> u16 {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_node_exporter_serves_the_metrics_and_promtool_accepts_them() {
    let m = Machine::with(13, &TOOLS);
    let faulty = m.faulty_pocl("STUCK_BIT");
    m.sh("mkdir /metrics");
    for (command, status) in [("check", 0), ("health", 1)] {
        m.root(&format!(
            r#"OCL_ICD_VENDORS={faulty} cldoctor {command} --label 'a "b" \é' --format prometheus -o /metrics/{command}.prom"#
        ))
        .exits(status);
        m.sh(&format!("promtool check metrics </metrics/{command}.prom"));
    }
    assert_eq!(m.sh("ls -A /metrics"), "check.prom\nhealth.prom\n");

    let address = format!("127.0.0.1:{}", free_port());
    let _exporter = m.spawn_user(&format!(
        "prometheus-node-exporter --web.listen-address={address} --collector.disable-defaults \
         --collector.textfile --collector.textfile.directory=/metrics"
    ));
    m.root(&format!(
        "curl -s --noproxy '*' --retry 9 --retry-connrefused http://{address}/metrics"
    ))
    .says("node_textfile_scrape_error 0")
    .says(r#"cldoctor_check_ready{label="a \"b\" \\é"} 1"#)
    .says(r#"cldoctor_health_healthy{label="a \"b\" \\é"} 0"#)
    .says(r#"cldoctor_health_findings{code="memory-errors""#);
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_ansible_collects_reports_that_compare_reads() {
    let m = Machine::with(13, &TOOLS);
    let faulty = m.faulty_pocl("STUCK_BIT");
    m.write(
        "/playbook.yml",
        include_str!("../../../../packaging/fleet/playbook.yml"),
    );
    m.install(
        "/faulty-python",
        format!("#!/bin/sh\nOCL_ICD_VENDORS={faulty} exec python3 \"$@\""),
    );
    m.write(
        "/inventory",
        "sound\nfaulty ansible_python_interpreter=/faulty-python\ngone ansible_python_interpreter=/bin/false\n",
    );
    m.spawn_user(
        "cd; LANG=C.UTF-8 ansible-playbook -c local -f 1 -i /inventory /playbook.yml \
         -e cldoctor_binary=/usr/local/bin/cldoctor </dev/null 2>&1 | cat",
    )
    .patience(300)
    .wait()
    .says("PLAY RECAP");

    let comparison = m
        .user("cd; cldoctor compare reports --format json")
        .exits(1);
    let odd_ones = comparison.json()["odd_ones"].as_array().unwrap().clone();
    let faults: Vec<_> = odd_ones
        .iter()
        .filter(|it| it["reason"] != "slower")
        .map(|it| [&it["name"], &it["reason"]])
        .collect();
    assert_eq!(
        faults,
        [["faulty", "unhealthy"], ["reports/gone.json", "damaged"]],
        "{comparison}"
    );
    assert_eq!(m.sh("find /tmp -name cldoctor"), "");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn slow_slurm_drains_a_faulty_node_and_leaves_a_sound_one() {
    const CHECK: &str = "/usr/local/sbin/slurm-health-check";
    let m = Machine::with(13, &TOOLS);
    let faulty = m.faulty_pocl("STUCK_BIT");
    m.install(
        CHECK,
        include_str!("../../../../packaging/fleet/slurm-health-check"),
    );
    m.write("/etc/slurm/cgroup.conf", "CgroupPlugin=disabled\n");
    m.write(
        "/etc/slurm/slurm.conf",
        format!(
            "ClusterName=lab\nSlurmctldHost=labhost\nSlurmctldPort={}\nSlurmdPort={}\n\
             CommunicationParameters=NoCtldInAddrAny,NoInAddrAny\n\
             StateSaveLocation=/tmp/state\nSlurmdSpoolDir=/tmp/spool\nProctrackType=proctrack/linuxproc\n\
             HealthCheckProgram={CHECK}\nHealthCheckInterval=10\nHealthCheckNodeState=IDLE\n\
             NodeName=labhost\nPartitionName=all Nodes=labhost Default=YES\n",
            free_port(),
            free_port()
        ),
    );
    m.sh("install -d -o munge /run/munge; runuser -u munge -- munged --force");
    let _daemons = [m.spawn("slurmctld -D"), m.spawn("slurmd -D")];
    let await_state = |state: &str| {
        let line = format!("until sinfo -ho %T | grep -qx {state}; do sleep 1; done; sinfo -ho %E");
        m.spawn(&line).patience(120).wait()
    };
    await_state("idle");
    m.root(CHECK).exits(0);
    m.root("sinfo -ho %T").says("idle");

    m.sh(&format!("cp {faulty}/faulty.icd {VENDORS}/pocl.icd"));
    await_state("drained").says("cldoctor: Unhealthy: error[memory-errors]");

    m.sh("scontrol update NodeName=labhost State=drain Reason=mine");
    m.root(CHECK);
    await_state("drained").says("mine");
}
