"""A first OpenCL program: adds two lists of numbers on a device, and checks the result.

To use another device, give its index from "cldoctor devices":  python3 hello.py 1:0
"""

import sys

import numpy as np
import pyopencl as cl

# The device that worked when this file was written.
PLATFORM = 0
DEVICE = 0

COUNT = 1000

# The kernel. The device runs it once for each work-item, many at a time.
SOURCE = """
__kernel void add(__global const int *a, __global const int *b, __global int *sum, int count) {
    int i = get_global_id(0);
    if (i < count) sum[i] = a[i] + b[i];
}
"""


def pick_device(index: str) -> cl.Device:
    try:
        platform, device = map(int, index.split(":"))
        return cl.get_platforms()[platform].get_devices()[device]
    except (ValueError, IndexError, cl.Error):
        sys.exit(f"There is no device {index}. To find out why, run: cldoctor check --app {sys.executable}")


def main() -> int:
    a = np.arange(COUNT, dtype=np.int32)
    b = 2 * a + 1
    total = np.zeros_like(a)

    device = pick_device(sys.argv[1] if len(sys.argv) > 1 else f"{PLATFORM}:{DEVICE}")
    context = cl.Context([device])
    queue = cl.CommandQueue(context)
    kernel = cl.Program(context, SOURCE).build().add

    # A kernel works on buffers, which are copies in the device's memory.
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    buffers = [cl.Buffer(context, flags, hostbuf=values) for values in (a, b, total)]

    # Work-items run in groups. A group may not be larger than the kernel's limit on this device,
    # and the total must be a whole number of groups, so it is rounded up.
    limit = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, device)
    local_size = min(limit, 64)
    global_size = (COUNT + local_size - 1) // local_size * local_size
    kernel(queue, (global_size,), (local_size,), *buffers, np.int32(COUNT))
    cl.enqueue_copy(queue, total, buffers[2])

    right = np.count_nonzero(total == a + b)
    print(f"{device.name}: {right} of {COUNT} sums are right.")
    return 0 if right == COUNT else 1


if __name__ == "__main__":
    sys.exit(main())
