package dev.replicheck.runtime.internal.coordinator;

import dev.replicheck.runtime.internal.coordinator.ConnectedNodes.ConnectedNode;
import dev.replicheck.runtime.internal.record.DirectoryRows.KickRow;
import dev.replicheck.runtime.internal.wire.KickMessage.AskAfterKick;
import dev.replicheck.runtime.internal.wire.KickMessage.Kick;
import dev.replicheck.runtime.internal.wire.KickMessage.KickVerdict;
import dev.replicheck.runtime.internal.wire.KickMessage.Kicked;
import dev.replicheck.runtime.internal.wire.SessionMessage.OpenSession;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The latest kicks. Each is stored in one batch with the end of its session, and names the client processes that had it. So
 * one that missed the news, whatever the fault, gets the reason and no new session when it dials again.
 */
final class KickTable {
    private static final int MOST_KEPT = 10_000;

    private final Journal journal;
    private final ConnectedNodes nodes;
    private final SessionTable sessions;
    private final NavigableMap<Long, KickRow> oldestFirst = new TreeMap<>();
    private final Map<String, List<KickRow>> byPlayer = new HashMap<>();

    KickTable(Journal journal, ConnectedNodes nodes, SessionTable sessions) {
        this.journal = journal;
        this.nodes = nodes;
        this.sessions = sessions;
    }

    void load(KickRow row) {
        oldestFirst.put(row.number(), row);
        byPlayer.computeIfAbsent(row.player(), absent -> new ArrayList<>()).add(row);
    }

    void kick(Kick kick) {
        String player = kick.player();
        Session session = sessions.sessionOf(player);
        if (session == null || kicksOf(player).stream().anyMatch(row -> row.session() >= kick.session())) {
            return;
        }
        long number = oldestFirst.isEmpty() ? 1 : oldestFirst.lastKey() + 1;
        KickRow row = new KickRow(number, player, session.id(), sessions.processesOf(player), kick.reason());
        load(row);
        journal.put(row);
        if (oldestFirst.size() > MOST_KEPT) {
            forget(oldestFirst.pollFirstEntry().getValue());
        }
        for (ConnectedNode node : nodes.all()) {
            if (!node.hello.worker()) {
                node.tell(new Kicked(player, session.generation(), kick.reason()));
            }
        }
        sessions.end(player);
    }

    /** Answers a request from a process that was kicked, and returns whether it was. */
    boolean turnsAway(ConnectedNode gateway, OpenSession request) {
        KickRow row = find(request.player(), request.boot());
        if (row != null) {
            gateway.tell(new KickVerdict(request.key(), true, row.reason()));
        }
        return row != null;
    }

    void answer(ConnectedNode gateway, AskAfterKick question) {
        KickRow row = find(question.player(), question.boot());
        gateway.tell(new KickVerdict(question.key(), row != null, row == null ? "" : row.reason()));
    }

    private @Nullable KickRow find(String player, long boot) {
        for (KickRow row : kicksOf(player)) {
            if (row.boots().contains(boot)) {
                return row;
            }
        }
        return null;
    }

    private List<KickRow> kicksOf(String player) {
        return byPlayer.getOrDefault(player, List.of());
    }

    private void forget(KickRow row) {
        journal.remove(row);
        byPlayer.computeIfPresent(row.player(), (player, rows) -> rows.remove(row) && rows.isEmpty() ? null : rows);
    }
}
