// The part of Android's assets that OpenXR's loader calls.
#pragma once
#include <jni.h>
#include <sys/types.h>

struct AAsset;
struct AAssetDir;
struct AAssetManager;
enum { AASSET_MODE_BUFFER = 3 };

extern "C" {
AAssetManager *AAssetManager_fromJava(JNIEnv *java, jobject manager);
AAssetDir *AAssetManager_openDir(AAssetManager *manager, const char *name);
AAsset *AAssetManager_open(AAssetManager *manager, const char *name, int mode);
const char *AAssetDir_getNextFileName(AAssetDir *folder);
void AAssetDir_close(AAssetDir *folder);
const void *AAsset_getBuffer(AAsset *asset);
off_t AAsset_getLength(AAsset *asset);
void AAsset_close(AAsset *asset);
}
