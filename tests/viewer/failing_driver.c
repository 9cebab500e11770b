// A Vulkan driver that is Mesa's lavapipe, but calls itself a discrete GPU and fails as real drivers do.
//
//   LOSE_AFTER=N      The first device is lost after N submissions.
//   LOSE_ONCE=FILE    Once FILE exists, it is removed and the device is lost.
//   LOSE_ALWAYS=FILE  While FILE exists, each device is lost at its first submission.
//   NO_SWAPCHAIN=1    It offers to draw to a window, and then refuses.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { INITIALIZATION_FAILED = -3, DEVICE_LOST = -4, DISCRETE_GPU = 2 };

typedef void (*Function)(void);
typedef Function (*Finder)(void *owner, const char *name);

// The starts of VkPhysicalDeviceProperties and VkPhysicalDeviceProperties2.
typedef struct { uint32_t api, driver, vendor, device, type; char name[256]; } Properties;
typedef struct { uint32_t tag; void *next; Properties properties; } Properties2;

static Finder real_finder;
static void (*real_properties)(void *, Properties *);
static void (*real_properties2)(void *, Properties2 *);
static int (*real_create)(void *, void *, void *, void *);
static int (*real_submit)(void *, uint32_t, void *, uint64_t);
static int (*real_wait)(void *, void *, uint64_t);
static int (*real_counter)(void *, uint64_t, void *);
static int (*real_swapchain)(void *, void *, void *, void *);

static int is_lost, devices, submissions;

static void *lavapipe(const char *name) { return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name); }

static void disguise(Properties *properties) {
    properties->type = DISCRETE_GPU;
    strcpy(properties->name, "Failing GPU");
}

static void properties(void *adapter, Properties *out) {
    real_properties(adapter, out);
    disguise(out);
}

static void properties2(void *adapter, Properties2 *out) {
    real_properties2(adapter, out);
    disguise(&out->properties);
}

static int create(void *adapter, void *info, void *allocator, void *device) {
    is_lost = 0;
    devices++;
    return real_create(adapter, info, allocator, device);
}

static void lose(void) {
    is_lost = 1;
    fputs("[driver] lost\n", stderr);
}

static int submit(void *queue, uint32_t count, void *batches, uint64_t fence) {
    const char *once = getenv("LOSE_ONCE"), *always = getenv("LOSE_ALWAYS"), *after = getenv("LOSE_AFTER");
    if ((once && unlink(once) == 0) || (always && access(always, F_OK) == 0)) lose();
    if (is_lost) return DEVICE_LOST;
    int result = real_submit(queue, count, batches, fence);
    if (after && devices == 1 && ++submissions == atoi(after)) lose();
    return result;
}

static int wait_for(void *device, void *semaphores, uint64_t timeout) {
    return is_lost ? DEVICE_LOST : real_wait(device, semaphores, timeout);
}

static int counter(void *device, uint64_t semaphore, void *value) {
    return is_lost ? DEVICE_LOST : real_counter(device, semaphore, value);
}

static int swapchain(void *device, void *info, void *allocator, void *out) {
    return getenv("NO_SWAPCHAIN") ? INITIALIZATION_FAILED : real_swapchain(device, info, allocator, out);
}

static Function finder(void *device, const char *name);

#define REPLACE(wanted, real, ours)  \
    if (strcmp(name, wanted) == 0) { \
        *(Function *)&real = found;  \
        return (Function)ours;       \
    }

static Function replaced(const char *name, Function found) {
    if (!found) return NULL;
    REPLACE("vkGetDeviceProcAddr", real_finder, finder)
    REPLACE("vkGetPhysicalDeviceProperties", real_properties, properties)
    REPLACE("vkGetPhysicalDeviceProperties2", real_properties2, properties2)
    REPLACE("vkGetPhysicalDeviceProperties2KHR", real_properties2, properties2)
    REPLACE("vkCreateDevice", real_create, create)
    REPLACE("vkQueueSubmit", real_submit, submit)
    REPLACE("vkWaitSemaphores", real_wait, wait_for)
    REPLACE("vkGetSemaphoreCounterValue", real_counter, counter)
    REPLACE("vkCreateSwapchainKHR", real_swapchain, swapchain)
    return found;
}

static Function finder(void *device, const char *name) { return replaced(name, real_finder(device, name)); }

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    return ((int (*)(uint32_t *))lavapipe(__func__))(version);
}

Function vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    return replaced(name, ((Finder)lavapipe(__func__))(instance, name));
}

Function vk_icdGetPhysicalDeviceProcAddr(void *instance, const char *name) {
    return replaced(name, ((Finder)lavapipe(__func__))(instance, name));
}
