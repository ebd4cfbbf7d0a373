package dev.replicheck.specs.view;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Takes a step at each tick while it walks, and can carry any load. */
final class Walker extends NetworkBehaviour {
    static final Game GAME = Game.of(Walker.class);

    private static final int PAGE_BYTES = 50_000;

    final NetworkVariable<Integer> steps = new NetworkVariable<>(0);
    final NetworkVariable<String> story = new NetworkVariable<>("");
    final NetworkMap<Integer, byte[]> load = new NetworkMap<>(4 << 20);

    final List<Integer> heard = new ArrayList<>();
    final Rpc<Integer> count = Rpc.toClients().handle((step, call) -> heard.add(step));
    final Rpc<Integer> stepTo = Rpc.toAuthority().fromAnyClient().handle((step, call) -> steps.set(step));

    /** What the authority does at each tick, or null. */
    Consumer<Walker> walk;

    static Spawn<Walker> carrying(int bytes) {
        return Spawn.of("walker", Walker.class).init(it -> {
            for (int page = 0; page < bytes / PAGE_BYTES; page++) {
                it.load.put(page, new byte[PAGE_BYTES]);
            }
        });
    }

    void step() {
        steps.set(steps.get() + 1);
    }

    @Override
    protected void onNetworkTick(Duration delta) {
        if (walk != null) {
            walk.accept(this);
        }
    }
}
