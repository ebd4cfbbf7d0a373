package dev.replicheck.testkit.cluster;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;

/** A behaviour that is saved. */
final class Vault extends NetworkBehaviour {
    static final Spawn<Vault> SAVED = Spawn.of("vault", Vault.class).persistent();

    @Persist
    final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
}
