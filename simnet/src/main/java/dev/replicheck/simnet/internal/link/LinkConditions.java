package dev.replicheck.simnet.internal.link;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.internal.choice.ChoiceStream;
import dev.replicheck.simnet.internal.choice.NoiseWindow;
import dev.replicheck.simnet.internal.scheduler.Scheduler;

/** Draws the fate of packets from a profile. A link gets new conditions when its profile changes. */
public final class LinkConditions {
    public static final long LOST = -1;

    private static final int SPLITS = 0;
    private static final int SPLIT_SHARE = 1;
    private static final int BURSTS = 2;
    private static final int BURST_START = 3;
    private static final int BURST_LENGTH = 4;

    public final LinkProfile profile;
    public final long minLatency;
    public final long giveUpAfter;

    private final ChoiceStream noise;
    private final long jitter;
    private final double tailProbability;
    private final long tail;
    private final double loss;
    private final double burstChancePerWindow;
    private final long burstLength;
    private final double nanosPerByte;
    private long windowEnd;
    private double splitShare;
    private long burstStart;
    private long burstEnd;
    private long busyUntil;

    /** {@code calm} conditions keep the profile's jitter and bandwidth, but have no loss and no tail. */
    LinkConditions(LinkProfile profile, ChoiceStream noise, boolean calm) {
        this.profile = profile;
        this.noise = noise;
        minLatency = NANOSECONDS.convert(profile.latency().min());
        jitter = NANOSECONDS.convert(profile.latency().max()) - minLatency;
        tailProbability = calm ? 0 : profile.latency().tailProbability();
        tail = NANOSECONDS.convert(profile.latency().tail());
        loss = calm ? 0 : profile.loss();
        long burstGap = NANOSECONDS.convert(profile.burstGap());
        burstChancePerWindow = calm || burstGap == 0 ? 0 : Math.min(1, (double) NoiseWindow.NANOS / burstGap);
        burstLength = NANOSECONDS.convert(profile.burstLength());
        nanosPerByte = profile.bytesPerSecond() == Long.MAX_VALUE ? 0 : 1e9 / profile.bytesPerSecond();
        giveUpAfter = NANOSECONDS.convert(profile.giveUpAfter());
    }

    /** When a packet that is handed over now has wholly left, after those before it. */
    public long depart(long now, int bytes) {
        busyUntil = Scheduler.plus(now > busyUntil ? now : busyUntil, (long) (bytes * nanosPerByte));
        return busyUntil;
    }

    /** How long a packet handed over now would wait for those before it. */
    public long queueDelay(long now) {
        return Math.max(0, busyUntil - now);
    }

    /** How long a packet that is handed over now takes, or {@link #LOST}. */
    public long flight(long now) {
        if (now >= windowEnd) {
            enterWindow(now);
        }
        // Certain loss is a fault that the test scripted, and so no noise for the shrinker to calm.
        if ((now < burstEnd && now >= burstStart) || (loss > 0 && (loss == 1 || noise.chance(loss)))) {
            return LOST;
        }
        return latency();
    }

    /** How long a packet that is not lost takes. */
    public long latency() {
        long latency = jitter == 0 ? minLatency : minLatency + noise.below(jitter);
        if (tailProbability > 0 && noise.chance(tailProbability)) {
            double share = noise.fraction();
            latency = Scheduler.plus(latency, (long) (share * share * tail));
        }
        return latency;
    }

    public boolean duplicates() {
        return noise.chance(profile.duplication());
    }

    /** How many of a packet's bytes arrive in its first read. */
    public int firstPart(long now, int bytes) {
        if (now >= windowEnd) {
            enterWindow(now);
        }
        if (splitShare == 0 || bytes < 2) {
            return bytes;
        }
        noise.note();
        return 1 + (int) (splitShare * (bytes - 1));
    }

    /** Splits and bursts are drawn for a window as a whole, so that they stay when the shrinker moves packets in it. */
    private void enterWindow(long now) {
        long windowStart = now - now % NoiseWindow.NANOS;
        windowEnd = Scheduler.plus(windowStart, NoiseWindow.NANOS);
        splitShare = profile.splitting() > 0 && noise.ofWindow(SPLITS) > 1 - profile.splitting()
                ? noise.ofWindow(SPLIT_SHARE)
                : 0;
        if (burstChancePerWindow > 0 && noise.ofWindow(BURSTS) > 1 - burstChancePerWindow) {
            noise.note();
            long start = windowStart + (long) (noise.ofWindow(BURST_START) * NoiseWindow.NANOS);
            burstStart = burstEnd > now ? burstStart : start;
            burstEnd = Scheduler.plus(start, (long) ((0.5 + noise.ofWindow(BURST_LENGTH)) * burstLength));
        }
    }
}
