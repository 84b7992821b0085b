// libc.so: the calls whose arm64 ABI differs between Android's C library and glibc. The rest fall through to glibc.
#include <dlfcn.h>
#include <errno.h>
#include <netdb.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GLIBC(name) ((__typeof__(&name))dlsym(dlopen("libc.so.6", RTLD_NOW), #name))

int *__errno(void) { return &errno; }

int __system_property_get(const char *name, char *value) {
    return strlen(strcpy(value, strcmp(name, "ro.build.version.sdk") ? "" : "32"));
}

// Android has only POSIX's form of it.
int __xpg_strerror_r(int code, char *out, size_t size);
int posix_strerror_r(int code, char *out, size_t size) __asm__("strerror_r");
int posix_strerror_r(int code, char *out, size_t size) { return __xpg_strerror_r(code, out, size); }

long sysconf(int name) {
    switch (name) {
    case 0x27:
    case 0x28: return GLIBC(sysconf)(_SC_PAGESIZE);
    case 0x60: return GLIBC(sysconf)(_SC_NPROCESSORS_CONF);
    case 0x61: return GLIBC(sysconf)(_SC_NPROCESSORS_ONLN);
    default: abort();
    }
}

// Android's security policy gives apps no hard links.
int link(const char *from, const char *to) {
    errno = EACCES;
    return -1;
}

// A thread's attributes are 56 bytes on Android and 64 in glibc, so only the stack's size is kept in them.
int attributes_init(size_t *stack) __asm__("pthread_attr_init");
int attributes_destroy(const size_t *stack) __asm__("pthread_attr_destroy");
int attributes_set_stack(size_t *stack, size_t size) __asm__("pthread_attr_setstacksize");
int create_thread(pthread_t *thread, const size_t *stack, void *(*run)(void *), void *argument) __asm__("pthread_create");

static const size_t USUAL_STACK_BYTES = 1 << 20;

int attributes_init(size_t *stack) { return attributes_set_stack(stack, USUAL_STACK_BYTES); }
int attributes_destroy(const size_t *stack) { return 0; }

int attributes_set_stack(size_t *stack, size_t size) {
    *stack = size;
    return 0;
}

int create_thread(pthread_t *thread, const size_t *stack, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    GLIBC(pthread_attr_init)(&attributes);
    GLIBC(pthread_attr_setstacksize)(&attributes, stack ? *stack : USUAL_STACK_BYTES);
    int outcome = GLIBC(pthread_create)(thread, &attributes, run, argument);
    GLIBC(pthread_attr_destroy)(&attributes);
    return outcome;
}

// Android has the name before the address.
static void swap_name_and_address(struct addrinfo *list) {
    for (; list; list = list->ai_next) {
        void *address = list->ai_addr;
        list->ai_addr = (void *)list->ai_canonname;
        list->ai_canonname = address;
    }
}

int getaddrinfo(const char *host, const char *service, const struct addrinfo *hints, struct addrinfo **out) {
    int outcome = GLIBC(getaddrinfo)(host, service, hints, out);
    if (!outcome) swap_name_and_address(*out);
    return outcome;
}

void freeaddrinfo(struct addrinfo *list) {
    swap_name_and_address(list);
    GLIBC(freeaddrinfo)(list);
}
