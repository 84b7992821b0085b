// The loader is compiled against musl's headers and runs on Android's C library. This is where the two differ.

extern "C" int *__errno();

extern "C" __attribute__((visibility("hidden"))) int *__errno_location() { return __errno(); }
