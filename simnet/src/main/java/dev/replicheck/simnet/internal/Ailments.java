package dev.replicheck.simnet.internal;

import java.util.Locale;

/** What can be wrong with a host that is up. */
final class Ailments {
    private final SimHost host;
    private final World world;
    private final String name;
    private final HostClock clock;
    private final Backlog backlog;
    private final Band paused;
    private final Band slow;
    private final Band drifting;
    private final Band notReading;

    Ailments(SimHost host, HostClock clock, Backlog backlog) {
        this.host = host;
        this.clock = clock;
        this.backlog = backlog;
        world = host.world();
        name = host.name();
        paused = new Band(world.trace(), "pause");
        slow = new Band(world.trace(), "slow");
        drifting = new Band(world.trace(), "drift");
        notReading = new Band(world.trace(), "not reading");
    }

    void pause() {
        if (host.isUp()) {
            paused.start(name + " is paused", name);
            backlog.pause(true);
        }
    }

    void resume() {
        if (paused.end()) {
            backlog.pause(false);
        }
    }

    void slow(long nanos) {
        slow.end();
        if (nanos > 0) {
            slow.start(name + " lags by up to " + Durations.text(nanos), name);
        }
        backlog.lag(nanos);
    }

    void drift(double rate) {
        if (!(Math.abs(rate) <= 0.5)) {
            throw new IllegalArgumentException("Drift must be from -0.5 to 0.5 (0.01 is 1% fast), but was " + rate);
        }
        if (rate == clock.drift()) {
            return;
        }
        drifting.end();
        if (rate != 0) {
            drifting.start(String.format(Locale.ROOT, "%s's clock drifts by %+.3f%%", name, 100 * rate), name);
        }
        clock.drift(rate, world.now());
        for (Event event : world.eventsOf(host)) {
            if (event instanceof HostTimer timer && event.time > world.now()) {
                timer.arm();
            }
        }
    }

    boolean isReading() {
        return !notReading.isOn();
    }

    void stopReading() {
        if (host.isUp()) {
            notReading.start(name + " has stopped reading", name);
        }
    }

    void resumeReading() {
        if (notReading.end()) {
            host.channels().resumeReading();
        }
    }

    /** Ends those of the process. Slowness and drift are the machine's, and stay. */
    void crashed() {
        paused.end();
        notReading.end();
    }

    void heal() {
        resume();
        slow(0);
        drift(0);
        resumeReading();
    }
}
