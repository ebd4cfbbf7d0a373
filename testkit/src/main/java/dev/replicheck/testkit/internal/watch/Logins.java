package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.SESSIONS;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** I14 for {@code ASSIGNED}: the worker that hears it can find what the player has saved, and no player goes without. */
final class Logins {
    /** One player's session. */
    private static final class Login {
        final long beganAt;
        /** What workers that had been assigned the player spawned first, for the player or in the same instant. */
        final List<EntityWatch> avatars = new ArrayList<>(1);

        Login(long beganAt) {
            this.beganAt = beganAt;
        }
    }

    /** An assignment for which nothing has been spawned yet. */
    private record Unserved(NodeWatch worker, long heardAt) {}

    private final ClusterWatch cluster;
    private final Map<String, Login> logins = new HashMap<>();
    private final Map<String, Unserved> unserved = new HashMap<>();
    private String lastAssigned = "";

    Logins(ClusterWatch cluster) {
        this.cluster = cluster;
    }

    void began(String player) {
        logins.put(player, new Login(cluster.ledger.world.now()));
    }

    void ended(String player) {
        logins.remove(player);
        unserved.remove(player);
    }

    void assigned(NodeWatch worker, String player) {
        Login login = logins.get(player);
        if (login == null) {
            return;
        }
        unserved.put(player, new Unserved(worker, cluster.ledger.world.now()));
        lastAssigned = player;
        for (EntityWatch entity : cluster.entities()) {
            if (entity.records.wasSavedFor(player, login.beganAt)
                    && entity.ownerChangedAt == Long.MIN_VALUE
                    && !(entity.id.isKeyed() || entity.id.isStatic() || entity.subject.hasEnded())
                    && !(worker.copies.containsKey(entity.id) || worker.hasFailed)) {
                entity.blame(
                        SESSIONS,
                        worker.name,
                        "is told to look after " + player + ", but could not find " + entity.name()
                                + ", which is saved");
            }
        }
    }

    void spawned(CopyWatch copy) {
        Unserved last = unserved.get(lastAssigned);
        boolean isAtOnce = last != null && last.worker() == copy.node && last.heardAt() == cluster.ledger.world.now();
        for (String player : new String[] {copy.owner(), isAtOnce ? lastAssigned : null}) {
            Unserved open = unserved.get(player);
            if (open != null && open.worker() == copy.node) {
                requireNonNull(logins.get(player)).avatars.add(copy.entity);
                unserved.remove(player);
            }
        }
    }

    /** Whether something was spawned for the player that has not been lost since, so that no worker need be told again. */
    boolean isServed(String player) {
        Login login = logins.get(player);
        return login != null
                && login.avatars.stream().anyMatch(avatar -> avatar.authority() != null || avatar.subject.hasEnded());
    }
}
