package dev.replicheck.specs.variable;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.testkit.cluster.Cluster;
import java.util.ArrayList;
import java.util.List;

/** The behaviour that most variable specs use. */
final class Hero extends NetworkBehaviour {
    static final Game GAME = Game.of(Hero.class);

    /** Three copies of each entity: the authority on worker-1, a ghost on worker-2, and alice's. */
    static final Cluster.Builder CLUSTER = Cluster.of(GAME).workers(2).players("alice");

    final NetworkVariable<Integer> health = new NetworkVariable<>(100);
    final NetworkVariable<String> title = new NetworkVariable<>("the Unready");
    final NetworkVariable<byte[]> portrait = new NetworkVariable<>(new byte[] {0});
    final NetworkVariable<EntityRef<Hero>> rival = new NetworkVariable<>(EntityRef.none());
    final NetworkMap<Integer, String> pack = new NetworkMap<>();

    final List<Integer> healthAtEachCry = new ArrayList<>();
    final Rpc0 cry = Rpc.toClients().handle(context -> healthAtEachCry.add(health.get()));

    int healthAtDespawn = -1;

    @Override
    protected void onNetworkDespawn() {
        healthAtDespawn = health.get();
    }
}
