package dev.replicheck.specs.persistence;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;

/** Two fields that are saved, and one that is not. */
final class Vault extends NetworkBehaviour {
    static final Game GAME = Game.of(Vault.class);

    @Persist
    final NetworkMap<String, Integer> coins = new NetworkMap<>();

    @Persist
    final NetworkVariable<Integer> deposits = new NetworkVariable<>(0);

    final NetworkVariable<Boolean> open = new NetworkVariable<>(false);

    static Spawn<Vault> named(String name) {
        return Spawn.of(name, Vault.class).persistent();
    }

    /** Changes both saved fields in one tick. */
    void deposit() {
        coins.merge("gold", 1, Integer::sum);
        deposits.set(deposits.get() + 1);
    }
}
