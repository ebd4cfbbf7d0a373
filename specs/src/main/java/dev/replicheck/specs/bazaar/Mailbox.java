package dev.replicheck.specs.bazaar;

import static dev.replicheck.specs.bazaar.Item.GOLD;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.DurableRpc;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.Rpc2;
import dev.replicheck.runtime.rpc.RpcContext;

/** Letters with gold in them, which reach a hero whether or not the player is online. Only its owner sees them. */
public final class Mailbox extends NetworkBehaviour {
    /** The most letters that can wait. More go back to their senders. */
    public static final int CAPACITY = 3;

    /**
     * Gold in the post.
     *
     * @param from the player who sent it
     * @param gold at least 1
     */
    public record Letter(String from, int gold) {}

    /** The letters that wait, by pigeonhole. */
    @Persist
    @VisibleTo(Audience.OWNER)
    public final NetworkMap<Integer, Letter> letters = new NetworkMap<>();

    /** Sends gold from the bag to a player. */
    public final Rpc2<String, Integer> send = Rpc.toAuthority().handle(this::onSend);

    /** Moves the gold of all letters into the bag. */
    public final Rpc0 collect = Rpc.toAuthority().handle(call -> {
        letters.values().forEach(this::pocket);
        letters.clear();
    });

    private final Rpc<Letter> deliver = Rpc.toAuthority().fromWorkersOnly().handle(this::onDeliver);

    private final DurableRpc<Mailbox, Letter> post =
            Rpc.durable(to -> to.deliver, (to, letter, call) -> call.onRefusal(reason -> pocket(letter)));

    /** Creates an empty mailbox. */
    public Mailbox() {}

    private void onSend(String player, int gold, RpcContext call) {
        if (gold < 1 || !Bazaar.isValidName(player)) {
            throw new CallRefusedException("A letter needs a name and some gold");
        }
        entity().get(Bag.class).take(GOLD.times(gold));
        post.send(EntityRef.ofKey(Hero.keyOf(player)), new Letter(owner().orElseThrow(), gold));
    }

    private void onDeliver(Letter letter, RpcContext call) {
        if (letters.size() == CAPACITY) {
            throw new CallRefusedException("That mailbox is full");
        }
        letters.add(letters.size(), letter);
    }

    private void pocket(Letter letter) {
        entity().get(Bag.class).add(GOLD.times(letter.gold()));
    }
}
