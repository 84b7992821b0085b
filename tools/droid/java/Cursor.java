package android.database;

/** The broker's one row. */
public class Cursor {
    private static final java.util.List<String> COLUMNS = java.util.List.of("package_name", "native_lib_dir", "so_filename", "has_functions");
    private static final String[] ROW = {"droid", System.getenv("DROID_BUILT"), "libruntime.so", "0"};

    public int getCount() { return 1; }
    public boolean moveToFirst() { return true; }
    public boolean moveToNext() { return false; }
    public int getColumnIndex(String name) { return COLUMNS.indexOf(name); }
    public String getString(int column) { return ROW[column]; }
    public int getInt(int column) { return Integer.parseInt(ROW[column]); }
    public void close() {}
}
