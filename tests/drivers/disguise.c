/* Real PoCL under the name of a GPU's runtime, for applications that refuse a CPU but need a real compiler.
 *
 * The macros PLATFORM, VENDOR, VENDOR_ID, DEVICE and DRIVER_VERSION say what it claims to be. */
#include "wrap_pocl.h"

static cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out) {
    if (out && room < size) return CL_INVALID_VALUE;
    if (out) memcpy(out, value, size);
    if (size_out) *size_out = size;
    return CL_SUCCESS;
}
#define TEXT_ANSWER(text) answer(text, sizeof text, room, out, size_out)
#define ANSWER(type, value) answer(&(type){value}, sizeof(type), room, out, size_out)

static cl_int get_platform_info(cl_platform_id asked, QUERY) {
    switch (query) {
    case CL_PLATFORM_NAME: return TEXT_ANSWER(PLATFORM);
    case CL_PLATFORM_VENDOR: return TEXT_ANSWER(VENDOR);
    case CL_PLATFORM_VERSION: return TEXT_ANSWER("OpenCL 3.0 in disguise");
    default: return pocl.clGetPlatformInfo(asked, query, room, out, size_out);
    }
}

static cl_int get_device_info(cl_device_id device, QUERY) {
    switch (query) {
    case CL_DEVICE_TYPE: return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_NAME: return TEXT_ANSWER(DEVICE);
    case CL_DEVICE_VENDOR: return TEXT_ANSWER(VENDOR);
    case CL_DEVICE_VENDOR_ID: return ANSWER(cl_uint, VENDOR_ID);
    case CL_DEVICE_VERSION: return TEXT_ANSWER("OpenCL 3.0 in disguise");
    case CL_DRIVER_VERSION: return TEXT_ANSWER(DRIVER_VERSION);
    default: return pocl.clGetDeviceInfo(device, query, room, out, size_out);
    }
}

static cl_int get_devices(cl_platform_id asked, cl_device_type type, cl_uint room, cl_device_id *out, cl_uint *count) {
    if (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT))
        return pocl.clGetDeviceIDs(asked, CL_DEVICE_TYPE_ALL, room, out, count);
    if (count) *count = 0;
    return CL_DEVICE_NOT_FOUND;
}

static void replace_calls(cl_icd_dispatch *table) {
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceInfo = get_device_info;
    table->clGetDeviceIDs = get_devices;
}
