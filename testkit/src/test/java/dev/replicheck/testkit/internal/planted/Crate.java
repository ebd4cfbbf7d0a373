package dev.replicheck.testkit.internal.planted;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.slice.SliceLibrary;
import java.util.Map;

/** A correct behaviour that never ticks and hides nothing, so that all clients share its frames. It can be large. */
final class Crate extends NetworkBehaviour {
    private static final String YARD = """
            {"entities": {
              "barrel": {"Crate": {"goods": [{"key": "salt", "value": "fine"}]}, "PersistentEntity": {}},
              "cart": {"Crate": {}}
            }}""";

    @Setting
    @Persist(optional = true)
    final NetworkMap<String, String> goods = new NetworkMap<>();

    @Persist(optional = true)
    final NetworkVariable<Integer> knocks = new NetworkVariable<>(0);

    final NetworkVariable<String> label = new NetworkVariable<>("");

    final Rpc<Integer> echo = Rpc.toClients().handle((count, context) -> {});
    final Rpc0 alert = Rpc.toOwner().handle(context -> {});

    final Rpc0 knock = Rpc.toAuthority().fromAnyClient().handle(context -> {
        knocks.set(knocks.get() + 1);
        this.echo.call(knocks.get());
    });

    Crate() {
        goods.put("straw", "dry");
    }

    /** One world with no containers or ranges, and a level of two crates. */
    static Game game() {
        Game bare = Game.builder().components(Crate.class).tickRate(30).build();
        return bare.toBuilder()
                .level(SliceLibrary.ofTexts(bare.componentTypes(), Map.of("yard.json", YARD))
                        .load("yard"))
                .build();
    }

    /** Adds one of a few goods, or takes it out again. */
    void restock(int kind) {
        if (goods.remove("kind " + kind) == null) {
            goods.put("kind " + kind, "lot " + knocks.get());
        }
    }

    /** Writes 100 KB, which soon fills the queue of a client that does not read. */
    void overfill(int turn) {
        goods.put("sand", Integer.toString(turn % 10).repeat(50_000));
        label.set(Integer.toString(turn % 10).repeat(50_000));
    }
}
