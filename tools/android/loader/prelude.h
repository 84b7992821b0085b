// This comes before each of the loader's sources. The C++ library must not know that it is for Android, or it would ask
// for the NDK's headers.
#ifdef __cplusplus
#include <locale>
#define __ANDROID__ 1
#endif
