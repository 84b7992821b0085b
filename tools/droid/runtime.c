// The OpenXR runtime that the APK's own loader finds. It is Monado's client, with what a headset's runtime adds: it
// checks Android's calls, and stops the session while the activity is paused.
#define XR_USE_PLATFORM_ANDROID
#include <dlfcn.h>
#include <jni.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include <openxr/openxr.h>
#include <openxr/openxr_loader_negotiation.h>
#include <openxr/openxr_platform.h>

#include "droid.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MONADO(name) ((PFN_##name)find_in_monado(#name))

// Emulation takes half a minute for a frame of a real size.
static const uint32_t EYE_PIXELS = 32;
static const char *const ADDED_EXTENSIONS[] = {"XR_KHR_android_create_instance", "XR_KHR_android_thread_settings", "XR_EXT_performance_settings"};
static const XrSessionState STOPPING[] = {XR_SESSION_STATE_VISIBLE, XR_SESSION_STATE_SYNCHRONIZED, XR_SESSION_STATE_STOPPING, XR_SESSION_STATE_IDLE};
static const XrSessionState RESUMING[] = {XR_SESSION_STATE_READY, XR_SESSION_STATE_SYNCHRONIZED, XR_SESSION_STATE_VISIBLE, XR_SESSION_STATE_FOCUSED};

static PFN_xrGetInstanceProcAddr monado_get_proc;
static XrInstance made_instance;
static XrSession begun_session;
static JavaVM *machine;

static PFN_xrVoidFunction find_in_monado(const char *name) {
    PFN_xrVoidFunction function = NULL;
    monado_get_proc(made_instance, name, &function);
    return function;
}

static JNIEnv *java_of_this_thread(void) {
    JNIEnv *java;
    return machine && !(*machine)->GetEnv(machine, (void **)&java, JNI_VERSION_1_6) ? java : NULL;
}

static bool is_a(jobject object, const char *class) {
    JNIEnv *java = java_of_this_thread();
    return java && object && (*java)->IsInstanceOf(java, object, (*java)->FindClass(java, class));
}

static bool is_added(const char *extension) {
    for (size_t index = 0; index < COUNT(ADDED_EXTENSIONS); index++) {
        if (!strcmp(extension, ADDED_EXTENSIONS[index])) return true;
    }
    return false;
}

XrResult xrInitializeLoaderKHR(const XrLoaderInitInfoBaseHeaderKHR *header) {
    const XrLoaderInitInfoAndroidKHR *info = (const void *)header;
    if (info->type != XR_TYPE_LOADER_INIT_INFO_ANDROID_KHR) return XR_ERROR_VALIDATION_FAILURE;
    machine = info->applicationVM;
    return is_a(info->applicationContext, "android/content/Context") ? XR_SUCCESS : XR_ERROR_VALIDATION_FAILURE;
}

static XrResult list_extensions(const char *layer, uint32_t room, uint32_t *count, XrExtensionProperties *out) {
    XrResult outcome = MONADO(xrEnumerateInstanceExtensionProperties)(layer, room, count, out);
    for (size_t index = 0; index < COUNT(ADDED_EXTENSIONS) && !outcome; index++, ++*count) {
        if (*count < room) {
            strcpy(out[*count].extensionName, ADDED_EXTENSIONS[index]);
            out[*count].extensionVersion = 1;
        } else if (room) {
            outcome = XR_ERROR_SIZE_INSUFFICIENT;
        }
    }
    return outcome;
}

static XrResult create_instance(const XrInstanceCreateInfo *info, XrInstance *instance) {
    const XrInstanceCreateInfoAndroidKHR *android = info->next;
    if (!android || android->type != XR_TYPE_INSTANCE_CREATE_INFO_ANDROID_KHR || !is_a(android->applicationActivity, "android/app/Activity")) {
        return XR_ERROR_INITIALIZATION_FAILED;
    }
    const char *names[info->enabledExtensionCount + 1];
    XrInstanceCreateInfo plain = *info;
    plain.next = android->next;
    plain.enabledExtensionNames = names;
    plain.enabledExtensionCount = 0;
    for (uint32_t index = 0; index < info->enabledExtensionCount; index++) {
        if (!is_added(info->enabledExtensionNames[index])) names[plain.enabledExtensionCount++] = info->enabledExtensionNames[index];
    }
    XrResult outcome = MONADO(xrCreateInstance)(&plain, instance);
    if (outcome) return outcome;
    made_instance = *instance;
    droid_say("runtime", "instance made");
    return XR_SUCCESS;
}

