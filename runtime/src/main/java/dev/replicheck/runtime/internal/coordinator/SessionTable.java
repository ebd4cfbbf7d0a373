package dev.replicheck.runtime.internal.coordinator;

import dev.replicheck.runtime.internal.record.DirectoryRows.CounterRow;
import dev.replicheck.runtime.internal.record.DirectoryRows.SessionRow;
import dev.replicheck.runtime.internal.wire.SessionMessage.OpenSession;
import dev.replicheck.runtime.internal.wire.SessionMessage.Presence;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionChanged;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionEnded;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionOpened;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionRefused;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionReport;
import dev.replicheck.runtime.internal.wire.SessionMessage.Sessions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The players' sessions. Each admitted connection gets a higher generation, which fences all before it. */
final class SessionTable {
    static final String COUNTER = "generation";

    private static final int GRACE_BEATS = 30;
    private static final int MOST_REPLACED = 8;

    private static final class Stay {
        SessionRow row;
        /** The gateway that has the player's connection, or null while the grace runs. */
        @Nullable
        Party gateway;

        int absentBeats;

        /** The processes that have lost the session to another with the same token, newest first. */
        List<Long> replaced = List.of();

        Stay(SessionRow row) {
            this.row = row;
        }
    }

    private final Term term;
    private final Journal journal;
    private final Map<String, Stay> stays = new TreeMap<>();
    private long lastGeneration;

    SessionTable(Term term, Journal journal) {
        this.term = term;
        this.journal = journal;
    }

    void load(SessionRow row) {
        stays.put(row.session().player(), new Stay(row));
    }

    void load(CounterRow counter) {
        lastGeneration = counter.value();
    }

    int size() {
        return stays.size();
    }

    Sessions all() {
        return new Sessions(
                stays.values().stream().map(stay -> stay.row.session()).toList(), lastGeneration);
    }

    void open(Party gateway, OpenSession request) {
        Stay stay = stays.get(request.player());
        if (stay != null && !sameToken(stay.row.token(), request.token())) {
            gateway.tell(new SessionRefused(
                    request.key(), "The name " + request.player() + " is taken by a session with another token"));
            return;
        }
        if (stay != null && stay.row.boot() == request.boot() && stay.row.attempt() >= request.attempt()) {
            gateway.tell(new SessionRefused(request.key(), "A later connection has been admitted"));
            return;
        }
        // Or two live clients of one player would take the session from each other for ever.
        if (stay != null && stay.gateway != null && stay.replaced.contains(request.boot())) {
            gateway.tell(new SessionRefused(
                    request.key(), "Another client of " + request.player() + " has taken the session over"));
            return;
        }
        long generation = ++lastGeneration;
        journal.put(new CounterRow(COUNTER, generation));
        Session session = stay == null
                ? new Session(request.player(), generation, generation, homeFor(generation))
                : new Session(
                        request.player(),
                        stay.row.session().id(),
                        generation,
                        stay.row.session().home());
        Stay fresh = new Stay(new SessionRow(session, request.token(), request.boot(), request.attempt()));
        fresh.gateway = gateway;
        if (stay != null) {
            fresh.replaced = Stream.concat(Stream.of(stay.row.boot()), stay.replaced.stream())
                    .filter(boot -> boot != request.boot())
                    .limit(MOST_REPLACED)
                    .toList();
        }
        stays.put(request.player(), fresh);
        announce(fresh);
        gateway.tell(new SessionOpened(request.key(), request.player(), generation));
    }

    void report(Party gateway, SessionReport report) {
        Stay stay = stays.get(report.player());
        if (stay == null || stay.row.session().generation() != report.generation()) {
            return;
        }
        stay.absentBeats = 0;
        stay.gateway = report.presence() == Presence.CONNECTED ? gateway : null;
        if (report.presence() == Presence.LEFT) {
            end(stay);
        }
    }

    /** Starts the grace of a gateway's players. The gateway stops it by reporting them when it is back. */
    void lostTouchWith(Party gateway) {
        for (Stay stay : stays.values()) {
            if (stay.gateway == gateway) {
                stay.gateway = null;
            }
        }
    }

    /** Finds a home for each session whose own is not one of the {@code leases}. */
    void rehome(Leases leases) {
        for (Stay stay : stays.values()) {
            Session old = stay.row.session();
            int home = leases.isHeld(old.home()) ? old.home() : homeFor(old.id());
            if (home != old.home()) {
                stay.row = new SessionRow(
                        new Session(old.player(), old.id(), old.generation(), home),
                        stay.row.token(),
                        stay.row.boot(),
                        stay.row.attempt());
                announce(stay);
            }
        }
    }

    void beat() {
        stays.values().stream()
                .filter(stay -> stay.gateway == null && ++stay.absentBeats > GRACE_BEATS)
                .toList()
                .forEach(this::end);
    }

    private int homeFor(long session) {
        List<Party> workers = term.availableWorkers();
        return workers.isEmpty() ? 0 : workers.get((int) ((session - 1) % workers.size())).incarnation;
    }

    private void announce(Stay stay) {
        journal.put(stay.row);
        term.tellAll(new SessionChanged(stay.row.session()));
    }

    private void end(Stay stay) {
        stays.remove(stay.row.session().player());
        journal.remove(stay.row);
        term.tellAll(new SessionEnded(stay.row.session()));
    }

    // Without an early exit, so that the time taken says nothing about the token.
    private static boolean sameToken(UUID one, UUID other) {
        return ((one.getMostSignificantBits() ^ other.getMostSignificantBits())
                        | (one.getLeastSignificantBits() ^ other.getLeastSignificantBits()))
                == 0;
    }
}
