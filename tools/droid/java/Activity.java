package android.app;

public class Activity extends android.content.Context {
    private static final Application APPLICATION = new Application();
    public volatile boolean isFinishing;

    public Application getApplication() { return APPLICATION; }
    public android.view.Window getWindow() { return null; }
    public void finish() { isFinishing = true; }
}
