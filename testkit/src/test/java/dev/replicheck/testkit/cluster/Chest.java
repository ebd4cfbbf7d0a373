package dev.replicheck.testkit.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;

/** The one behaviour of this package's tests. */
final class Chest extends NetworkBehaviour {
    static final Game GAME = Game.of(Chest.class, Vault.class);

    final NetworkMap<Integer, String> slots = new NetworkMap<>();
    final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
}
