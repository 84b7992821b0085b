package android.view.inputmethod;

public class InputMethodManager {
    public boolean showSoftInput(android.view.View view, int flags) { return false; }
    public boolean hideSoftInputFromWindow(android.os.IBinder token, int flags) { return false; }
}