static XrResult list_views(XrInstance instance, XrSystemId system, XrViewConfigurationType type, uint32_t room, uint32_t *count, XrViewConfigurationView *views) {
    XrResult outcome = MONADO(xrEnumerateViewConfigurationViews)(instance, system, type, room, count, views);
    for (uint32_t index = 0; index < room; index++) {
        views[index].recommendedImageRectWidth = EYE_PIXELS;
        views[index].recommendedImageRectHeight = EYE_PIXELS;
    }
    return outcome;
}

static XrResult set_thread(XrSession session, XrAndroidThreadTypeKHR type, uint32_t thread) {
    return thread == (uint32_t)gettid() ? XR_SUCCESS : XR_ERROR_ANDROID_THREAD_SETTINGS_ID_INVALID_KHR;
}

static XrResult set_performance(XrSession session, XrPerfSettingsDomainEXT domain, XrPerfSettingsLevelEXT level) {
    droid_say("runtime", "performance level %d for domain %d", level, domain);
    return XR_SUCCESS;
}

// Monado's own session runs on throughout a pause.
static XrResult begin_session(XrSession session, const XrSessionBeginInfo *info) {
    if (!begun_session) {
        begun_session = session;
        return MONADO(xrBeginSession)(session, info);
    }
    if (!atomic_exchange(&droid_session_is_stopped, false)) return XR_ERROR_SESSION_RUNNING;
    droid_say("runtime", "session begun again");
    return XR_SUCCESS;
}

static XrResult end_session(XrSession session) {
    droid_say("runtime", "session ended");
    return atomic_exchange(&droid_session_is_stopped, true) ? XR_ERROR_SESSION_NOT_RUNNING : XR_SUCCESS;
}

static XrResult poll_event(XrInstance instance, XrEventDataBuffer *event) {
    static const XrSessionState *next, *end;
    static bool was_paused;
    if (begun_session && next == end && droid_is_paused != was_paused) {
        was_paused = !was_paused;
        next = was_paused ? STOPPING : RESUMING;
        end = next + (was_paused ? COUNT(STOPPING) : COUNT(RESUMING));
    }
    if (next == end) return MONADO(xrPollEvent)(instance, event);
    XrEventDataSessionStateChanged change = {.type = XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED, .session = begun_session, .state = *next++};
    memcpy(event, &change, sizeof change);
    return XR_SUCCESS;
}

static XrResult end_frame(XrSession session, const XrFrameEndInfo *info) {
    if (droid_session_is_stopped) return XR_ERROR_SESSION_NOT_RUNNING;
    if (!java_of_this_thread()) return XR_ERROR_RUNTIME_FAILURE;
    XrResult outcome = MONADO(xrEndFrame)(session, info);
    droid_frames += !outcome && info->layerCount;
    return outcome;
}

static XrResult get_proc(XrInstance instance, const char *name, PFN_xrVoidFunction *out) {
    static const struct {
        const char *name;
        void *function;
    } OURS[] = {
        {"xrGetInstanceProcAddr", get_proc},
        {"xrEnumerateInstanceExtensionProperties", list_extensions},
        {"xrCreateInstance", create_instance},
        {"xrEnumerateViewConfigurationViews", list_views},
        {"xrSetAndroidApplicationThreadKHR", set_thread},
        {"xrPerfSettingsSetPerformanceLevelEXT", set_performance},
        {"xrBeginSession", begin_session},
        {"xrEndSession", end_session},
        {"xrPollEvent", poll_event},
        {"xrEndFrame", end_frame},
    };
    for (size_t index = 0; index < COUNT(OURS); index++) {
        if (!strcmp(name, OURS[index].name)) {
            *out = OURS[index].function;
            return XR_SUCCESS;
        }
    }
    return monado_get_proc(instance, name, out);
}

XrResult xrNegotiateLoaderRuntimeInterface(const XrNegotiateLoaderInfo *loader, XrNegotiateRuntimeRequest *request) {
    void *monado = dlopen("libopenxr_monado.so", RTLD_NOW);
    if (!monado) {
        droid_say("runtime", "%s", dlerror());
        return XR_ERROR_INITIALIZATION_FAILED;
    }
    XrResult outcome = ((PFN_xrNegotiateLoaderRuntimeInterface)dlsym(monado, "xrNegotiateLoaderRuntimeInterface"))(loader, request);
    monado_get_proc = request->getInstanceProcAddr;
    request->getInstanceProcAddr = get_proc;
    return outcome;
}
