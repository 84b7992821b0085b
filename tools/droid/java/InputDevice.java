package android.view;

public class InputDevice {
    public static InputDevice getDevice(int id) { return null; }
    public KeyCharacterMap getKeyCharacterMap() { return null; }
}
