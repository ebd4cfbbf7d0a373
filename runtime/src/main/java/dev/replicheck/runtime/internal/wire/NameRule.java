package dev.replicheck.runtime.internal.wire;

/** The rule for the names of players, nodes and entities, which end up in frames, records and logs. */
public final class NameRule {
    private static final int MAX_LENGTH = 128;

    private NameRule() {}

    public static boolean isValid(String name) {
        for (int i = name.length() - 1; i >= 0; i--) {
            char next = name.charAt(i);
            if (next < ' ' || next > '~') {
                return name.length() <= MAX_LENGTH && name.codePoints().allMatch(NameRule::isAllowed);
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

    /** Returns whether a character is safe to print. */
    public static boolean isAllowed(int codePoint) {
        int type = Character.getType(codePoint);
        return type != Character.CONTROL && type != Character.SURROGATE;
    }
}
