package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.wire.KickMessage.Kick;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A worker's kicks. Each is repeated on every new connection to the coordinator, until its session is known to be over. */
final class Kicks {
    private final NodeLoop loop;
    private final Players players;
    private final Consumer<Message> coordinator;
    private final Map<Long, Kick> open = new LinkedHashMap<>();

    Kicks(NodeLoop loop, Players players, Consumer<Message> coordinator) {
        this.loop = loop;
        this.players = players;
        this.coordinator = coordinator;
    }

    /** Returns whether the player has a session. Of two kicks, the first gives the reason. */
    boolean kick(String player, String reason) {
        String printable = Peer.printable(reason);
        Session session = players.sessionOf(player);
        if (session != null && !open.containsKey(session.id())) {
            Kick kick = new Kick(player, session.id(), printable);
            open.put(session.id(), kick);
            coordinator.accept(kick);
            loop.probe().moment(Moments.KICK, player);
        }
        return session != null;
    }

    void onSessionsChanged() {

        open.values().removeIf(kick -> {
            Session session = players.sessionOf(kick.player());
            return session == null || session.id() != kick.session();
        });
    }

    void resend() {
        open.values().forEach(coordinator);
    }

    @Nullable
    String pendingWork() {
        return open.isEmpty()
                ? null
                : "the coordinator to kick " + open.values().iterator().next().player();
    }
}
