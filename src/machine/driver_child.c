/* The only code that calls into the driver. It runs in a child process; driver.c reads its lines. */
#include "machine/machine.h"

#include "os/os.h"

/* From cuda.h. Attributes are used because the layout of cudaDeviceProp changes between releases. */
enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76, NAME_SIZE = 256, MOST_DEVICES = 1024 };

typedef struct {
    int (*driver_get_version)(int *version);
    int (*init)(unsigned flags);
    int (*device_get_count)(int *count);
    int (*device_get)(int *device, int ordinal);
    int (*device_get_attribute)(int *value, int attribute, int device);
    int (*device_get_name)(char *name, int size, int device);
} CudaApi;

typedef void Say(const char *line);

static bool find_functions(void *library, CudaApi *api) {
    api->driver_get_version = (int (*)(int *))os_find_function(library, "cuDriverGetVersion");
    api->init = (int (*)(unsigned))os_find_function(library, "cuInit");
    api->device_get_count = (int (*)(int *))os_find_function(library, "cuDeviceGetCount");
    api->device_get = (int (*)(int *, int))os_find_function(library, "cuDeviceGet");
    api->device_get_attribute = (int (*)(int *, int, int))os_find_function(library, "cuDeviceGetAttribute");
    api->device_get_name = (int (*)(char *, int, int))os_find_function(library, "cuDeviceGetName");
    return api->init && api->device_get_count && api->device_get && api->device_get_attribute;
}

/* A line break in the driver's text would start an answer of its own. */
static const char *on_one_line(const char *text) {
    StrVec lines = str_split(text, "\r\n");
    return str_join(&lines, " ");
}

static int say_device(const CudaApi *api, int ordinal, Say *say) {
    int device = 0;
    int major = 0;
    int minor = 0;
    int result = api->device_get(&device, ordinal);
    result = result ? result : api->device_get_attribute(&major, CAPABILITY_MAJOR, device);
    result = result ? result : api->device_get_attribute(&minor, CAPABILITY_MINOR, device);
    char name[NAME_SIZE] = "";
    if (result == 0 && api->device_get_name) {
        api->device_get_name(name, NAME_SIZE - 1, device);
    }
    if (result == 0) {
        say(str_format("gpu %d.%d %s", major, minor, on_one_line(name)));
    }
    return result;
}

static void say_devices(const CudaApi *api, Say *say) {
    int version = 0;
    if (api->driver_get_version && api->driver_get_version(&version) == 0 && version > 0) {
        say(str_format("cuda %d.%d", version / 1000, version % 1000 / 10));
    }
    int count = 0;
    int result = api->init(0);
    result = result ? result : api->device_get_count(&count);
    for (int ordinal = 0; result == 0 && ordinal < count && ordinal < MOST_DEVICES; ordinal++) {
        result = say_device(api, ordinal, say);
    }
    say(str_format("result %d", result));
}

static void say_driver_version(Say *say) {
    const char *why;
    void *library = os_load_driver_library(os_traits.nvml_library, &why);
    if (!library) {
        return;
    }
    int (*init)(void) = (int (*)(void))os_find_function(library, "nvmlInit_v2");
    int (*get_version)(char *, unsigned) =
        (int (*)(char *, unsigned))os_find_function(library, "nvmlSystemGetDriverVersion");
    char version[NAME_SIZE] = "";
    if (init && get_version && init() == 0 && get_version(version, NAME_SIZE - 1) == 0) {
        say(str_format("driver %s", on_one_line(version)));
    }
}

void driver_answer(Say *say) {
    const char *why;
    void *library = os_load_driver_library(os_traits.cuda_library, &why);
    CudaApi api;
    if (!library) {
        say(why ? str_format("unloadable %s", why) : "missing");
    } else if (!find_functions(library, &api)) {
        say("incomplete");
    } else {
        say_devices(&api, say);
    }
    say_driver_version(say);
}
