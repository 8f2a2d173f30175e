#!/usr/bin/env python3
"""Runs `cldoctor health` beside clpeak on one device, and exits 1 if it misses a target.

Usage: benches/health.py PLATFORM:DEVICE [RUNS]
cldoctor and clpeak must be on PATH. docs/performance.md has the results.
"""

import json
import re
import statistics
import subprocess
import sys
import time
from typing import Any

# The least share of clpeak's best figure, and the most seconds for one run.
GPU_TARGETS = {"memory": 1.03, "fp32": 0.99, "fp64": 0.99, "to_device": 0.95, "from_device": 0.95}
CPU_TARGETS = dict.fromkeys(GPU_TARGETS, 0.9)
GPU_SECONDS = 5
CPU_SECONDS = 30


def best_of_clpeak(device: str, test: str, rows: str) -> float:
    platform_number, device_number = device.split(":")
    command = ["clpeak", "-p", platform_number, "-d", device_number, test]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return max(map(float, re.findall(rf"^ +(?:{rows}).*: ([\d.]+)$", output, re.MULTILINE)))


def clpeak(device: str, is_gpu: bool) -> dict[str, float]:
    # A CPU maps a buffer without moving it, which is no transfer.
    transfer = best_of_clpeak(device, "--transfer-bandwidth", "enqueue" if is_gpu else "enqueue(?:Read|Write)")
    return {
        "memory": best_of_clpeak(device, "--global-bandwidth", "float"),
        "fp32": best_of_clpeak(device, "--compute-sp", "float"),
        "fp64": best_of_clpeak(device, "--compute-dp", "double"),
        "to_device": transfer,
        "from_device": transfer,
    }


def health(device: str) -> tuple[float, dict[str, Any]]:
    """The seconds that one run takes, and what it reports of the device. An unhealthy run ends the benchmark."""
    command = ["cldoctor", "health", "--device", device, "--format", "json"]
    started = time.monotonic()
    run = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if run.returncode != 0:
        sys.exit(run.stdout)
    return time.monotonic() - started, json.loads(run.stdout)["devices"][0]


def main(device: str, runs: str = "20") -> bool:
    seconds, reports = zip(*(health(device) for _ in range(int(runs))))
    is_gpu = reports[0]["type"] == "gpu"
    limit = GPU_SECONDS if is_gpu else CPU_SECONDS
    print(f"{reports[0]['name']}: {runs} healthy runs over {reports[0]['memory']['tested_bytes'] / 2**30:.1f} GiB")
    print(f"seconds      median {statistics.median(seconds):.2f}, slowest {max(seconds):.2f}, target {limit}")
    all_met = max(seconds) <= limit

    peaks = clpeak(device, is_gpu)
    for figure, target in (GPU_TARGETS if is_gpu else CPU_TARGETS).items():
        field = figure + ("_gflops" if figure.startswith("fp") else "_gbps")
        median = statistics.median(report["speed"][field] for report in reports)
        share = median / peaks[figure]
        print(f"{figure:12} median {median:.1f}, clpeak {peaks[figure]:.1f}: {share:.3f} times, target {target}")
        all_met &= share >= target
    print("PASSED" if all_met else "FAILED")
    return all_met


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    sys.exit(0 if main(*sys.argv[1:]) else 1)
