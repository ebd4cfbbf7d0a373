package dev.replicheck.simnet.internal.choice;

/** The one hash behind all seeded values. Changing it changes what every stored seed and plan does. */
public final class Mix {
    static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

    private Mix() {}

    /** The SplitMix64 finaliser. */
    public static long of(long value) {
        long z = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }

    /** A key derived from a key and a number. */
    public static long of(long key, long value) {
        return of(key + GOLDEN_GAMMA * (value + 1));
    }

    /** A key derived from a key and a name. */
    @SuppressWarnings("LoopOverCharArray") // Until it is fully compiled, charAt costs more than the copy.
    public static long of(long key, String name) {
        long hash = of(key, name.length());
        for (char letter : name.toCharArray()) {
            hash = (hash ^ letter) * 0x100000001b3L;
        }
        return of(hash);
    }
}
