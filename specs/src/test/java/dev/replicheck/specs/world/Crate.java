package dev.replicheck.specs.world;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;

/** Some goods, which are saved if the entity is persistent. */
final class Crate extends NetworkBehaviour {
    @Persist(optional = true)
    final NetworkMap<String, Integer> goods = new NetworkMap<>();

    final NetworkVariable<Boolean> bolted = new NetworkVariable<>(false);

    static Spawn<Crate> named(String name) {
        return Spawn.of(name, Crate.class);
    }

    @Override
    protected boolean isReplicaMigratable() {
        return !bolted.get();
    }
}
