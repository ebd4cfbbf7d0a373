package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.SessionMessage;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionChanged;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionEnded;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionReport;
import dev.replicheck.runtime.internal.wire.SessionMessage.Sessions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A worker's view of the sessions: it tells game code, and fences old connections. */
final class Players {
    /** The protocols that follow sessions. */
    interface Listener {
        /** Hears that this worker has become the home of a player's session. */
        void onHomeOf(String player);

        void onSessionEnded(String player);

        /** Hears that a player has connected, disconnected or left, once game code may run. */
        void onPresenceChanged(String player);

        /** Hears that a player's session has changed, once game code has been told and may run. */
        void onSessionChanged(String player);

        /** The same for any number of sessions. */
        void onSessionsChanged();
    }

    private final Lease lease;
    private final Listener listener;
    private final Map<String, Session> sessions = new HashMap<>();
    private final Map<String, SessionReport> reports = new HashMap<>();
    private final PlayerListeners listeners;
    private @Nullable List<String> sortedNames;
    private long confirmedAt = -1;
    private long highestGeneration;
    // The number of the change that is being applied.
    private long news;

    Players(Lease lease, PlayerListeners listeners, Listener listener) {
        this.lease = lease;
        this.listener = listener;
        this.listeners = listeners;
    }

    List<String> names() {
        sortedNames = sortedNames != null ? sortedNames : List.copyOf(new TreeSet<>(sessions.keySet()));
        return sortedNames;
    }

    /** Hears that the coordinator has answered what was sent at that time, and so has told of every earlier session. */
    void onRenewed(long sentAt) {
        confirmedAt = sentAt;
    }

    /** Returns whether a player who has no session here had none anywhere at that time. */
    boolean knowsSessionsAsOf(long nanos) {
        return nanos < confirmedAt;
    }

    void onMessage(SessionMessage message) {
        if (message instanceof SessionReport report) {
            onReport(report);
        } else if (message instanceof SessionChanged changed) {
            news = changed.news();
            update(changed.session());
            lease.whenValid(() -> listener.onSessionChanged(changed.session().player()));
        } else if (message instanceof SessionEnded ended) {
            news = ended.news();
            end(ended.session().player());
            lease.whenValid(() -> listener.onSessionChanged(ended.session().player()));
        } else if (message instanceof Sessions all) {
            news = all.news();
            Set<String> live = new HashSet<>();
            for (Session session : all.sessions()) {
                live.add(session.player());
            }
            for (String player : names()) {
                if (!live.contains(player)) {
                    end(player);
                }
            }
            all.sessions().forEach(this::update);
            all.reports().forEach(this::onReport);
            highestGeneration = Math.max(highestGeneration, all.highest());
            lease.whenValid(listener::onSessionsChanged);
        } else {
            throw Peer.unexpected(message);
        }
    }

    /** Returns whether a call came on a connection that has been replaced, or in a session that has ended. */
    boolean isFenced(Call call) {
        if (!call.caller().player()) {
            return false;
        }
        Session session = sessions.get(call.caller().name());
        return session != null ? call.generation() < session.generation() : call.generation() <= highestGeneration;
    }

    @Nullable
    Session sessionOf(@Nullable String player) {
        return player == null ? null : sessions.get(player);
    }

    @Nullable
    SessionReport reportOf(String player) {
        return reports.get(player);
    }

    /** Returns whether the coordinator has told this worker of the beginning of that session. */
    boolean hasHeardOf(long session) {
        return session <= highestGeneration;
    }

    private void update(Session session) {
        Session known = sessions.get(session.player());
        if (known != null && known.id() != session.id()) {
            end(session.player());
            known = null;
        }
        sessions.put(session.player(), session);
        sortedNames = null;
        highestGeneration = Math.max(highestGeneration, session.generation());
        if (known == null || known.generation() != session.generation()) {
            raise(known == null ? PlayerEvent.Kind.JOINED : PlayerEvent.Kind.RECONNECTED, session.player());
        }
        if (session.home() == lease.incarnation() && (known == null || known.home() != session.home())) {
            listener.onHomeOf(session.player());
        }
    }

    private void end(String player) {
        if (sessions.remove(player) != null) {
            sortedNames = null;
            raise(PlayerEvent.Kind.LEFT, player);
            reports.remove(player);
            listener.onSessionEnded(player);
            lease.whenValid(() -> listener.onPresenceChanged(player));
        }
    }

    private void onReport(SessionReport report) {
        reports.put(report.player(), report);
        lease.whenValid(() -> listener.onPresenceChanged(report.player()));
    }

    void raise(PlayerEvent.Kind kind, String player) {
        listeners.raise(kind, player, news);
    }
}
