//! What `build` says of each kernel, beside what real runtimes do at a launch.

use serde_json::Value;

use crate::support::{Layer, Machine};

const KERNELS: &str = "
kernel void add(global int *tile) { tile[get_global_id(0)]++; }
kernel __attribute__((reqd_work_group_size(8192, 1, 1))) void big(global int *a) { a[0] = 1; }
#define SHARE(name, count) kernel void name(global int *a) { \\
    local int t[count]; local int u[24]; t[get_local_id(0)] = u[a[3]] = a[0]; \\
    barrier(CLK_LOCAL_MEM_FENCE); a[1] = t[a[2]] + u[a[4]]; }
SHARE(hog, 4000000)
SHARE(tile, 1000)
";

/// Launches `add` with the global and the local size that it is given, such as 8x8.
const LAUNCH: &str = "
import sys, pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
add = cl.Program(context, 'kernel void add(global int *a) { a[0]++; }').build().add
add(queue, *(tuple(map(int, sizes.split('x'))) for sizes in sys.argv[1:]), cl.Buffer(context, 0, 4)).wait()
";

fn kernels(m: &Machine, line: &str) -> Vec<Value> {
    let report = m.user(&format!("{line} --format json")).json();
    report["devices"][0]["kernels"].as_array().unwrap().clone()
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn kernels_that_can_never_launch_are_named_on_each_runtime() {
    for (release, runtime) in [(12, Layer::Pocl), (13, Layer::Pocl), (13, Layer::Rusticl)] {
        let m = Machine::with(release, &[runtime]);
        m.write("/k.cl", KERNELS);
        let build = "RUSTICL_ENABLE=llvmpipe cldoctor build /k.cl";
        let listed = kernels(&m, build);
        let never = listed
            .iter()
            .filter(|kernel| !kernel["never_launches"].is_null());
        assert_eq!(
            Vec::from_iter(never.map(|kernel| &kernel["name"])),
            ["big", "hog"]
        );
        assert_eq!(listed[0]["local_memory"], 0);
        assert_eq!(listed[3]["local_memory"], 4096);
        m.user(build).exits(0).says("can never be launched");
        m.user(&format!("{build} --local 8")).exits(1);
        m.user(&format!("{build} --local 8 --kernel tile"))
            .exits(0)
            .lacks("hog");
        m.user(&format!("{build} --kernel tiles"))
            .exits(2)
            .says("add, big, hog, tile");
    }
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn sizes_are_valid_exactly_where_a_real_launch_succeeds() {
    let m = super::with_tools();
    m.write("/k.cl", "kernel void add(global int *a) { a[0]++; }");
    m.write("/launch.py", LAUNCH);
    let launches = |global: &str, local: &str| {
        m.user(&format!("python3 /launch.py {global} {local}"))
            .status
            == 0
    };
    let typed = |sizes: &Value| sizes.to_string().replace(',', "x").replace(['[', ']'], "");
    for (global, local, is_valid) in [
        ("4096", "4096", true),
        ("1009", "64", false),
        ("128x128", "128x64", false),
    ] {
        let verdict = &kernels(
            &m,
            &format!("cldoctor build /k.cl --global {global} --local {local}"),
        )[0]["launch"];
        assert_eq!(
            (&verdict["valid"], launches(global, local)),
            (&is_valid.into(), is_valid)
        );
        let suggestions = verdict["suggestions"].as_array().unwrap();
        assert_eq!(suggestions.is_empty(), is_valid);
        for sizes in suggestions {
            assert!(
                launches(&typed(&sizes["global"]), &typed(&sizes["local"])),
                "{sizes}"
            );
        }
    }
    m.user("cldoctor build /k.cl --global 8x8 --local 8")
        .exits(2)
        .says("same number of dimensions");
}

#[test]
#[ignore = "needs the lab: run tests/run"]
fn host_code_and_a_file_with_no_kernel_are_recognised() {
    let m = Machine::with(13, &[Layer::Pocl]);
    m.user("cldoctor example c; cldoctor example --python c")
        .exits(0);
    for file in ["c/hello.c", "c/hello.py"] {
        m.user(&format!("cldoctor build {file}"))
            .exits(1)
            .says("not a kernel")
            .lacks("-I FOLDER");
    }
    m.write("/helper.cl", "int twice(int a) { return 2 * a; }");
    m.user("cldoctor build /helper.cl")
        .exits(0)
        .says("has no kernel");
}
