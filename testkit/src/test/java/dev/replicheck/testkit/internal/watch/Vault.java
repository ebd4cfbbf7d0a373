package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.rpc.Rpc;

/** A correct behaviour with something for every invariant to watch. */
final class Vault extends NetworkBehaviour {
    static final Game GAME = Game.of(Vault.class, Lamp.class);

    /** Never saved, so a crash takes it away. */
    static final class Lamp extends NetworkBehaviour {
        final NetworkVariable<Boolean> lit = new NetworkVariable<>(false);
    }

    @Persist
    final NetworkMap<Integer, byte[]> slots = new NetworkMap<>();

    @Persist
    @VisibleTo(Audience.OWNER)
    final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

    final NetworkVariable<Integer> deposits = new NetworkVariable<>(0);

    final Rpc<Integer> chime = Rpc.toClients().handle((amount, context) -> {});

    final Rpc<Integer> deposit = Rpc.toAuthority().fromAnyClient().handle((amount, context) -> {
        gold.set(gold.get() + amount);
        deposits.set(deposits.get() + 1);
        this.chime.call(amount);
    });

    void bump(int slot) {
        byte[] value = slots.get(slot);
        if (value == null) {
            slots.put(slot, new byte[1]);
        } else if (value[0] == 2) {
            slots.remove(slot);
        } else {
            value[0]++;
            slots.setDirty(slot);
        }
    }
}
