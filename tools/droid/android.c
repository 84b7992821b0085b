// libandroid.so and liblog.so: as much as a NativeActivity with no window needs.
#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "droid.h"

int droid_log = 2;
atomic_int droid_frames, droid_keys_sent, droid_keys_answered;
atomic_bool droid_is_paused, droid_session_is_stopped, droid_has_loaded;

// The log.

double droid_seconds(void) {
    static double first;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = time.tv_sec + time.tv_nsec * 1e-9;
    if (!first) first = now;
    return now - first;
}

int __android_log_write(int priority, const char *tag, const char *text) {
    int written = dprintf(droid_log, "%7.2f %s: %.*s\n", droid_seconds(), tag, (int)strcspn(text, "\n"), text);
    if (strstr(text, "loaded in")) droid_has_loaded = 1;
    return written;
}

static int say(const char *tag, const char *format, va_list values) {
    char text[1024];
    vsnprintf(text, sizeof text, format, values);
    return __android_log_write(0, tag, text);
}

int __android_log_print(int priority, const char *tag, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int written = say(tag, format, values);
    va_end(values);
    return written;
}

void droid_say(const char *tag, const char *format, ...) {
    va_list values;
    va_start(values, format);
    say(tag, format, values);
    va_end(values);
}

// Loopers.

enum { MAX_WATCHES = 32, POLL_WAKE = -1, POLL_CALLBACK = -2, POLL_TIMEOUT = -3 };
typedef int (*Callback)(int fd, int events, void *data);
typedef struct {
    int fd, ident;
    Callback callback;
    void *data;
} Watch;
typedef struct {
    pthread_mutex_t lock;
    int count;
    Watch watches[MAX_WATCHES];
} Looper;
static __thread Looper *looper;

Looper *ALooper_forThread(void) { return looper; }
void ALooper_acquire(Looper *any) {}
void ALooper_release(Looper *any) {}

Looper *ALooper_prepare(int options) {
    if (!looper) looper = calloc(1, sizeof *looper);
    return looper;
}

int ALooper_addFd(Looper *to, int fd, int ident, int events, Callback callback, void *data) {
    pthread_mutex_lock(&to->lock);
    if (to->count == MAX_WATCHES) abort();
    to->watches[to->count++] = (Watch){fd, ident, callback, data};
    pthread_mutex_unlock(&to->lock);
    return 1;
}

int ALooper_pollOnce(int timeout, int *fd, int *events, void **data) {
    struct pollfd polled[MAX_WATCHES] = {0};
    pthread_mutex_lock(&looper->lock);
    int count = looper->count;
    for (int index = 0; index < count; index++) polled[index] = (struct pollfd){looper->watches[index].fd, POLLIN};
    pthread_mutex_unlock(&looper->lock);
    if (poll(polled, count, timeout) < 0) return POLL_WAKE;
    for (int index = 0; index < count; index++) {
        Watch *watch = &looper->watches[index];
        if (!(polled[index].revents & POLLIN)) continue;
        if (watch->callback) {
            if (!watch->callback(watch->fd, 1, watch->data)) watch->fd = -1;
            return POLL_CALLBACK;
        }
        if (fd) *fd = watch->fd;
        if (events) *events = 1;
        if (data) *data = watch->data;
        return watch->ident;
    }
    return POLL_TIMEOUT;
}

// Assets, which are the unpacked APK's. A manager is the path of their folder.

void *AAssetManager_fromJava(void *java, void *object) { return object ? getenv("DROID_ASSETS") : NULL; }

DIR *AAssetManager_openDir(const char *root, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", root, name);
    return opendir(path);
}

FILE *AAssetManager_open(const char *root, const char *name, int mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", root, name);
    return fopen(path, "rb");
}

// As on Android, it lists files and not folders.
const char *AAssetDir_getNextFileName(DIR *folder) {
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        if (entry->d_type == DT_REG) return entry->d_name;
    }
    return NULL;
}

void AAssetDir_close(DIR *folder) {
    if (folder) closedir(folder);
}

int AAsset_read(FILE *asset, void *out, size_t size) { return fread(out, 1, size, asset); }
void AAsset_close(FILE *asset) { fclose(asset); }
// The loader would call these only for an API layer, and the APK has none.
void AAsset_getBuffer(void) { abort(); }
void AAsset_getLength(void) { abort(); }

// The configuration, the window and the keys.

#define GIVES(name, value) \
    int name(void) { return value; }

void *AConfiguration_new(void) { return malloc(1); }
void AConfiguration_delete(void *configuration) { free(configuration); }
void AConfiguration_getCountry(void *configuration, char *out) { memcpy(out, "US", 2); }
void AConfiguration_getLanguage(void *configuration, char *out) { memcpy(out, "en", 2); }
GIVES(AConfiguration_getSdkVersion, 32)
GIVES(AConfiguration_copy, 0)
GIVES(AConfiguration_fromAssetManager, 0)
GIVES(AConfiguration_getDensity, 0)
GIVES(AConfiguration_getKeyboard, 0)
GIVES(AConfiguration_getKeysHidden, 0)
GIVES(AConfiguration_getMcc, 0)
GIVES(AConfiguration_getMnc, 0)
GIVES(AConfiguration_getNavHidden, 0)
GIVES(AConfiguration_getNavigation, 0)
GIVES(AConfiguration_getOrientation, 0)
GIVES(AConfiguration_getScreenLong, 0)
GIVES(AConfiguration_getScreenSize, 0)
GIVES(AConfiguration_getTouchscreen, 0)
GIVES(AConfiguration_getUiModeNight, 0)
GIVES(AConfiguration_getUiModeType, 0)
GIVES(ANativeActivity_finish, 0)
GIVES(ANativeWindow_acquire, 0)
GIVES(ANativeWindow_release, 0)
GIVES(AInputQueue_attachLooper, 0)
GIVES(AInputQueue_detachLooper, 0)
GIVES(AInputQueue_preDispatchEvent, 0)
GIVES(AInputEvent_getType, 1)

int AInputQueue_getEvent(void *queue, void **event) {
    static int keys_read;
    if (keys_read == droid_keys_sent) return -EAGAIN;
    keys_read++;
    *event = queue;
    return 0;
}

void AInputQueue_finishEvent(void *queue, void *event, int handled) { droid_keys_answered++; }
