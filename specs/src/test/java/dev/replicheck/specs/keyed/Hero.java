package dev.replicheck.specs.keyed;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;

final class Hero extends NetworkBehaviour {
    @Persist(optional = true)
    final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

    final Rpc<Integer> earn = Rpc.toAuthority().fromAnyClient().handle((amount, context) -> add(amount));

    static Spawn<Hero> of(String player) {
        return Spawn.of("hero/" + player, Hero.class);
    }

    void add(int amount) {
        gold.set(gold.get() + amount);
    }
}
