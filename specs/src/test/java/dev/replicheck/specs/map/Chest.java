package dev.replicheck.specs.map;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;

/** The behaviour that most map specs use. */
final class Chest extends NetworkBehaviour {
    static final Game GAME = Game.of(Chest.class);

    /** Three copies of each entity: the authority on worker-1, a ghost on worker-2, and alice's. */
    static final Cluster.Builder CLUSTER = Cluster.of(GAME).workers(2).players("alice");

    @Persist(optional = true)
    final NetworkMap<Integer, String> slots = new NetworkMap<>();

    /** Spawns a chest with these items in slots 1, 2 and so on, and waits until every node has it. */
    static Replicas<Chest> holding(Cluster cluster, String... items) {
        Replicas<Chest> chest = cluster.spawn(Spawn.of("chest", Chest.class).init(it -> {
            for (String item : items) {
                it.slots.put(it.slots.size() + 1, item);
            }
        }));
        cluster.settle();
        return chest;
    }
}
