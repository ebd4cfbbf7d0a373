package dev.replicheck.ci.standard;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.rpc.Rpc;

/** Uses what the standard cluster does not: saving, RPCs in both directions, and an audience. */
public final class Purse extends NetworkBehaviour {
    @Persist
    final NetworkMap<Integer, Integer> coins = new NetworkMap<>();

    @Persist
    @VisibleTo(Audience.OWNER)
    final NetworkVariable<Integer> total = new NetworkVariable<>(0);

    final Rpc<Integer> jingle = Rpc.toClients().handle((coin, context) -> {});
    final Rpc<Integer> add = Rpc.toAuthority().handle((coin, context) -> added(coin));

    private void added(int coin) {
        coins.merge(coin, 1, Integer::sum);
        total.set(total.get() + coin);
        jingle.call(coin);
    }
}
