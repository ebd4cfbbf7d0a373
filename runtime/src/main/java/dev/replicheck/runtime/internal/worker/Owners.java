package dev.replicheck.runtime.internal.worker;

import static dev.replicheck.runtime.internal.worker.OwnerIndex.ownerOf;

import dev.replicheck.runtime.OwnerEvent;
import dev.replicheck.runtime.OwnerEvent.Kind;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.wire.HandoverState.Heard;
import dev.replicheck.runtime.internal.wire.SessionMessage.Presence;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionReport;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code onOwnerEvent}. Each primary remembers what it was last told and takes that along in a handover, and the
 * events are the steps from there to how its owner stands now. So none depends on where the entity was at the time.
 */
final class Owners {
    // A hook that always picks another owner goes on in the next tick.
    private static final int MOST_STEPS = 4;

    private final NodeLoop loop;
    private final Ticker ticker;
    private final Players players;
    // Only primaries that have the hook, under their owner as last reviewed.
    private final OwnerIndex filed = new OwnerIndex();
    private final Set<Primary> due = new LinkedHashSet<>();
    // Since when each has had an owner with no session. Another worker may have heard of one first.
    private final Map<Primary, Long> unconfirmed = new LinkedHashMap<>();

    Owners(NodeLoop loop, Ticker ticker, Players players) {
        this.loop = loop;
        this.ticker = ticker;
        this.players = players;
    }

    void onEntered(Primary primary) {
        if (primary.replica().hooks().hearsOwner()) {
            file(primary);
            reviewSoon(primary);
        }
    }

    void onChanged(Primary primary) {
        String known = filed.filedUnder(primary);
        if (known != null && !known.equals(ownerOf(primary))) {
            reviewSoon(primary);
        }
    }

    void onLeft(Primary primary) {
        filed.remove(primary);
        unconfirmed.remove(primary);
        due.remove(primary);
    }

    void reviewUnconfirmed() {
        if (!unconfirmed.isEmpty()) {
            unconfirmed.keySet().forEach(this::reviewSoon);
        }
    }

    void reviewDue() {
        if (!due.isEmpty()) {
            List.copyOf(due).forEach(this::review);
        }
    }

    void reviewOwnedBy(String player) {
        filed.ownedBy(player).forEach(this::review);
    }

    void review(Primary primary) {
        due.remove(primary);
        for (int steps = 0; primary.canWrite() && filed.filedUnder(primary) != null; steps++) {
            if (steps == MOST_STEPS) {
                reviewSoon(primary);
                return;
            }
            file(primary);
            OwnerEvent event = step(primary);
            if (event == null) {
                return;
            }
            primary.replica().hooks().ownerEvent(event);
        }
    }

    @Nullable
    String pendingWork() {
        return due.isEmpty() && unconfirmed.isEmpty() ? null : "an entity to hear of its owner";
    }

    /** Returns the next event that the primary is owed, and counts it as told. */
    private @Nullable OwnerEvent step(Primary primary) {
        Heard heard = primary.heard();
        String owner = ownerOf(primary);
        if (!heard.owner().isEmpty() && !heard.owner().equals(owner)) {
            primary.setHeard(new Heard(heard.news(), "", 0, 0));
            return new OwnerEvent(Kind.REPLACED, heard.owner());
        }
        Session session = players.sessionOf(owner);
        if (heard.session() != 0 && (session == null || session.id() != heard.session())) {
            return tell(primary, Kind.LEFT, 0, 0);
        }
        if (session == null) {
            boolean isNews = !owner.isEmpty() && heard.owner().isEmpty();
            return isNews && players.knowsSessionsAsOf(unconfirmed.computeIfAbsent(primary, absent -> loop.now()))
                    ? tell(primary, Kind.LEFT, 0, 0)
                    : null;
        }
        unconfirmed.remove(primary);
        SessionReport report = players.reportOf(owner);
        if (report == null || report.generation() != session.generation()) {
            return null;
        }
        long connection = report.presence() == Presence.CONNECTED ? session.generation() : 0;
        if (heard.session() != 0 && heard.connection() == connection) {
            return null;
        }
        return connection == 0 || heard.connection() != 0
                ? tell(primary, Kind.DISCONNECTED, session.id(), 0)
                : tell(primary, Kind.CONNECTED, session.id(), connection);
    }

    private OwnerEvent tell(Primary primary, Kind kind, long session, long connection) {
        unconfirmed.remove(primary);
        primary.setHeard(new Heard(primary.heard().news(), ownerOf(primary), session, connection));
        return new OwnerEvent(kind, ownerOf(primary));
    }

    private void reviewSoon(Primary primary) {
        due.add(primary);
        ticker.request();
    }

    private void file(Primary primary) {
        if (filed.file(primary)) {
            unconfirmed.remove(primary);
        }
    }
}
