package android.net;

public class Uri {
    private String text = "";

    @Override
    public String toString() { return text; }

    public static class Builder {
        private final Uri uri = new Uri();

        public Builder scheme(String scheme) { return add(scheme + ":/"); }
        public Builder authority(String authority) { return add("/" + authority); }
        public Builder appendPath(String part) { return add("/" + part); }
        public Uri build() { return uri; }

        private Builder add(String part) {
            uri.text += part;
            return this;
        }
    }
}
