// libaaudio.so: it pulls sound at about the real rate, and throws it away. A builder is a stream that is not open yet.
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "droid.h"

enum { BURST_FRAMES = 192, MAX_CHANNELS = 8, STATE_OPEN = 2, STATE_STARTED = 4 };

typedef struct Stream {
    int rate, mode;
    int (*callback)(struct Stream *, void *user, void *samples, int frames);
    void *user;
    pthread_t thread;
    atomic_bool is_running;
    _Atomic int64_t frames;
} Stream;

int AAudio_createStreamBuilder(Stream **builder) {
    *builder = calloc(1, sizeof(Stream));
    if (!*builder) abort();
    (*builder)->rate = 48000;
    return 0;
}

int AAudioStreamBuilder_delete(Stream *builder) {
    free(builder);
    return 0;
}

void AAudioStreamBuilder_setSampleRate(Stream *builder, int rate) { builder->rate = rate; }
void AAudioStreamBuilder_setPerformanceMode(Stream *builder, int mode) { builder->mode = mode; }

void AAudioStreamBuilder_setDataCallback(Stream *builder, void *callback, void *user) {
    builder->callback = callback;
    builder->user = user;
}

int AAudioStreamBuilder_openStream(const Stream *builder, Stream **stream) {
    *stream = malloc(sizeof(Stream));
    if (!*stream) abort();
    **stream = *builder;
    return 0;
}

static void *pull(void *argument) {
    Stream *stream = argument;
    float samples[BURST_FRAMES * MAX_CHANNELS];
    while (stream->is_running && !stream->callback(stream, stream->user, samples, BURST_FRAMES)) {
        if (!stream->frames) droid_say("aaudio", "started at %d Hz", stream->rate);
        stream->frames += BURST_FRAMES;
        usleep(1000000 * BURST_FRAMES / stream->rate);
    }
    return NULL;
}

int AAudioStream_requestStart(Stream *stream) {
    return atomic_exchange(&stream->is_running, 1) ? 0 : -pthread_create(&stream->thread, NULL, pull, stream);
}

int AAudioStream_close(Stream *stream) {
    if (atomic_exchange(&stream->is_running, 0)) pthread_join(stream->thread, NULL);
    free(stream);
    return 0;
}

int AAudioStream_waitForStateChange(Stream *stream, int from, int *next, int64_t timeout) {
    *next = stream->is_running ? STATE_STARTED : STATE_OPEN;
    return 0;
}

int AAudioStream_getPerformanceMode(Stream *stream) { return stream->mode; }
int64_t AAudioStream_getFramesWritten(Stream *stream) { return stream->frames; }

int AAudioStream_getTimestamp(Stream *stream, int clock, int64_t *frame, int64_t *nanoseconds) {
    struct timespec time;
    clock_gettime(clock, &time);
    *frame = stream->frames;
    *nanoseconds = time.tv_sec * 1000000000 + time.tv_nsec;
    return 0;
}

#define GIVES(name, value) \
    int name(void) { return value; }

GIVES(AAudioStreamBuilder_setBufferCapacityInFrames, 0)
GIVES(AAudioStreamBuilder_setChannelCount, 0)
GIVES(AAudioStreamBuilder_setDeviceId, 0)
GIVES(AAudioStreamBuilder_setDirection, 0)
GIVES(AAudioStreamBuilder_setErrorCallback, 0)
GIVES(AAudioStreamBuilder_setFormat, 0)
GIVES(AAudioStreamBuilder_setFramesPerDataCallback, 0)
GIVES(AAudioStream_getBufferCapacityInFrames, 8 * BURST_FRAMES)
GIVES(AAudioStream_getBufferSizeInFrames, 2 * BURST_FRAMES)
GIVES(AAudioStream_getFramesPerBurst, BURST_FRAMES)
GIVES(AAudioStream_getXRunCount, 0)
GIVES(AAudioStream_setBufferSizeInFrames, 2 * BURST_FRAMES)
