package dev.replicheck.testkit.internal.history;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A set of small numbers. Unlike a {@code BitSet} it is immutable, so that many owners can share one. */
final class Bits {
    static final Bits NONE = new Bits(new long[0]);

    /** The last is never zero, so that equal sets have equal words. */
    private final long[] words;

    private Bits(long[] words) {
        this.words = words;
    }

    boolean has(int bit) {
        return bit / Long.SIZE < words.length && (words[bit / Long.SIZE] & 1L << bit) != 0;
    }

    boolean hasAll(Bits other) {
        if (other.words.length > words.length) {
            return false;
        }
        for (int i = 0; i < other.words.length; i++) {
            if ((other.words[i] & ~words[i]) != 0) {
                return false;
            }
        }
        return true;
    }

    Bits with(int bit) {
        long[] more = Arrays.copyOf(words, Math.max(words.length, bit / Long.SIZE + 1));
        more[bit / Long.SIZE] |= 1L << bit;
        return new Bits(more);
    }

    Bits without(int bit) {
        if (!has(bit)) {
            return this;
        }
        long[] fewer = words.clone();
        fewer[bit / Long.SIZE] &= ~(1L << bit);
        int length = fewer.length;
        while (length > 0 && fewer[length - 1] == 0) {
            length--;
        }
        return length == 0 ? NONE : new Bits(Arrays.copyOf(fewer, length));
    }

    int count() {
        int count = 0;
        for (long word : words) {
            count += Long.bitCount(word);
        }
        return count;
    }

    /** What it takes on the heap. */
    int bytes() {
        return words.length == 0 ? 0 : 32 + Long.BYTES * words.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bits it && Arrays.equals(words, it.words);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(words);
    }
}
