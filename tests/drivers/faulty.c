/* Real PoCL with one fault of the kind that failing hardware has. The macro FAULT names it. */
#define _GNU_SOURCE
#include <stdio.h>
#include <time.h>

#include "wrap_pocl.h"

enum { STUCK_BIT, ALIASED, CORRUPT_TRANSFER, INEXACT_FUNCTION, RARE_WRONG_RESULT, HANG, SLOWDOWN, LOST_LAUNCHES, FULL };

#define MIB ((size_t)1 << 20)
/* A buffer of this size reaches the faulty memory. */
#define LARGE (64 * MIB)

static uint32_t *large_buffer;

#define EVENTS cl_uint count, const cl_event *awaited, cl_event *event

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    static size_t whole_mib;
    if (FAULT == FULL && whole_mib + size / MIB > 260) {
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return NULL;
    }
    whole_mib += size / MIB;
    if (size < LARGE || host) return pocl.clCreateBuffer(context, flags, size, host, status);

    /* PoCL computes directly in memory that it is given. */
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (FAULT == ALIASED) mremap(memory, 0, MIB, MREMAP_MAYMOVE | MREMAP_FIXED, memory + 32 * MIB);
    if (!large_buffer) large_buffer = (uint32_t *)memory;
    return pocl.clCreateBuffer(context, flags | CL_MEM_USE_HOST_PTR, size, memory, status);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                           const void *data, EVENTS) {
    cl_int status = pocl.clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, data, count, awaited, event);
    if (FAULT == CORRUPT_TRANSFER && size > 8 * MIB) {
        char damaged = ((const char *)data)[8 * MIB] ^ 4;
        pocl.clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset + 8 * MIB, 1, &damaged, 0, NULL, NULL);
    }
    return status;
}

static cl_program create_program(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                 cl_int *status) {
    const char *prefix = "";
    if (FAULT == INEXACT_FUNCTION) prefix = "#undef exp\n#define exp(x) (_cl_exp(x) * 1.00001f)\n";
    if (FAULT == RARE_WRONG_RESULT) prefix = "#undef mul_hi\n#define mul_hi(a, b) (_cl_mul_hi(a, b) ^ ((a) % 2003 == 7))\n";
    char *source;
    int length = lengths && lengths[0] ? (int)lengths[0] : (int)strlen(texts[0]);
    if (count != 1 || asprintf(&source, "%s%.*s", prefix, length, texts[0]) < 0) _exit(99);
    return pocl.clCreateProgramWithSource(context, 1, (const char **)&source, NULL, status);
}

static long microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *items, const size_t *group, EVENTS) {
    while (FAULT == HANG && large_buffer) pause();
    if (FAULT == LOST_LAUNCHES && large_buffer) return pocl.clEnqueueMarkerWithWaitList(queue, count, awaited, event);

    long started = microseconds();
    cl_int status = pocl.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, count, awaited, event);
    pocl.clFinish(queue);
    if (FAULT == STUCK_BIT && large_buffer) large_buffer[5 * MIB / 4] |= 1 << 13;
    /* Only arithmetic, which keeps the test short. */
    char name[64] = "";
    pocl.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (FAULT == SLOWDOWN && large_buffer && strstr(name, "chains")) usleep(20 * (microseconds() - started));
    return status;
}

static void replace_calls(cl_icd_dispatch *table) {
    table->clCreateBuffer = create_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clCreateProgramWithSource = create_program;
    table->clEnqueueNDRangeKernel = launch;
}

static cl_int get_platform_info(cl_platform_id asked, QUERY) {
    return pocl.clGetPlatformInfo(asked, query, room, out, size_out);
}
