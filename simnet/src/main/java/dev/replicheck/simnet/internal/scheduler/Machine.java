package dev.replicheck.simnet.internal.scheduler;

import dev.replicheck.simnet.Cancellable;
import dev.replicheck.simnet.Host;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * A host as the scheduler sees it: whether it is up, its clock and timers, and whether its process gets to run. It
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

    /** Drops all that the process had yet to do. */
    public void powerOff() {
        up = false;
        scheduler.eventsOf(this).forEach(Event::cancel);
        backlog.discard();
        waitingToRead.clear();
        queuedCalls = 0;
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
    public void drift(double rate) {
        origin = nanoTime();
        worldOrigin = scheduler.now();
        drift = rate;
        drifts = rate != 0;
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
        return backlog.paused;
    }

    public void pause(boolean paused) {
        backlog.pause(paused);
    }

    public void lag(long nanos) {
        backlog.lag(nanos);
    }

    /** Whether the process reads from its sockets. If not, {@code wakeUp} fires once it does. */
    public boolean reads(Event wakeUp) {
        if (!reading) {
            waitingToRead.add(wakeUp);
        }
        return reading;
    }

    public void read(boolean on) {
        reading = on;
        if (on) {
            waitingToRead.forEach(wakeUp -> wakeUp.scheduleBy(scheduler.now()));
            waitingToRead.clear();
        }
    }

    /** The work that a paused or slow host has not got to, which it then does in order, one event at a time. */
    private final class Backlog extends Event {
        private record Held(Event event, long ticket) {}

        private final ArrayDeque<Held> held = new ArrayDeque<>(0);
        private boolean paused;
        private long lag;
        private long awakeAt = -1;
        private String label = "work that had queued up";

        Backlog() {
            super(Machine.this.scheduler, Machine.this, false);
        }

        /** Whether new work can run at once. */
        boolean isClear() {
            return !paused && (lag == 0 || awakeAt == scheduler.now()) && held.isEmpty();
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

        void pause(boolean pause) {
            paused = pause;
            cancel();
            wake();
        }

        void lag(long nanos) {
            lag = nanos;
            wake();
        }

        void discard() {
            held.forEach(it -> it.event.cancel());
            held.clear();
            pause(false);
        }

        private void wake() {
            hindered = paused || lag != 0 || !held.isEmpty();
            if (!paused && !held.isEmpty()) {
                scheduleBy(awakeAt == scheduler.now() ? awakeAt : Scheduler.plus(scheduler.now(), lag));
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
