package dev.replicheck.testkit.internal.invariant;

import dev.replicheck.simnet.internal.World;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.Run;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All entities under watch in one run, and the checks that are put off. Those run between events and are no events
 * themselves, so watching never changes a run.
 */
public final class RunChecks {
    /** How long after something has gone a message or a table may still mention it. */
    public static final long MEMORY_NANOS = 120 * Times.SECOND;

    /** Something that is not right yet. Waiting asks often, so the explanation is built only on demand. */
    public record Unsettled(Invariant invariant, Supplier<String> explanation) {}

    private record Deferred(long due, long turn, Runnable check) implements Comparable<Deferred> {
        @Override
        public int compareTo(Deferred other) {
            return due != other.due ? Long.compare(due, other.due) : Long.compare(turn, other.turn);
        }
    }

    public final Run run;
    public final World world;
    final StateGauges gauges;
    final Map<String, CheckedEntity> entities = new LinkedHashMap<>();

    /** Those that have changed since they were last found settled. */
    final Deque<CheckedEntity> inDoubt = new ArrayDeque<>();

    /** Counts writes, publications and calls: while it rises, the world is moving. */
    long activity;

    /** The checks for the end of this event are those from {@code done} to {@code queued}. */
    private Runnable[] dueNow = new Runnable[16];

    private int done;
    private int queued;
    private final Queue<Deferred> dueLater = new PriorityQueue<>();
    private long nextDue = Long.MAX_VALUE;
    private long turns;

    private RunChecks(Run run) {
        this.run = run;
        world = run.world();
        gauges = new StateGauges(run.gauges());
        world.afterEachEvent(this::runDueChecks);
        run.ending().lastCheck(() -> {
            runDueChecks();
            for (CheckedEntity checked : entities.values()) {
                for (Copy copy : checked.copies()) {
                    copy.reportSilent(copy.unreported());
                }
            }
        });
    }

    public static RunChecks of(Run run) {
        return run.attachment(RunChecks.class, () -> new RunChecks(run));
    }

    /** What the failures of an invariant are called, such as {@code I2 (convergence)}. */
    static String title(Invariant invariant) {
        String words = invariant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return invariant.id() + " (" + words.replace("rpc", "RPC") + ")";
    }

    public long activity() {
        return activity;
    }

    public void noteActivity() {
        activity++;
    }

    /** Latches a breach, unless its invariant is off. */
    public void report(Invariant invariant, String problem) {
        if (wouldFail(invariant)) {
            run.violate(title(invariant), problem, null);
        }
    }

    public void afterThisEvent(Runnable check) {
        if (queued == dueNow.length) {
            dueNow = Arrays.copyOf(dueNow, 2 * queued);
        }
        dueNow[queued++] = check;
    }

    public void after(long delay, Runnable check) {
        dueLater.add(new Deferred(world.now() + delay, turns++, check));
        nextDue = dueLater.element().due;
    }

    public boolean has(String name) {
        return entities.containsKey(name);
    }

    /** The entity of this name, watched from now on if it is new. */
    public CheckedEntity entity(String name) {
        return entities.computeIfAbsent(name, unused -> new CheckedEntity(this, name));
    }

    /** A node crashed or had its lease revoked, which excuses the loss of what it had not saved. */
    public void failed(String node) {
        entities.values().forEach(checked -> checked.failed(node));
    }

    /** Something that an enabled invariant still waits for, or null. Cheap enough to ask after every event. */
    public @Nullable Unsettled unsettled() {
        for (CheckedEntity checked = inDoubt.peek(); checked != null; checked = inDoubt.peek()) {
            Unsettled unsettled = checked.unsettled();
            if (unsettled != null) {
                return unsettled;
            }
            inDoubt.remove().isInDoubt = false;
        }
        return null;
    }

    boolean wouldFail(Invariant invariant) {
        return !run.isIgnored(invariant) && world.failure() == null;
    }

    private void runDueChecks() {
        while (done < queued || (nextDue != Long.MAX_VALUE && nextDue <= world.now())) {
            if (done < queued) {
                dueNow[done++].run();
            } else {
                Runnable check = dueLater.remove().check;
                nextDue = dueLater.isEmpty() ? Long.MAX_VALUE : dueLater.element().due;
                check.run();
            }
        }
        done = 0;
        queued = 0;
    }
}
