package dev.replicheck.testkit.internal.run;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of {@code count} equal shares of a series, numbered from 1. */
public record Shard(int number, int count) {
    public static final Shard WHOLE = new Shard(1, 1);

    public Shard {
        if (number < 1 || number > count) {
            throw new IllegalArgumentException("there is no shard " + number + " of " + count);
        }
    }

    public static Shard parse(String text) {
        Matcher parts = Pattern.compile("(\\d{1,6})/(\\d{1,6})").matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(text + " is not a shard");
        }
        return new Shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    /** Where this shard's {@code nth} seed, from 0, stands in the series. */
    public long index(long nth) {
        return nth * count + number - 1;
    }

    @Override
    public String toString() {
        return number + "/" + count;
    }
}
