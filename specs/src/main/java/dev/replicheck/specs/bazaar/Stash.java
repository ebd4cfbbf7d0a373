package dev.replicheck.specs.bazaar;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.Rpc;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Holds items, and sends them to other stashes. A stash is never despawned.
 *
 * <p>Nothing is atomic across entities, and a crash takes each back to its own last save. So items travel in steps, each
 * of which changes one entity and can be repeated:
 *
 * <ol>
 *   <li>The sender moves them from its slots into escrow, and waits until that is saved.
 *   <li>The receiver adds them and notes the parcel's serial, unless it has noted it before, and waits until that is saved.
 *   <li>The sender gets a receipt, and drops the parcel. Until then, whoever has its authority delivers it again.
 * </ol>
 *
 * <p>Parcels for one receiver go one at a time, so the receiver remembers one number for each sender, however many it
 * gets. That leaves room for about 2,900 senders; the parcels of any more stay in escrow.
 */
public abstract class Stash extends NetworkBehaviour {
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final int BUSY_AT_PARCELS = 8;

    /** The items at hand. Each kind has its own slot. */
    @Persist
    public final NetworkMap<Integer, ItemStack> slots = new NetworkMap<>();

    @Persist
    private final NetworkMap<Long, Parcel> escrow = new NetworkMap<>();

    @Persist
    private final NetworkVariable<Long> lastSent = new NetworkVariable<>(0L);

    @Persist
    private final NetworkMap<EntityRef<Stash>, Long> lastReceived = new NetworkMap<>();

    private final NetworkVariable<Boolean> open = new NetworkVariable<>(false);

    private final Rpc<Parcel> deliver = Rpc.toAuthority().fromWorkersOnly().handle((parcel, call) -> receive(parcel));

    private final Rpc<Long> receipt = Rpc.toAuthority().fromWorkersOnly().handle((serial, call) -> release(serial));

    private Subscription retry = () -> {};

    Stash() {}

    /** Returns how many of an item are at hand. */
    public final int count(Item item) {
        ItemStack stack = slots.get(item.slot);
        return stack == null ? 0 : stack.count();
    }

    /** Returns whether the stash has been saved once. Until then a crash would erase it, so nothing is sent to it. */
    public final boolean isOpen() {
        return open.get();
    }

    /** Returns how many parcels have no receipt yet. */
    public final int parcelsUnderWay() {
        return escrow.size();
    }

    @Override
    protected final void onGainedAuthority() {
        if (!isOpen()) {
            onceSaved(() -> open.set(true));
        }
        dispatch();
    }

    /** Takes in a parcel's contents. It runs once for each parcel. */
    void unpack(Parcel parcel) {
        add(parcel.contents());
    }

    /** Returns the items here that are not in a parcel. */
    Stream<ItemStack> belongings() {
        return slots.values().stream();
    }

    final Stream<Parcel> parcels() {
        return escrow.values().stream();
    }

    final boolean hasReceived(Parcel parcel) {
        return parcel.serial() <= lastReceived.getOrDefault(parcel.from(), 0L);
    }

    final void add(ItemStack stack) {
        slots.put(stack.item().slot, stack.item().times(count(stack.item()) + stack.count()));
    }

    /** Removes the items from the slots, or returns false if there are too few. */
    final boolean take(ItemStack stack) {
        int left = count(stack.item()) - stack.count();
        if (left > 0) {
            slots.put(stack.item().slot, stack.item().times(left));
        } else if (left == 0) {
            slots.remove(stack.item().slot);
        }
        return left >= 0;
    }

    /** Returns whether a player may have this stash send one more parcel there. */
    final boolean canSendTo(EntityRef<Stash> receiver) {
        return escrow.size() < BUSY_AT_PARCELS
                && node().find(receiver, Stash.class).filter(Stash::isOpen).isPresent();
    }

    // docs:begin trade-send
    final void send(EntityRef<Stash> receiver, ItemStack contents, ItemStack... inExchangeFor) {
        long serial = lastSent.get() + 1;
        lastSent.set(serial);
        escrow.add(serial, new Parcel(ref(), receiver, serial, contents, List.of(inExchangeFor)));
        dispatch();
    }
    // docs:end trade-send

    private void dispatch() {
        if (!hasAuthority() || escrow.isEmpty()) {
            return;
        }
        Set<EntityRef<Stash>> served = new HashSet<>();
        List<Parcel> oldestForEach = parcels()
                .sorted(Comparator.comparingLong(Parcel::serial))
                .filter(parcel -> served.add(parcel.to()))
                .toList();
        onceSaved(() -> {
            retry.cancel();
            retry = node().after(RETRY, this::dispatch);
            for (Parcel parcel : oldestForEach) {
                node().find(parcel.to(), Stash.class).ifPresent(receiver -> receiver.deliver.call(parcel));
            }
        });
    }

    // docs:begin trade-receive
    private void receive(Parcel parcel) {
        if (!hasReceived(parcel) && lastReceived.trySet(parcel.from(), parcel.serial())) {
            unpack(parcel);
        }
        if (hasReceived(parcel)) {
            whenSaved()
                    .then(() -> node().find(parcel.from(), Stash.class)
                            .ifPresent(sender -> sender.receipt.call(parcel.serial())));
        }
    }
    // docs:end trade-receive

    private void release(long serial) {
        if (escrow.remove(serial) != null) {
            dispatch();
        }
    }

    /** If the authority has moved on by then, the new one starts over in {@link #onGainedAuthority}. */
    private void onceSaved(Runnable step) {
        whenSaved().then(() -> {
            if (hasAuthority()) {
                step.run();
            }
        });
    }
}
