package dev.replicheck.specs.bazaar;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc2;
import dev.replicheck.runtime.rpc.RpcContext;
import java.util.stream.Stream;

/**
 * A player's inventory. Only its owner can make these calls, and one that cannot be carried out does nothing.
 *
 * <p>A trade is two parcels: the buyer's payment, and in answer either the goods or the payment again. The seller alone
 * decides which, in one tick, so no trade is left half done and an offer sells once.
 */
public final class Bag extends Stash {
    private static final int MAX_OFFERS = 4;

    /** The price of each lot that is for sale. Its goods are set aside here, and are no longer in the slots. */
    @Persist
    public final NetworkMap<ItemStack, ItemStack> offers = new NetworkMap<>();

    /** Sends items to another bag, or to a chest. */
    public final Rpc2<EntityRef<Stash>, ItemStack> give = Rpc.toAuthority().handle(this::onGive);

    /** Puts goods up for sale. */
    public final Rpc<Offer> offer = Rpc.toAuthority().handle(this::onOffer);

    /** Takes goods off sale, if they are still unsold. */
    public final Rpc<ItemStack> withdraw = Rpc.toAuthority().handle(this::onWithdraw);

    /** Pays for another bag's offer. The payment comes back if that offer no longer stands. */
    public final Rpc2<EntityRef<Stash>, Offer> buy = Rpc.toAuthority().handle(this::onBuy);

    /** Creates an empty bag. */
    public Bag() {}

    @Override
    void unpack(Parcel parcel) {
        if (parcel.inExchangeFor().isEmpty()) {
            add(parcel.contents());
            return;
        }
        // docs:begin trade-decide
        ItemStack goods = parcel.inExchangeFor().get(0);
        if (offers.remove(goods, parcel.contents())) {
            add(parcel.contents());
            send(parcel.from(), goods);
        } else {
            send(parcel.from(), parcel.contents());
        }
        // docs:end trade-decide
    }

    @Override
    Stream<ItemStack> belongings() {
        return Stream.concat(super.belongings(), offers.keySet().stream());
    }

    private void onGive(EntityRef<Stash> receiver, ItemStack gift, RpcContext call) {
        if (canSendTo(receiver) && take(gift)) {
            send(receiver, gift);
        }
    }

    private void onOffer(Offer terms, RpcContext call) {
        if (offers.size() < MAX_OFFERS && !offers.containsKey(terms.goods()) && take(terms.goods())) {
            offers.add(terms.goods(), terms.price());
        }
    }

    private void onWithdraw(ItemStack goods, RpcContext call) {
        if (offers.remove(goods) != null) {
            add(goods);
        }
    }

    private void onBuy(EntityRef<Stash> seller, Offer terms, RpcContext call) {
        boolean isBag = node().find(seller, Stash.class).orElse(null) instanceof Bag;
        if (isBag && canSendTo(seller) && take(terms.price())) {
            send(seller, terms.price(), terms.goods());
        }
    }
}
