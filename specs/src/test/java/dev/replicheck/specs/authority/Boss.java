package dev.replicheck.specs.authority;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;

/** A behaviour that logs its hooks, and whose rage is not replicated but follows the authority. */
final class Boss extends NetworkBehaviour {
    static final Game GAME = Game.of(Boss.class);
    static final Cluster.Builder CLUSTER = Cluster.of(GAME).workers(3).players("alice");

    final NetworkVariable<Integer> hits = new NetworkVariable<>(0);
    final NetworkMap<Integer, String> loot = new NetworkMap<>();
    final List<String> log = new ArrayList<>();
    int rage;

    /** Spawns a boss on worker-1, waits until every node has it, and empties the logs. */
    static Replicas<Boss> spawnIn(Cluster cluster) {
        Replicas<Boss> boss = cluster.spawn("boss", Boss.class);
        cluster.settle();
        boss.holders().forEach(node -> boss.on(node).log.clear());
        return boss;
    }

    void hit() {
        hits.set(hits.get() + 1);
        rage++;
    }

    @Override
    protected void onNetworkSpawn() {
        note("spawn with " + hits + " hits");
        hits.onChanged((old, now) -> note("hit " + now));
    }

    @Override
    protected void onGainedAuthority() {
        note("gained");
    }

    @Override
    protected void writeHandoverState(ByteWriter out) {
        note("write state");
        out.writeInt(rage);
    }

    @Override
    protected void onLostAuthority() {
        note("lost");
        rage = 0;
    }

    @Override
    protected void readHandoverState(ByteReader in) {
        note("read state");
        rage = in.readInt();
    }

    @Override
    protected void onNetworkDespawn() {
        note("despawn");
    }

    private void note(String hook) {
        log.add(hook + (hasAuthority() ? " as authority" : ""));
    }
}
