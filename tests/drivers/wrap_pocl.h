/* Makes a library a runtime that is real PoCL with some calls replaced. The including file defines replace_calls and
 * get_platform_info. They go into PoCL's own function table, so PoCL must not be registered beside it. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define QUERY cl_uint query, size_t room, void *out, size_t *size_out

/* PoCL's own calls. */
static cl_icd_dispatch pocl;

static void replace_calls(cl_icd_dispatch *table);
static cl_int get_platform_info(cl_platform_id asked, QUERY);

static cl_platform_id wrapped_platform(void) {
    cl_platform_id platform;
    void *(*look_up)(const char *) = dlsym(dlopen("libpocl.so.2", RTLD_NOW), "clGetExtensionFunctionAddress");
    cl_int (*list_platforms)(cl_uint, cl_platform_id *, cl_uint *) = look_up("clIcdGetPlatformIDsKHR");
    list_platforms(1, &platform, NULL);

    cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
    pocl = *table;
    char *first_page = (char *)table - (uintptr_t)table % getpagesize();
    mprotect(first_page, (char *)(table + 1) - first_page, PROT_READ | PROT_WRITE);
    replace_calls(table);
    return platform;
}

static cl_int get_platforms(cl_uint room, cl_platform_id *out, cl_uint *count) {
    static cl_platform_id platform;
    if (!platform) platform = wrapped_platform();
    if (out && room) *out = platform;
    if (count) *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name) {
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return get_platforms;
    if (strcmp(name, "clGetPlatformInfo") == 0) return get_platform_info;
    return NULL;
}
