package dev.replicheck.simnet.internal.scheduler;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.Host;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;

/**
 * A host as the scheduler sees it: whether it is up, its clock and timers, and the faults that keep its process from running. It
 * knows no sockets or channels. The clock is monotonic, and gains or loses against virtual time at a rate that can change.
 */
public final class Machine {
    private final Backlog backlog;

    /** Whether the backlog may have anything to say. It is kept here since every event asks. */
    private boolean hindered;

    private final Scheduler scheduler;
    private final Host host;
    private final String name;
    private final long key;
    private final Set<Event> waitingToRead = new LinkedHashSet<>(0);
    private final FaultState paused;
    private final FaultState slow;
    private final FaultState drifting;
    private final FaultState notReading;
    private boolean up = true;
    private boolean reading = true;
    private int boot = 1;
    private int queuedCalls;
    private long worldOrigin;
    private long origin;
    private double drift;
    private boolean drifts;

    public Machine(Scheduler scheduler, Host host, String name) {
        this.scheduler = scheduler;
        this.host = host;
        this.name = name;
        key = scheduler.choices().key("host " + name);
        backlog = new Backlog();
        paused = new FaultState(scheduler, "pause", backlog::pauseChanged);
        slow = new FaultState(scheduler, "slow", backlog::wake);
        drifting = new FaultState(scheduler, "drift", this::driftChanged);
        notReading = new FaultState(scheduler, "not reading", this::readingChanged);
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    /** What users know this as. */
    public Host host() {
        return host;
    }

    public String name() {
        return name;
    }

    /** A seeded number that stands for this host in hashes. */
    public long key() {
        return key;
    }

    /** 1 at first, and one more after each restart. */
    public int boot() {
        return boot;
    }

    public boolean isUp() {
        return up;
    }

    /** Drops all that the process had yet to do, and its faults. Slowness and drift are the machine's, and stay. */
    public void powerOff() {
        up = false;
        scheduler.eventsOf(this).forEach(Event::cancel);
        backlog.discard();
        waitingToRead.clear();
        queuedCalls = 0;
        paused.endAll();
        notReading.endAll();
    }

    public void powerOn() {
        up = true;
        boot++;
    }

    public long nanoTime() {
        return drifts ? driftedAt(scheduler.now()) : origin + scheduler.now() - worldOrigin;
    }

    /** When this clock will have reached a reading. */
    public long worldTimeOf(long reading) {
        if (!drifts) {
            return Scheduler.plus(worldOrigin, reading - origin);
        }
        long worldTime = Scheduler.plus(worldOrigin, (long) ((reading - origin) / (1 + drift)));
        if (worldTime > Long.MAX_VALUE / 2) {
            return Long.MAX_VALUE;
        }
        while (driftedAt(worldTime) < reading) {
            worldTime++;
        }
        return worldTime;
    }

    private long driftedAt(long worldTime) {
        return origin + (long) ((worldTime - worldOrigin) * (1 + drift));
    }

    /** Changes the clock's rate, and moves the timers with it. */
    private void driftChanged() {
        origin = nanoTime();
        worldOrigin = scheduler.now();
        drift = drifting.level();
        drifts = drift != 0;
        for (Event event : scheduler.eventsOf(this)) {
            if (event instanceof HostTimer timer && event.time > scheduler.now()) {
                timer.arm();
            }
        }
    }

    /** Runs a task after a delay and then once per period, or only once if that is 0. On a host that is down, never. */
    public Cancellable schedule(long delayNanos, long periodNanos, Runnable task) {
        return schedule(delayNanos, periodNanos, scheduler.current() == null, task);
    }

    /** As the other, saying whether the user sets the timer, who may mean it to end a fault. */
    public Cancellable schedule(long delayNanos, long periodNanos, boolean users, Runnable task) {
        HostTimer timer = new HostTimer(this, Scheduler.plus(nanoTime(), delayNanos), periodNanos, users, task);
        if (up) {
            timer.arm();
        }
        return timer;
    }

    /** Runs a call from outside the process as the process: at once, unless a pause holds it or an earlier call. */
    public void call(Runnable code) {
        if (isPaused() || queuedCalls > 0) {
            queuedCalls++;
            Runnable queued = () -> {
                queuedCalls--;
                code.run();
            };
            new Task(scheduler, this, "code run by the test", queued).scheduleAt(scheduler.now());
        } else {
            scheduler.runAs(this, true, code);
        }
    }

    /** Whether calls that a pause held back have yet to run. */
    public boolean hasQueuedCalls() {
        return queuedCalls > 0;
    }

    /** Takes an event of the process that has fallen due, unless it can run at once. */
    boolean holdsBack(Event event) {
        return hindered && backlog.holds(event);
    }

    /** Whether the process can take new work at this instant. */
    public boolean isResponsive() {
        return up && (!hindered || backlog.isClear());
    }

    public boolean isPaused() {
        return paused.isOn();
    }

    public void pause() {
        if (up) {
            paused.start(name + " is paused", name);
        }
    }

    public void resume() {
        paused.end();
    }

    public void slow(long nanos) {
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

    public void drift(double rate) {
        if (!(Math.abs(rate) <= 0.5)) {
            throw new IllegalArgumentException("Drift must be from -0.5 to 0.5 (0.01 is 1% fast), but was " + rate);
        }
        if (rate == 0) {
            drifting.end();
        } else {
            drifting.start(rate, String.format(Locale.ROOT, "%s's clock drifts by %+.3f%%", name, 100 * rate), name);
        }
    }

    public boolean isReading() {
        return reading;
    }

    public void stopReading() {
        if (up) {
            notReading.start(name + " has stopped reading", name);
        }
    }

    public void resumeReading() {
        notReading.end();
    }

    /** Ends every fault but a crash. */
    public void heal() {
        paused.endAll();
        slow.endAll();
        drifting.endAll();
        notReading.endAll();
    }

    /** Whether the process reads from its sockets. If not, {@code wakeUp} fires once it does. */
    public boolean reads(Event wakeUp) {
        if (!reading) {
            waitingToRead.add(wakeUp);
        }
        return reading;
    }

    private void readingChanged() {
        reading = !notReading.isOn();
        if (reading) {
            waitingToRead.forEach(wakeUp -> wakeUp.scheduleBy(scheduler.now()));
            waitingToRead.clear();
        }
    }

    /** The work that a paused or slow host has not got to, which it then does in order, one event at a time. */
    private final class Backlog extends Event {
        private record Held(Event event, long ticket) {}

        private final ArrayDeque<Held> held = new ArrayDeque<>(0);
        private long awakeAt = -1;
        private String label = "work that had queued up";

        Backlog() {
            super(Machine.this.scheduler, Machine.this, false);
        }

        /** Whether new work can run at once. */
        boolean isClear() {
            return !paused.isOn() && (!slow.isOn() || awakeAt == scheduler.now()) && held.isEmpty();
        }

        /** Takes an event that has fallen due, unless it can run at once. */
        boolean holds(Event event) {
            if (isClear()) {
                return false;
            }
            held.add(new Held(event, event.ticket));
            wake();
            return true;
        }

        void pauseChanged() {
            cancel();
            wake();
        }

        void discard() {
            held.forEach(it -> it.event.cancel());
            held.clear();
            pauseChanged();
        }

        void wake() {
            hindered = paused.isOn() || slow.isOn() || !held.isEmpty();
            if (!paused.isOn() && !held.isEmpty()) {
                scheduleBy(awakeAt == scheduler.now() ? awakeAt : Scheduler.plus(scheduler.now(), (long) slow.level()));
            }
        }

        @Override
        protected void fire() throws Exception {
            awakeAt = scheduler.now();
            Held next = held.remove();
            wake();
            if (next.event.ticket == next.ticket) {
                next.event.ticket = IDLE;
                label = next.event.label();
                next.event.fire();
            }
        }

        @Override
        protected String label() {
            return label;
        }
    }
}
