package android.content;

public class ContentUris {
    public static android.net.Uri.Builder appendId(android.net.Uri.Builder builder, long id) { return builder.appendPath("" + id); }
}
