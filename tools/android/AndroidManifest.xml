<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="{package}" android:versionCode="{version_code}" android:versionName="{version}" android:installLocation="auto">
  <uses-sdk android:minSdkVersion="32" android:targetSdkVersion="34"/>
  <uses-feature android:name="android.hardware.vr.headtracking" android:required="true" android:version="1"/>
  <uses-feature android:name="android.hardware.vulkan.version" android:required="true" android:version="0x401000"/>
  <uses-permission android:name="org.khronos.openxr.permission.OPENXR"/>
  <uses-permission android:name="org.khronos.openxr.permission.OPENXR_SYSTEM"/>
  <uses-permission android:name="android.permission.INTERNET"/>
  <queries>
    <provider android:authorities="org.khronos.openxr.runtime_broker;org.khronos.openxr.system_runtime_broker"/>
    <intent><action android:name="org.khronos.openxr.OpenXRRuntimeService"/></intent>
    <intent><action android:name="org.khronos.openxr.OpenXRApiLayerService"/></intent>
  </queries>
  <application android:label="{title}" android:icon="@mipmap/icon" android:hasCode="false" android:allowBackup="false" android:extractNativeLibs="true"{debuggable}>
    <meta-data android:name="com.oculus.supportedDevices" android:value="quest2|questpro|quest3|quest3s"/>
    <meta-data android:name="com.oculus.ossplash" android:value="true"/>
    <activity android:name="android.app.NativeActivity" android:exported="true" android:excludeFromRecents="true" android:launchMode="singleTask" android:screenOrientation="landscape" android:resizeableActivity="false" android:theme="@android:style/Theme.Black.NoTitleBar.Fullscreen" android:configChanges="screenSize|screenLayout|orientation|keyboardHidden|keyboard|navigation|uiMode|density">
      <meta-data android:name="android.app.lib_name" android:value="game_hohohunt"/>
      <meta-data android:name="com.oculus.vr.focusaware" android:value="true"/>
      <intent-filter>
        <action android:name="android.intent.action.MAIN"/>
        <category android:name="android.intent.category.LAUNCHER"/>
        <category android:name="com.oculus.intent.category.VR"/>
        <category android:name="org.khronos.openxr.intent.category.IMMERSIVE_HMD"/>
      </intent-filter>
    </activity>
  </application>
</manifest>
