package dev.replicheck.specs.bazaar;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.DurableRpc;
import dev.replicheck.runtime.rpc.Rpc;
import java.util.stream.Stream;

/**
 * Holds items, and sends them to other stashes. A crash takes each entity back to its own last save, so items travel in a
 * durable call, which is saved with the stash that they left.
 */
public abstract class Stash extends NetworkBehaviour {
    /** The items at hand. Each kind has its own slot. */
    @Persist
    public final NetworkMap<Integer, ItemStack> slots = new NetworkMap<>();

    // docs:begin trade-gift
    final Rpc<ItemStack> receive = Rpc.toAuthority().fromWorkersOnly().handle((items, call) -> add(items));

    private final DurableRpc<Stash, ItemStack> gift =
            Rpc.durable(to -> to.receive, (to, items, call) -> call.onRefusal(reason -> add(items)));

    final void send(EntityRef<Stash> receiver, ItemStack items) {
        take(items);
        gift.send(receiver, items);
    }
    // docs:end trade-gift

    Stash() {}

    /** Returns how many of an item are at hand. */
    public final int count(Item item) {
        ItemStack stack = slots.get(item.slot);
        return stack == null ? 0 : stack.count();
    }

    /** Returns how many gifts have neither arrived nor come back. Only the authority knows. */
    public final int giftsUnderWay() {
        return gift.underWay();
    }

    /** Returns the items that this stash has. */
    Stream<ItemStack> belongings() {
        return slots.values().stream();
    }

    final void add(ItemStack stack) {
        slots.put(stack.item().slot, stack.item().times(count(stack.item()) + stack.count()));
    }

    /** Removes the items from the slots. If there are too few, it refuses the call that is running. */
    final void take(ItemStack stack) {
        int left = count(stack.item()) - stack.count();
        if (left < 0) {
            throw new CallRefusedException("There is too little " + stack.item());
        } else if (left == 0) {
            slots.remove(stack.item().slot);
        } else {
            slots.put(stack.item().slot, stack.item().times(left));
        }
    }
}
