// The part of Android's system properties that OpenXR's loader calls.
#pragma once

#define PROP_VALUE_MAX 92
struct prop_info;

extern "C" {
const prop_info *__system_property_find(const char *name);
int __system_property_get(const char *name, char *value);
}
