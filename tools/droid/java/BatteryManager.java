package android.os;

public class BatteryManager {
    public int getIntProperty(int property) { return property == 4 ? 87 : Integer.MIN_VALUE; }
}
