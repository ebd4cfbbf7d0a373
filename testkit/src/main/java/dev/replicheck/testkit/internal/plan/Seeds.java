package dev.replicheck.testkit.internal.plan;

import dev.replicheck.simnet.internal.choice.Mix;
import java.util.HexFormat;

/** Seeds as text, and the series of seeds that a test runs. */
public final class Seeds {
    private Seeds() {}

    public static String format(long seed) {
        return HexFormat.of().toHexDigits(seed);
    }

    public static long parse(String text) {
        if (!text.matches("[0-9a-fA-F]{1,16}")) {
            throw new IllegalArgumentException("\"" + text + "\" is not a seed: up to 16 hexadecimal digits");
        }
        return Long.parseUnsignedLong(text, 16);
    }

    /** The seed at {@code index} of a test's series. It depends on nothing else, so shards need no coordination. */
    public static long of(String test, String series, long index) {
        long hash = 0;
        for (char c : (test + '\0' + series).toCharArray()) {
            hash = Mix.of(hash + c + 1);
        }
        return Mix.of(hash + index * 0x9e3779b97f4a7c15L);
    }
}
