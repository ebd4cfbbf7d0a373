package dev.replicheck.runtime.internal.coordinator;

import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.record.DirectoryRows.CounterRow;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps the cluster's tick count from restarting lower.
 *
 * <p>Workers count for themselves and report with each renewal. One that joins them starts where they are by now. If they
 * may all be gone, it starts past every tick that they can have run, which is a lease beyond their last report. For when
 * the coordinator is gone too, the directory reserves ticks ahead of the count. Renewals do not wait for the store, so the
 * count can outrun that reservation; the date that is stored with it tells by how much.
 */
final class TickCount {
    private static final String RESERVED = "reserved tick";
    private static final String RESERVED_AT = "date of the reserved tick";
    private static final Duration LEASE = Duration.ofNanos(Lease.LENGTH_NANOS);
    private static final Duration RESERVATION = Duration.ofSeconds(40);
    private static final long LATELY_NANOS = Duration.ofSeconds(2).toNanos();

    private record Report(long tick, long at) {}

    private final NodeLoop loop;
    private final Journal journal;
    private final long tickNanos;
    private final Map<String, Report> reports = new LinkedHashMap<>();
    private long highest;
    private long reserved;
    private Instant reservedAt = Instant.EPOCH;

    TickCount(NodeLoop loop, Journal journal, long tickNanos) {
        this.loop = loop;
        this.journal = journal;
        this.tickNanos = tickNanos;
    }

    void load(CounterRow counter) {
        if (counter.name().equals(RESERVED)) {
            reserved = counter.value();
        } else if (counter.name().equals(RESERVED_AT)) {
            reservedAt = Instant.ofEpochMilli(counter.value());
        }
    }

    /** Returns the highest tick that a worker has reported or been given. */
    long highest() {
        return highest;
    }

    void onReported(String worker, long tick) {
        reports.put(worker, new Report(tick, loop.now()));
        highest = Math.max(highest, tick);
        if (highest + 2 * ticksIn(LEASE) > reserved) {
            reserved = highest + ticksIn(RESERVATION);
            reservedAt = loop.environment().calendar();
            journal.put(new CounterRow(RESERVED, reserved));
            journal.put(new CounterRow(RESERVED_AT, reservedAt.toEpochMilli()));
        }
    }

    long firstTickOf(String worker) {
        long now = loop.now();
        long first = reports.isEmpty() && reserved != 0 ? beyondTheReservation() : highest;
        // The others may have gone down with one that restarts, and their clocks may have run faster than this one.
        boolean restarts = reports.containsKey(worker);
        boolean othersCount = false;
        for (Map.Entry<String, Report> other : reports.entrySet()) {
            othersCount |= !other.getKey().equals(worker) && now - other.getValue().at <= LATELY_NANOS;
        }
        for (Report report : reports.values()) {
            long since = (now - report.at) / tickNanos;
            if (!othersCount) {
                first = Math.max(first, report.tick + Math.max(since, ticksIn(LEASE)));
            } else if (now - report.at <= LATELY_NANOS) {
                first = Math.max(first, report.tick + (restarts ? since * 3 / 2 + 2 : since));
            }
        }
        reports.values().removeIf(report -> now - report.at > LATELY_NANOS);
        onReported(worker, first);
        return first;
    }

    private long beyondTheReservation() {
        Duration since = Duration.between(reservedAt, loop.environment().calendar());
        return reserved + Math.max(0, ticksIn(since.minus(RESERVATION).plus(LEASE)));
    }

    private long ticksIn(Duration span) {
        return span.toNanos() / tickNanos;
    }
}
