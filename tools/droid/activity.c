// Android's main thread. It starts a Java machine, and takes a NativeActivity through one life.
#include <dlfcn.h>
#include <jni.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include "droid.h"

// Android calls an app unresponsive after 5 s. Emulation is slow, but the answer must not wait for the loading.
static const double MAX_ANSWER_SECONDS = 5.0;
static const double MAX_STEP_SECONDS = 1500.0;
static const int FRAMES_PER_STEP = 12;
// The game's own failure is 1.
static const int RIG_FAILURE = 3;

// These two are laid out as in android/native_activity.h.
enum Callback {
    START, RESUME, SAVE_STATE, PAUSE, STOP, DESTROY, FOCUS, WINDOW_CREATED, WINDOW_RESIZED, WINDOW_REDRAW,
    WINDOW_DESTROYED, QUEUE_CREATED, QUEUE_DESTROYED, CONTENT_RECT, CONFIGURATION, LOW_MEMORY, CALLBACK_COUNT
};
typedef struct Activity {
    void *(**callbacks)(struct Activity *, void *);
    JavaVM *machine;
    JNIEnv *java;
    jobject object;
    const char *internal, *external;
    int sdk;
    void *instance, *assets;
    const char *obb;
} Activity;

void *ALooper_prepare(int options);
int ALooper_pollOnce(int timeout, int *fd, int *events, void **data);

static Activity activity;
static char window, queue;

static void fail(const char *why) {
    droid_say("droid", "FAILED: %s", why);
    _exit(RIG_FAILURE);
}

static void call(enum Callback callback, void *argument) {
    double began = droid_seconds();
    if (activity.callbacks[callback]) activity.callbacks[callback](&activity, argument);
    if (droid_seconds() - began > MAX_ANSWER_SECONDS) fail("the game held Android's main thread");
}

static bool flag(const char *name) {
    JNIEnv *java = activity.java;
    jclass class = (*java)->GetObjectClass(java, activity.object);
    bool is_set = (*java)->GetBooleanField(java, activity.object, (*java)->GetFieldID(java, class, name, "Z"));
    (*java)->DeleteLocalRef(java, class);
    return is_set;
}

static void come_forward(void) {
    call(START, NULL);
    call(RESUME, NULL);
    call(WINDOW_CREATED, &window);
    call(FOCUS, (void *)1);
    droid_is_paused = false;
}

static void go_back(void) {
    size_t saved_bytes;
    droid_is_paused = true;
    call(FOCUS, NULL);
    call(PAUSE, NULL);
    call(WINDOW_DESTROYED, &window);
    call(STOP, NULL);
    call(SAVE_STATE, &saved_bytes);
}

// The game must end the process from within this, so that the next start is a fresh one.
static void destroy(void) {
    go_back();
    call(QUEUE_DESTROYED, &queue);
    droid_say("droid", "destroying");
    activity.callbacks[DESTROY](&activity, NULL);
    fail("the process outlived its activity");
}

static void pass_time(double deadline) {
    ALooper_pollOnce(50, NULL, NULL, NULL);
    if (droid_seconds() > deadline) fail("the game has stopped making progress");
    if (flag("isFinishing")) {
        droid_say("droid", "finished by the game");
        destroy();
    }
}

#define WAIT_UNTIL(condition) \
    for (double deadline = droid_seconds() + MAX_STEP_SECONDS; !(condition);) pass_time(deadline)

static void wait_for_frames(int count) {
    int wanted = droid_frames + count;
    WAIT_UNTIL(droid_frames >= wanted);
}

static void start_java(void) {
    JavaVMOption options[] = {{getenv("DROID_CLASSES")}, {"-Xint"}, {"-Xrs"}, {"-Xmx32m"}, {"-XX:+UseSerialGC"}, {"-XX:-UsePerfData"}};
    JavaVMInitArgs arguments = {JNI_VERSION_1_6, sizeof options / sizeof *options, options};
    void *library = dlopen(getenv("DROID_JVM"), RTLD_NOW);
    if (!library) fail(dlerror());
    __typeof__(&JNI_CreateJavaVM) create = dlsym(library, "JNI_CreateJavaVM");
    if (create(&activity.machine, (void **)&activity.java, &arguments)) fail("Java did not start");
    JNIEnv *java = activity.java;
    activity.object = (*java)->NewGlobalRef(java, (*java)->AllocObject(java, (*java)->FindClass(java, "android/app/NativeActivity")));
}

int main(int count, char **arguments) {
    droid_log = dup(STDERR_FILENO);
    activity = (Activity){.callbacks = calloc(CALLBACK_COUNT, sizeof(void *)), .internal = getenv("DROID_INTERNAL"),
                          .external = getenv("DROID_EXTERNAL"), .sdk = 32, .assets = getenv("DROID_ASSETS"), .obb = ""};
    start_java();
    ALooper_prepare(0);
    // DEEPBIND puts the stand-in for Android's C library before glibc, for the game alone.
    void *game = dlopen(arguments[count - 1], RTLD_NOW | RTLD_DEEPBIND);
    if (!game) fail(dlerror());
    void (*create)(Activity *, void *, size_t) = dlsym(game, "ANativeActivity_onCreate");
    droid_say("droid", "creating");
    create(&activity, NULL, 0);
    call(QUEUE_CREATED, &queue);
    come_forward();
    call(CONFIGURATION, NULL);
    call(LOW_MEMORY, NULL);
    droid_keys_sent++;
    WAIT_UNTIL(droid_keys_answered == droid_keys_sent);
    if (droid_has_loaded) fail("a key was not answered while the game loaded");

    wait_for_frames(1);
    droid_say("droid", "first picture");
    WAIT_UNTIL(droid_has_loaded);
    wait_for_frames(FRAMES_PER_STEP);
    droid_say("droid", "game drawn");
    go_back();
    WAIT_UNTIL(droid_session_is_stopped);
    come_forward();
    wait_for_frames(FRAMES_PER_STEP);
    droid_say("droid", "drawn again");
    if (flag("hasReadBattery")) droid_say("droid", "battery read");
    droid_is_paused = true;
    WAIT_UNTIL(droid_session_is_stopped);
    destroy();
}
