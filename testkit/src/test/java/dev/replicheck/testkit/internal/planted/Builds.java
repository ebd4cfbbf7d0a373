package dev.replicheck.testkit.internal.planted;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.rpc.Rpc;
import java.util.List;

/** Builds of one game whose chest differs. A node of one cannot make sense of another's bytes. */
final class Builds {
    private Builds() {}

    static final class First {
        static final class Chest extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> coins = new NetworkVariable<>(0);

            @Persist
            final NetworkMap<Integer, Integer> gems = new NetworkMap<>();

            @Persist
            final NetworkVariable<Integer> rust = new NetworkVariable<>(0);

            final Rpc<Integer> creak = Rpc.toClients().handle((loudness, context) -> {});
        }
    }

    static final class OtherVariable {
        static final class Chest extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Long> coins = new NetworkVariable<>(0L);

            @Persist
            final NetworkMap<Integer, Integer> gems = new NetworkMap<>();

            @Persist
            final NetworkVariable<Integer> rust = new NetworkVariable<>(0);

            final Rpc<Integer> creak = Rpc.toClients().handle((loudness, context) -> {});
        }
    }

    static final class OtherKeys {
        static final class Chest extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> coins = new NetworkVariable<>(0);

            @Persist
            final NetworkMap<Long, Integer> gems = new NetworkMap<>();

            @Persist
            final NetworkVariable<Integer> rust = new NetworkVariable<>(0);

            final Rpc<Integer> creak = Rpc.toClients().handle((loudness, context) -> {});
        }
    }

    static final class OtherRpc {
        static final class Chest extends NetworkBehaviour {
            @Persist
            final NetworkVariable<Integer> coins = new NetworkVariable<>(0);

            @Persist
            final NetworkMap<Integer, Integer> gems = new NetworkMap<>();

            @Persist
            final NetworkVariable<Integer> rust = new NetworkVariable<>(0);

            final Rpc<Long> creak = Rpc.toClients().handle((loudness, context) -> {});
        }
    }

    /** Two fields have new names, and the third is gone. */
    static final class Renamed {
        static final class Chest extends NetworkBehaviour {
            @Persist(formerly = "coins")
            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

            @Persist(formerly = "Chest.gems")
            final NetworkMap<Integer, Integer> jewels = new NetworkMap<>();
        }
    }

    static List<Game> conflictingWithTheFirst() {
        return List.of(
                Game.of(OtherVariable.Chest.class), Game.of(OtherKeys.Chest.class), Game.of(OtherRpc.Chest.class));
    }
}
