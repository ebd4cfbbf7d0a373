package dev.replicheck.ci.bench;

import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.Overrides;
import dev.replicheck.simnet.internal.choice.SeededRandom;
import java.util.PriorityQueue;
import java.util.random.RandomGenerator;

/**
 * 64 timers that each schedule themselves again after a random delay: on 8 hosts, with seeded ties, the trace hash and
 * every guard, against a bare {@link PriorityQueue}.
 */
final class SchedulerVsHeap implements Benchmark {
    private static final int TIMERS = 64;
    private static final long HORIZON = 4_000_000_000L;

    @Override
    public String name() {
        return "scheduler-vs-heap";
    }

    @Override
    public double ratio() throws Exception {
        return Race.speedRatio("events", SchedulerVsHeap::onWorld, () -> new BareLoop().run());
    }

    private static long nextDelay(RandomGenerator random) {
        return 1 + (random.nextLong() & 0xfffff);
    }

    private static long onWorld() {
        World world = new World(1, Overrides.NONE, false);
        RandomGenerator random = new SeededRandom(1);
        for (int i = 0; i < TIMERS; i++) {
            SimHost host = world.host("host-" + i % 8);
            new Runnable() {
                @Override
                public void run() {
                    host.schedule(nextDelay(random), 0, this);
                }
            }.run();
        }
        world.runUntil(HORIZON);
        return world.scheduler().eventCount();
    }

    private static final class BareLoop {
        private record Entry(long time, long sequence, Runnable task) implements Comparable<Entry> {
            @Override
            public int compareTo(Entry other) {
                return time != other.time ? Long.compare(time, other.time) : Long.compare(sequence, other.sequence);
            }
        }

        private final PriorityQueue<Entry> queue = new PriorityQueue<>();
        private long now;
        private long sequence;

        long run() {
            RandomGenerator random = new SeededRandom(1);
            for (int i = 0; i < TIMERS; i++) {
                new Runnable() {
                    @Override
                    public void run() {
                        queue.add(new Entry(now + nextDelay(random), sequence++, this));
                    }
                }.run();
            }
            long events = 0;
            for (; now < HORIZON; events++) {
                Entry entry = queue.remove();
                now = entry.time;
                entry.task.run();
            }
            return events;
        }
    }
}
