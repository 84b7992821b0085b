package android.content;

public class Context {
    public static final String INPUT_METHOD_SERVICE = "input_method";
    public volatile boolean hasReadBattery;

    public Object getSystemService(String name) {
        if (!name.equals("batterymanager")) return null;
        hasReadBattery = true;
        return new android.os.BatteryManager();
    }

    public android.content.res.AssetManager getAssets() { return new android.content.res.AssetManager(); }
    public android.content.pm.ApplicationInfo getApplicationInfo() { return new android.content.pm.ApplicationInfo(); }
    public ContentResolver getContentResolver() { return new ContentResolver(); }
    public Context getApplicationContext() { return this; }
    public ClassLoader getClassLoader() { return Context.class.getClassLoader(); }
}
