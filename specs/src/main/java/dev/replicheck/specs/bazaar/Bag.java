package dev.replicheck.specs.bazaar;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.DurableRpc;
import dev.replicheck.runtime.rpc.Request;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc2;
import dev.replicheck.runtime.rpc.RpcContext;
import java.util.stream.Stream;

/** A player's inventory. Only its owner can make its public calls, and one that cannot be carried out is refused. */
public final class Bag extends Stash {
    private static final int MAX_OFFERS = 4;

    /** The price of each lot that is for sale. Its goods are set aside here, and are no longer in the slots. */
    @Persist
    public final NetworkMap<ItemStack, ItemStack> offers = new NetworkMap<>();

    /** Sends items to another bag, or to a chest. */
    public final Rpc2<EntityRef<Stash>, ItemStack> give =
            Rpc.toAuthority().handle((to, items, call) -> send(to, items));

    /** Puts goods up for sale. */
    public final Rpc<Offer> offer = Rpc.toAuthority().handle(this::onOffer);

    /** Takes goods off sale, if they are still unsold. */
    public final Rpc<ItemStack> withdraw = Rpc.toAuthority().handle(this::onWithdraw);

    // docs:begin trade-sale
    private final Request<Offer, ItemStack> sell = Rpc.toAuthority()
            .fromWorkersOnly()
            .answer((terms, call) -> {
                if (!offers.remove(terms.goods(), terms.price())) {
                    throw new CallRefusedException("That is not on offer");
                }
                add(terms.price());
                return terms.goods();
            });

    private final DurableRpc<Bag, Offer> purchase = Rpc.durable(
            seller -> seller.sell,
            (seller, terms, call) -> call.onAnswer(this::add).onRefusal(reason -> add(terms.price())));

    /** Pays for another bag's offer. The payment comes back if that offer no longer stands. */
    public final Rpc2<EntityRef<Bag>, Offer> buy = Rpc.toAuthority().handle((seller, terms, call) -> {
        take(terms.price());
        purchase.send(seller, terms);
    });
    // docs:end trade-sale

    /** Creates an empty bag. */
    public Bag() {}

    @Override
    Stream<ItemStack> belongings() {
        return Stream.concat(super.belongings(), offers.keySet().stream());
    }

    private void onOffer(Offer terms, RpcContext call) {
        if (offers.size() == MAX_OFFERS || offers.containsKey(terms.goods())) {
            throw new CallRefusedException("There is no room for that offer");
        }
        take(terms.goods());
        offers.add(terms.goods(), terms.price());
    }

    private void onWithdraw(ItemStack goods, RpcContext call) {
        if (offers.remove(goods) == null) {
            throw new CallRefusedException("That is not on offer");
        }
        add(goods);
    }
}
