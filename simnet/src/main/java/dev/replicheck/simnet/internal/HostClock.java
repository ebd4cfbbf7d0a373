package dev.replicheck.simnet.internal;

/** A monotonic clock that gains or loses time against the world's at a rate that can change. */
final class HostClock {
    private long worldOrigin;
    private long origin;
    private double drift;

    long timeAt(long worldTime) {
        long elapsed = worldTime - worldOrigin;
        return drift == 0 ? origin + elapsed : origin + (long) (elapsed * (1 + drift));
    }

    /** When this clock will have reached a reading. */
    long worldTimeOf(long reading) {
        if (drift == 0) {
            return World.plus(worldOrigin, reading - origin);
        }
        long worldTime = World.plus(worldOrigin, (long) ((reading - origin) / (1 + drift)));
        if (worldTime > Long.MAX_VALUE / 2) {
            return Long.MAX_VALUE;
        }
        while (timeAt(worldTime) < reading) {
            worldTime++;
        }
        return worldTime;
    }

    double drift() {
        return drift;
    }

    void drift(double rate, long worldTime) {
        origin = timeAt(worldTime);
        worldOrigin = worldTime;
        drift = rate;
    }
}
