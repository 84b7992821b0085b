package android.content;

import android.database.Cursor;
import android.net.Uri;

/** As on a Quest, only the system's broker knows of a runtime. Asking the other throws, which the loader must survive. */
public class ContentResolver {
    public Cursor query(Uri uri, String[] columns, String selection, String[] arguments, String order) {
        if (!uri.toString().contains("system_runtime_broker")) throw new SecurityException("there is no such provider");
        System.err.println("broker: found a runtime for " + uri);
        return new Cursor();
    }

    public Cursor query(Uri uri, String[] columns, String selection, String[] arguments, String order, android.os.CancellationSignal signal) {
        return query(uri, columns, selection, arguments, order);
    }

    public Cursor query(Uri uri, String[] columns, android.os.Bundle arguments, android.os.CancellationSignal signal) {
        return query(uri, columns, null, null, null);
    }
}
