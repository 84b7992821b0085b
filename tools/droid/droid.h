// What the stand-ins tell one another.
#pragma once
#include <stdatomic.h>

// The game redirects its standard error, so the log goes to a copy that is made first.
extern int droid_log;
// These count the frames that the runtime took with a picture in them, and the keys that were sent and answered.
extern atomic_int droid_frames, droid_keys_sent, droid_keys_answered;
extern atomic_bool droid_is_paused, droid_session_is_stopped, droid_has_loaded;

double droid_seconds(void);
void droid_say(const char *tag, const char *format, ...);
