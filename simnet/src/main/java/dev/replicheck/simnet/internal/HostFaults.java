package dev.replicheck.simnet.internal;

import java.util.List;
import java.util.Locale;

/** What can be wrong with a host that is up. */
final class HostFaults {
    private final SimHost host;
    private final World world;
    private final String name;
    private final HostClock clock;
    private final Backlog backlog;
    private final FaultState paused;
    private final FaultState slow;
    private final FaultState drifting;
    private final FaultState notReading;

    HostFaults(SimHost host, HostClock clock, Backlog backlog) {
        this.host = host;
        this.clock = clock;
        this.backlog = backlog;
        world = host.world();
        name = host.name();
        paused = new FaultState(world, "pause", this::pauseChanged);
        slow = new FaultState(world, "slow", this::lagChanged);
        drifting = new FaultState(world, "drift", this::driftChanged);
        notReading = new FaultState(world, "not reading", this::readingChanged);
    }

    void pause() {
        if (host.isUp()) {
            paused.start(name + " is paused", name);
        }
    }

    void resume() {
        paused.end();
    }

    void slow(long nanos) {
        if (nanos == 0) {
            slow.end();
        } else {
            slow.start((double) nanos, name + " lags by up to " + Durations.text(nanos), name);
        }
    }

    void drift(double rate) {
        if (!(Math.abs(rate) <= 0.5)) {
            throw new IllegalArgumentException("Drift must be from -0.5 to 0.5 (0.01 is 1% fast), but was " + rate);
        }
        if (rate == 0) {
            drifting.end();
        } else {
            drifting.start(rate, String.format(Locale.ROOT, "%s's clock drifts by %+.3f%%", name, 100 * rate), name);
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
        notReading.end();
    }

    /** Ends those of the process. Slowness and drift are the machine's, and stay. */
    void crashed() {
        paused.endAll();
        notReading.endAll();
    }

    void heal() {
        List.of(paused, slow, drifting, notReading).forEach(FaultState::endAll);
    }

    private void pauseChanged() {
        if (host.isUp()) {
            backlog.pause(paused.isOn());
        }
    }

    private void lagChanged() {
        backlog.lag((long) slow.level());
    }

    private void driftChanged() {
        clock.drift(drifting.level(), world.now());
        for (Event event : world.eventsOf(host)) {
            if (event instanceof HostTimer timer && event.time > world.now()) {
                timer.arm();
            }
        }
    }

    private void readingChanged() {
        if (isReading() && host.isUp()) {
            host.channels().resumeReading();
        }
    }
}
