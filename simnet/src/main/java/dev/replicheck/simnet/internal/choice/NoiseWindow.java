package dev.replicheck.simnet.internal.choice;

/** One stream's choices during one stretch of virtual time: the smallest unit that can be calmed. */
public record NoiseWindow(String stream, int index) implements Comparable<NoiseWindow> {
    /** Window {@code i} starts at {@code i} times this. */
    public static final long NANOS = 250_000_000L;

    static int indexAt(long nanos) {
        return (int) Math.min(nanos / NANOS, Integer.MAX_VALUE);
    }

    @Override
    public int compareTo(NoiseWindow other) {
        int byStream = stream.compareTo(other.stream);
        return byStream != 0 ? byStream : Integer.compare(index, other.index);
    }
}
