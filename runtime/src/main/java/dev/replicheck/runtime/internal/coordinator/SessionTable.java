package dev.replicheck.runtime.internal.coordinator;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.coordinator.ConnectedNodes.ConnectedNode;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The players' sessions. Each admitted connection gets a higher generation, which fences all before it. */
final class SessionTable {
    private static final String GENERATION = "generation";
    private static final String NEWS = "session news";

    private static final int GRACE_BEATS = 30;
    // A gateway that has only lost the coordinator reports its players again within this time.
    private static final int UNREPORTED_BEATS = 3;
    private static final int MOST_REPLACED = 8;

    private static final class LiveSession {
        SessionRow row;
        /** The gateway that has the player's connection, or null while the grace runs. */
        @Nullable
        ConnectedNode gateway;

        int absentBeats;

        /** What the workers were last told of the connection. */
        @Nullable
        SessionReport told;

        /** The processes that have lost the session to another with the same token, newest first. */
        List<Long> replaced = List.of();

        LiveSession(SessionRow row) {
            this.row = row;
        }
    }

    private final Journal journal;
    private final ConnectedNodes nodes;
    private final Leases leases;
    private final AssignmentTable assignments;
    private final Map<String, LiveSession> entries = new TreeMap<>();
    private long lastGeneration;
    private long news;

    SessionTable(Journal journal, ConnectedNodes nodes, Leases leases, AssignmentTable assignments) {
        this.journal = journal;
        this.nodes = nodes;
        this.leases = leases;
        this.assignments = assignments;
    }

    void load(SessionRow row) {
        entries.put(row.session().player(), new LiveSession(row));
    }

    void load(CounterRow counter) {
        if (counter.name().equals(GENERATION)) {
            lastGeneration = counter.value();
        } else if (counter.name().equals(NEWS)) {
            news = counter.value();
        }
    }

    int size() {
        return entries.size();
    }

    Sessions all() {
        List<Session> sessions = new ArrayList<>();
        List<SessionReport> reports = new ArrayList<>();
        for (LiveSession entry : entries.values()) {
            sessions.add(entry.row.session());
            if (entry.told != null) {
                reports.add(entry.told);
            }
        }
        return new Sessions(sessions, lastGeneration, reports, news);
    }

    @Nullable
    Session sessionOf(String player) {
        LiveSession entry = entries.get(player);
        return entry == null ? null : entry.row.session();
    }

    /** Returns the client process that has a player's session, and those that it displaced, which still dial. */
    List<Long> processesOf(String player) {
        LiveSession entry = requireNonNull(entries.get(player));
        List<Long> processes = new ArrayList<>(entry.replaced);
        processes.add(0, entry.row.boot());
        return processes;
    }

    void end(String player) {
        end(requireNonNull(entries.get(player)));
    }

    void open(ConnectedNode gateway, OpenSession request) {
        LiveSession entry = entries.get(request.player());
        String refusal = entry == null ? null : refusal(entry, request);
        if (refusal != null) {
            gateway.tell(new SessionRefused(request.key(), refusal));
            return;
        }
        long generation = ++lastGeneration;
        journal.put(new CounterRow(GENERATION, generation));
        Session session = entry == null
                ? new Session(request.player(), generation, generation, homeFor(generation))
                : new Session(
                        request.player(),
                        entry.row.session().id(),
                        generation,
                        entry.row.session().home());
        LiveSession fresh =
                new LiveSession(new SessionRow(session, request.token(), request.boot(), request.attempt()));
        fresh.gateway = gateway;
        if (entry != null) {
            List<Long> others = processesOf(request.player());
            others.remove((Long) request.boot());
            fresh.replaced = others.subList(0, Math.min(others.size(), MOST_REPLACED));
        }
        entries.put(request.player(), fresh);
        announce(fresh);
        if (entry == null) {
            assignments.assign(session);
        }
        tellWorkers(fresh, Presence.CONNECTED);
        gateway.tell(new SessionOpened(request.key(), request.player(), generation));
    }

    void report(ConnectedNode gateway, SessionReport report) {
        LiveSession entry = entries.get(report.player());
        if (entry == null || entry.row.session().generation() != report.generation()) {
            return;
        }
        entry.absentBeats = 0;
        entry.gateway = report.presence() == Presence.CONNECTED ? gateway : null;
        if (report.presence() == Presence.LEFT) {
            end(entry);
        } else {
            tellWorkers(entry, report.presence());
        }
    }

    /** Starts the grace of a gateway's players. The gateway stops it by reporting them when it is back. */
    void lostTouchWith(ConnectedNode gateway) {
        for (LiveSession entry : entries.values()) {
            if (entry.gateway == gateway) {
                entry.gateway = null;
            }
        }
    }

    /** Finds a home for each session whose own has no lease. */
    void rehome() {
        for (LiveSession entry : entries.values()) {
            Session old = entry.row.session();
            int home = leases.isHeld(old.home()) ? old.home() : homeFor(old.id());
            if (home != old.home()) {
                entry.row = new SessionRow(
                        new Session(old.player(), old.id(), old.generation(), home),
                        entry.row.token(),
                        entry.row.boot(),
                        entry.row.attempt());
                announce(entry);
                assignments.assign(entry.row.session());
            }
        }
    }

    void beat() {
        for (LiveSession entry : entries.values().toArray(new LiveSession[0])) {
            if (entry.gateway == null && ++entry.absentBeats > GRACE_BEATS) {
                end(entry);
            } else if (entry.absentBeats > UNREPORTED_BEATS) {
                tellWorkers(entry, Presence.DISCONNECTED);
            }
        }
    }

    private static @Nullable String refusal(LiveSession entry, OpenSession request) {
        if (!sameToken(entry.row.token(), request.token())) {
            return "The name " + request.player() + " is taken by a session with another token";
        }
        if (entry.row.boot() == request.boot() && entry.row.attempt() >= request.attempt()) {
            return "A later connection has been admitted";
        }
        // Or two live clients of one player would take the session from each other for ever.
        boolean displaced = entry.gateway != null && entry.replaced.contains(request.boot());
        return displaced ? "Another client of " + request.player() + " has taken the session over" : null;
    }

    private int homeFor(long session) {
        List<ConnectedNode> workers = leases.availableWorkers();
        return workers.isEmpty() ? 0 : workers.get((int) ((session - 1) % workers.size())).incarnation;
    }

    private void announce(LiveSession entry) {
        journal.put(entry.row);
        nodes.tellAll(new SessionChanged(entry.row.session(), countNews()));
    }

    private void tellWorkers(LiveSession entry, Presence presence) {
        if (entry.told == null || entry.told.presence() != presence) {
            Session session = entry.row.session();
            entry.told = new SessionReport(session.player(), session.generation(), presence);
            nodes.tellWorkers(entry.told);
        }
    }

    private long countNews() {
        journal.put(new CounterRow(NEWS, ++news));
        return news;
    }

    private void end(LiveSession entry) {
        entries.remove(entry.row.session().player());
        journal.remove(entry.row);
        assignments.onSessionEnded(entry.row.session().player());
        nodes.tellAll(new SessionEnded(entry.row.session(), countNews()));
    }

    // Without an early exit, so that the time taken says nothing about the token.
    private static boolean sameToken(UUID one, UUID other) {
        return ((one.getMostSignificantBits() ^ other.getMostSignificantBits())
                        | (one.getLeastSignificantBits() ^ other.getLeastSignificantBits()))
                == 0;
    }
}
