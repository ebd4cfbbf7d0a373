package dev.replicheck.specs.client;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.Rpc2;
import dev.replicheck.testkit.cluster.Client;
import java.util.ArrayList;
import java.util.List;

/** Something to look at. Each client keeps a diary of the signs that come and go. */
final class Sign extends NetworkBehaviour {
    /** One client's service. */
    record Diary(List<String> entries) {}

    static final Game GAME = Game.builder()
            .components(Sign.class)
            .onWorkerStart(worker -> worker.provide(Diary.class, new Diary(new ArrayList<>())))
            .onClientStart(client -> client.provide(Diary.class, new Diary(new ArrayList<>())))
            .build();

    final NetworkMap<Integer, String> lines = new NetworkMap<>();

    final Rpc2<Integer, String> write = Rpc.toAuthority().handle((line, text, call) -> lines.put(line, text));

    final Rpc0 flash = Rpc.toClients().handle(call -> note("flash"));

    static Spawn<Sign> named(String name) {
        return Spawn.of(name, Sign.class);
    }

    static List<String> diaryOf(Client client) {
        return client.service(Diary.class).entries();
    }

    @Override
    protected void onNetworkSpawn() {
        note("spawn");
    }

    @Override
    protected void onNetworkDespawn() {
        note("despawn");
    }

    private void note(String what) {
        node().service(Diary.class).entries().add(what + " " + entity().name());
    }
}
