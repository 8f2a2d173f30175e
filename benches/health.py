#!/usr/bin/env python3
"""Runs `cldoctor health` beside clpeak on one device, and exits 1 if it misses a target.

Usage: benches/health.py PLATFORM:DEVICE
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
RUNS = 20
# A CPU shares its memory with other work, so there the two programs take turns.
CPU_TURNS = 5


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


def main(device: str) -> bool:
    _, first = health(device)
    is_gpu = first["type"] == "gpu"
    targets, limit, turns = (GPU_TARGETS, GPU_SECONDS, 1) if is_gpu else (CPU_TARGETS, CPU_SECONDS, CPU_TURNS)
    runs, peaks = [], []
    for _ in range(turns):
        runs += [health(device) for _ in range(RUNS // turns)]
        peaks.append(clpeak(device, is_gpu))

    seconds, reports = zip(*runs)
    print(f"{first['name']}: {RUNS} healthy runs over {first['memory']['tested_bytes'] / 2**30:.1f} GiB")
    print(f"seconds      median {statistics.median(seconds):.2f}, slowest {max(seconds):.2f}, target {limit}")
    all_met = max(seconds) <= limit
    for figure, target in targets.items():
        field = figure + ("_gflops" if figure.startswith("fp") else "_gbps")
        own = statistics.median(report["speed"][field] for report in reports)
        peak = statistics.median(turn[figure] for turn in peaks)
        print(f"{figure:12} median {own:.1f}, clpeak {peak:.1f}: {own / peak:.3f} times, target {target}")
        all_met &= own / peak >= target
    print("PASSED" if all_met else "FAILED")
    return all_met


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(0 if main(sys.argv[1]) else 1)
