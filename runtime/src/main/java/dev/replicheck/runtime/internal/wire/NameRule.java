package dev.replicheck.runtime.internal.wire;

/** The rule for the names of players, nodes and entities, which end up in frames, records and logs. */
public final class NameRule {
    private static final int MAX_LENGTH = 128;

    private NameRule() {}

    public static boolean isValid(String name) {
        for (int i = 0; i < name.length(); i += Character.charCount(name.codePointAt(i))) {
            int type = Character.getType(name.codePointAt(i));
            if (type == Character.CONTROL || type == Character.SURROGATE) {
                return false;
            }
        }
        return !name.isEmpty() && name.length() <= MAX_LENGTH;
    }

    public static String requireValid(String name) {
        if (!isValid(name)) {
            throw new IllegalArgumentException("A name has from 1 to " + MAX_LENGTH
                    + " characters and no control characters, which '" + name + "' does not");
        }
        return name;
    }
}
