package dev.replicheck.specs.bazaar;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.OwnerEvent;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.DurableRpc;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.RpcContext;

/** A player's avatar. Its entity also has their {@link Bag}, {@link Mailbox} and {@link DailyReward}. */
public final class Hero extends NetworkBehaviour {
    /** Whether the player has no connection just now. */
    public final NetworkVariable<Boolean> away = new NetworkVariable<>(true);

    /** Joins the party of this name, and founds it if there is none. */
    public final Rpc<String> join = Rpc.toAuthority().handle(this::onJoin);

    /** Pays the stake of a match. It comes back if the match refuses the player, or is over. */
    public final Rpc<EntityRef<Match>> play = Rpc.toAuthority().handle(this::onPlay);

    private final DurableRpc<Match, String> stake = Rpc.durable(
            match -> match.enter, (match, player, call) -> call.onRefusal(reason -> bag().add(Match.STAKE)));

    /** Creates a hero. */
    public Hero() {}

    /** Returns the key of a player's hero. */
    public static String keyOf(String player) {
        return "hero/" + player;
    }

    @Override
    protected void onOwnerEvent(OwnerEvent event) {
        away.set(event.kind() != OwnerEvent.Kind.CONNECTED);
    }

    private void onJoin(String name, RpcContext call) {
        if (!Bazaar.isValidName(name)) {
            throw new CallRefusedException("A party's name has 1 to 20 letters, digits or dashes");
        }
        String player = owner().orElseThrow();
        worker().findOrSpawn(Party.named(name), party -> party.enrol.call(player));
    }

    private void onPlay(EntityRef<Match> match, RpcContext call) {
        bag().take(Match.STAKE);
        stake.send(match, owner().orElseThrow());
    }

    private Bag bag() {
        return entity().get(Bag.class);
    }
}
