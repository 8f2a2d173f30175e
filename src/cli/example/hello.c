/* A first OpenCL program: adds two lists of numbers on a device, and checks the result.
 * To use another device, give its index from "cldoctor devices":  ./hello 1:0 */
#define CL_TARGET_OPENCL_VERSION 120 /* Every runtime has this version. */
#define CL_SILENCE_DEPRECATION       /* For macOS. */
#define _CRT_SECURE_NO_WARNINGS      /* For Visual Studio. */
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
#include <stdio.h>
#include <stdlib.h>

/* The device that worked when this file was written. */
#define PLATFORM 0
#define DEVICE 0

#define COUNT 1000
#define MAX_LISTED 64

/* The kernel. The device runs it once for each work-item, many at a time. */
static const char *source =
    "__kernel void add(__global const int *a, __global const int *b, __global int *sum, int count) {\n"
    "    int i = get_global_id(0);\n"
    "    if (i < count) sum[i] = a[i] + b[i];\n"
    "}\n";

static void check(cl_int status, const char *call) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "%s failed. To find out why, run: cldoctor explain %d\n", call, (int)status);
    exit(1);
}

static cl_device_id pick_device(cl_uint platform, cl_uint device) {
    cl_platform_id platforms[MAX_LISTED];
    cl_device_id devices[MAX_LISTED];
    cl_uint found = 0;
    check(clGetPlatformIDs(MAX_LISTED, platforms, &found), "clGetPlatformIDs");
    if (platform < found && platform < MAX_LISTED) {
        check(clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, MAX_LISTED, devices, &found), "clGetDeviceIDs");
        if (device < found && device < MAX_LISTED) return devices[device];
    }
    fprintf(stderr, "There is no device %u:%u. To list them, run: cldoctor devices\n", platform, device);
    exit(1);
}

static cl_program compile(cl_context context, cl_device_id device) {
    static char log[65536];
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    status = clBuildProgram(program, 1, &device, "", NULL, NULL);
    if (status != CL_SUCCESS) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
        fprintf(stderr, "%s\n", log);
    }
    check(status, "clBuildProgram");
    return program;
}

int main(int argc, char **argv) {
    static cl_int lists[3][COUNT]; /* a, b and their sum */
    cl_int status, count = COUNT;
    for (int i = 0; i < COUNT; i++) {
        lists[0][i] = i;
        lists[1][i] = 2 * i + 1;
    }

    unsigned platform_index = PLATFORM, device_index = DEVICE;
    if (argc > 1 && sscanf(argv[1], "%u:%u", &platform_index, &device_index) != 2) {
        fprintf(stderr, "Name a device by its index, such as 1:0.\n");
        return 1;
    }
    cl_device_id device = pick_device(platform_index, device_index);
    char name[1024];
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL), "clGetDeviceInfo");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");
    cl_program program = compile(context, device);
    cl_kernel kernel = clCreateKernel(program, "add", &status);
    check(status, "clCreateKernel");

    /* A kernel works on buffers, which are copies in the device's memory. */
    cl_mem buffers[3];
    for (cl_uint i = 0; i < 3; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof lists[i], lists[i], &status);
        check(status, "clCreateBuffer");
        check(clSetKernelArg(kernel, i, sizeof buffers[i], &buffers[i]), "clSetKernelArg");
    }
    check(clSetKernelArg(kernel, 3, sizeof count, &count), "clSetKernelArg");

    /* Work-items run in groups. A group may not be larger than the kernel's limit on this device,
     * and the total must be a whole number of groups, so it is rounded up. */
    size_t limit;
    check(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL),
          "clGetKernelWorkGroupInfo");
    size_t local = limit < 64 ? limit : 64;
    size_t global = (COUNT + local - 1) / local * local;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL), "clEnqueueNDRangeKernel");
    check(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, sizeof lists[2], lists[2], 0, NULL, NULL),
          "clEnqueueReadBuffer");

    int right = 0;
    for (int i = 0; i < COUNT; i++) right += lists[2][i] == lists[0][i] + lists[1][i];
    printf("%s: %d of %d sums are right.\n", name, right, COUNT);

    for (int i = 0; i < 3; i++) clReleaseMemObject(buffers[i]);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return right == COUNT ? 0 : 1;
}
