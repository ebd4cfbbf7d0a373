package dev.replicheck.simnet.internal.choice;

import java.util.random.RandomGenerator;

/** SplitMix64. Derived values are computed here, since the JDK may change how its default methods derive them. */
public final class SeededRandom implements RandomGenerator {
    private long state;

    public SeededRandom(long seed) {
        state = seed;
    }

    @Override
    public long nextLong() {
        state += Mix.GOLDEN_GAMMA;
        return Mix.of(state);
    }

    @Override
    public long nextLong(long bound) {
        return nextLong(0, bound);
    }

    @Override
    public long nextLong(long origin, long bound) {
        if (origin >= bound) {
            throw emptyRange(origin, bound);
        }
        long span = bound - origin;
        long mask = span == 1 ? 0 : -1L >>> Long.numberOfLeadingZeros(span - 1);
        long draw;
        do {
            draw = nextLong() & mask;
        } while (Long.compareUnsigned(draw, span) >= 0);
        return origin + draw;
    }

    @Override
    public int nextInt() {
        return (int) (nextLong() >>> 32);
    }

    @Override
    public int nextInt(int bound) {
        return (int) nextLong(0, bound);
    }

    @Override
    public int nextInt(int origin, int bound) {
        return (int) nextLong(origin, bound);
    }

    @Override
    public boolean nextBoolean() {
        return nextLong() < 0;
    }

    @Override
    public double nextDouble() {
        return (nextLong() >>> 11) * 0x1.0p-53;
    }

    @Override
    public double nextDouble(double bound) {
        return nextDouble(0, bound);
    }

    @Override
    public double nextDouble(double origin, double bound) {
        if (!(origin < bound && Double.isFinite(bound - origin))) {
            throw emptyRange(origin, bound);
        }
        return Math.min(origin + nextDouble() * (bound - origin), Math.nextDown(bound));
    }

    @Override
    public float nextFloat() {
        return (nextLong() >>> 40) * 0x1.0p-24f;
    }

    @Override
    public float nextFloat(float bound) {
        return nextFloat(0, bound);
    }

    @Override
    public float nextFloat(float origin, float bound) {
        return Math.min((float) nextDouble(origin, bound), Math.nextDown(bound));
    }

    @Override
    public double nextGaussian() {
        return StrictMath.sqrt(2 * nextExponential()) * StrictMath.cos(2 * Math.PI * nextDouble());
    }

    @Override
    public double nextGaussian(double mean, double deviation) {
        if (deviation < 0) {
            throw new IllegalArgumentException("The standard deviation must not be negative, but was " + deviation);
        }
        return mean + deviation * nextGaussian();
    }

    @Override
    public double nextExponential() {
        return -StrictMath.log(1 - nextDouble());
    }

    @Override
    public void nextBytes(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) nextLong();
        }
    }

    private static IllegalArgumentException emptyRange(Number origin, Number bound) {
        return new IllegalArgumentException("Cannot draw from the range " + origin + " to " + bound);
    }
}
