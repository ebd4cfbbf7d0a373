package dev.replicheck.simnet.internal;

import dev.replicheck.simnet.internal.scheduler.FaultState;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** What can be wrong with a host that is up. */
final class HostFaults {
    private final Machine host;
    private final String name;
    private final FaultState paused;
    private final FaultState slow;
    private final FaultState drifting;
    private final FaultState notReading;

    HostFaults(Machine host) {
        this.host = host;
        Scheduler scheduler = host.scheduler();
        name = host.name();
        paused = new FaultState(scheduler, "pause", this::pauseChanged);
        slow = new FaultState(scheduler, "slow", this::lagChanged);
        drifting = new FaultState(scheduler, "drift", this::driftChanged);
        notReading = new FaultState(scheduler, "not reading", () -> host.read(isReading()));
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
            slow.start(
                    (double) nanos,
                    name + " lags by up to "
                            + BigDecimal.valueOf(nanos, 6).stripTrailingZeros().toPlainString() + " ms",
                    name);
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
        host.pause(paused.isOn());
    }

    private void lagChanged() {
        host.lag((long) slow.level());
    }

    private void driftChanged() {
        host.drift(drifting.level());
    }
}
