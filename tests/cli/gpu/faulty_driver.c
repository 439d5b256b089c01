// The system's OpenCL, with the fault that the variable FAULT names. It is linked to the real
// library, in which the program finds all other functions.

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MEM_OBJECT_ALLOCATION_FAILURE = -4, OUT_OF_RESOURCES = -5, GLOBAL_MEM_SIZE = 0x101F };

#define REAL(name) ((__typeof__(&name))dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

static int is_fault(const char *name) {
    return strcmp(getenv("FAULT"), name) == 0;
}

int clGetDeviceInfo(void *device, unsigned name, size_t size, void *value, size_t *size_out) {
    int status = REAL(clGetDeviceInfo)(device, name, size, value, size_out);
    if (is_fault("small") && name == GLOBAL_MEM_SIZE && value) *(uint64_t *)value = 1 << 19;
    return status;
}

int clEnqueueNDRangeKernel(void *queue, void *kernel, unsigned dimensions, const size_t *offsets,
                           const size_t *threads, const size_t *group, unsigned waits,
                           const void *wait_list, void *event) {
    static int launches;
    if (is_fault("full")) return MEM_OBJECT_ALLOCATION_FAILURE;
    if (is_fault("crash") && ++launches == 10) return OUT_OF_RESOURCES;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offsets, threads, group, waits,
                                        wait_list, event);
}
