package dev.replicheck.specs.bazaar;

import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc2;
import dev.replicheck.runtime.rpc.RpcContext;

/** A stash that belongs to nobody. */
public final class Chest extends Stash {
    /** Moves items into one of the caller's own bags, if they are still here. */
    public final Rpc2<EntityRef<Stash>, ItemStack> loot =
            Rpc.toAuthority().fromAnyClient().handle(this::onLoot);

    /** Creates an empty chest. */
    public Chest() {}

    private void onLoot(EntityRef<Stash> bag, ItemStack wanted, RpcContext call) {
        boolean ownBag = node().find(bag, Stash.class)
                .flatMap(Stash::owner)
                .filter(call.caller()::equals)
                .isPresent();
        if (!ownBag) {
            throw new CallRefusedException("That is not your bag");
        }
        send(bag, wanted);
    }
}
