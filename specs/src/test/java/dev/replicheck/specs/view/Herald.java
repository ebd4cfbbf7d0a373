package dev.replicheck.specs.view;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.testkit.cluster.Client;
import java.util.ArrayList;
import java.util.List;

/** Has news, and cries it out. Each client keeps a diary of what it learns, and in which order. */
final class Herald extends NetworkBehaviour {
    /** One node's service. */
    record Diary(List<String> entries) {}

    static final Game GAME = Game.builder()
            .components(Herald.class)
            .onWorkerStart(worker -> worker.provide(Diary.class, new Diary(new ArrayList<>())))
            .onClientStart(client -> client.provide(Diary.class, new Diary(new ArrayList<>())))
            .build();

    /** Entities are gained within 20, and lost beyond 30. */
    static final Game RANGED = GAME.toBuilder().interest(20, 30).build();

    @Persist(optional = true)
    final NetworkVariable<String> news = new NetworkVariable<>("nothing");

    @VisibleTo(Audience.OWNER)
    final NetworkVariable<String> letter = new NetworkVariable<>("sealed");

    final Rpc0 cry = Rpc.toClients().handle(call -> note("cries " + news.get()));
    final Rpc0 deliver = Rpc.toOwner().handle(call -> note("delivers " + letter.get()));
    final Rpc0 dismiss = Rpc.toAuthority()
            .fromAnyClient()
            .handle(call -> audience().remove(call.player().orElseThrow()));

    static Spawn<Herald> named(String name) {
        return Spawn.of(name, Herald.class);
    }

    static Spawn<Herald> shownTo(String name, String... players) {
        return named(name).with(AudienceComponent.class, it -> it.showTo(List.of(players)));
    }

    static List<String> diaryOf(Client client) {
        return client.service(Diary.class).entries();
    }

    AudienceComponent audience() {
        return entity().get(AudienceComponent.class);
    }

    void announce(String text) {
        news.set(text);
        cry.call();
    }

    void moveTo(float x) {
        entity().get(TransformComponent.class).setPosition(new Vec3(x, 0, 0));
    }

    @Override
    protected void onNetworkSpawn() {
        note("comes");
    }

    @Override
    protected void onNetworkDespawn() {
        note("goes");
    }

    private void note(String what) {
        node().service(Diary.class).entries().add(entity().name() + " " + what);
    }
}
