package dev.replicheck.runtime.internal.coordinator;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.record.DirectoryRows.CounterRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.LeaseRow;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Member;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Members;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The workers' leases. */
final class Leases {
    static final String COUNTER = "incarnation";

    // A worker stops after 5 s on its own clock, so this is safe until one clock runs twice as fast as another. It is
    // counted in beats, from the last renewal or the coordinator's start, so a pause of the coordinator's costs no
    // lease.
    private static final int BEATS_BEFORE_REVOKING = 12;

    private static final class Lease {
        final LeaseRow row;
        int silentBeats;
        boolean draining;

        Lease(LeaseRow row) {
            this.row = row;
        }
    }

    private final Journal journal;
    private final Map<Integer, Lease> leases = new TreeMap<>();
    private int lastIncarnation;

    Leases(Journal journal) {
        this.journal = journal;
    }

    void load(LeaseRow row) {
        leases.put(row.incarnation(), new Lease(row));
    }

    void load(CounterRow counter) {
        lastIncarnation = Math.toIntExact(counter.value());
    }

    /** Returns the incarnation of a worker that says hello, granting one if it asks; or 0 if it has been revoked. */
    int admit(ServerHello hello) {
        if (hello.incarnation() != 0) {
            Lease lease = leases.get(hello.incarnation());
            return lease != null && lease.row.boot() == hello.boot() ? hello.incarnation() : 0;
        }
        for (Lease lease : leases.values()) {
            if (lease.row.boot() == hello.boot() && lease.row.name().equals(hello.name())) {
                return lease.row.incarnation();
            }
        }
        LeaseRow row = new LeaseRow(++lastIncarnation, hello.name(), hello.address(), hello.boot());
        load(row);
        journal.put(row);
        journal.put(new CounterRow(COUNTER, lastIncarnation));
        return row.incarnation();
    }

    void renew(int incarnation) {
        requireNonNull(leases.get(incarnation)).silentBeats = 0;
    }

    /** Returns whether this is news. */
    boolean markDraining(int incarnation) {
        Lease lease = requireNonNull(leases.get(incarnation));
        boolean news = !lease.draining;
        lease.draining = true;
        return news;
    }

    boolean isHeld(int incarnation) {
        return leases.containsKey(incarnation);
    }

    /** Returns the leases that have now gone unrenewed for too long. */
    List<Integer> beat() {
        return leases.values().stream()
                .filter(lease -> ++lease.silentBeats > BEATS_BEFORE_REVOKING)
                .map(lease -> lease.row.incarnation())
                .toList();
    }

    /** Returns the worker's name. */
    String revoke(int incarnation) {
        LeaseRow row = requireNonNull(leases.remove(incarnation)).row;
        journal.remove(row);
        return row.name();
    }

    Members members() {
        return new Members(leases.values().stream()
                .map(lease ->
                        new Member(lease.row.name(), lease.row.incarnation(), lease.row.address(), lease.draining))
                .toList());
    }
}
