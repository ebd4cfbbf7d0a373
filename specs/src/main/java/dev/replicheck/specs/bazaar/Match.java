package dev.replicheck.specs.bazaar;

import static dev.replicheck.specs.bazaar.Item.GOLD;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.DurableRpc;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.RpcContext;
import java.time.Duration;
import java.util.Map;

/**
 * A game of dice that only one party sees. Each player pays a stake and rolls, and when time is up the highest roll wins
 * the pot. The match is within its party, and the dice are within the match.
 */
public final class Match extends NetworkBehaviour {
    /** What a roll costs. */
    public static final ItemStack STAKE = GOLD.times(2);

    /** How long a match takes rolls. */
    public static final Duration LENGTH = ofSeconds(2);

    /** What each player has rolled. The pot is one stake for each. */
    @Persist
    public final NetworkMap<String, Integer> rolls = new NetworkMap<>();

    /** By the calendar, since a timer ends with the authority that started it. */
    @Persist
    private final NetworkVariable<Long> endsAtMillis = new NetworkVariable<>(0L);

    final Rpc<String> enter = Rpc.toAuthority().fromWorkersOnly().handle(this::onEnter);

    /** A hero is never despawned and takes any gift, so there is no refusal to handle. */
    private final DurableRpc<Stash, ItemStack> prize = Rpc.durable(to -> to.receive, (to, pot, call) -> {});

    /** Creates a match that has not begun. */
    public Match() {}

    static Spawn<Match> of(Party party) {
        long end = party.node().calendar().plus(LENGTH).toEpochMilli();
        return Spawn.of(party.entity().name() + "/match", Match.class)
                .within(party.ref())
                .init(match -> match.endsAtMillis.set(end));
    }

    @Override
    protected void onGainedAuthority() {
        long left = endsAtMillis.get() - node().calendar().toEpochMilli();
        timers().after(ofMillis(Math.max(left, 0)), this::finish);
    }

    private void onEnter(String player, RpcContext call) {
        boolean isMember = entity().get(AudienceComponent.class)
                .scope()
                .flatMap(party -> node().find(new EntityRef<Party>(party.id()), Party.class))
                .filter(party -> party.has(player))
                .isPresent();
        if (!isMember || rolls.containsKey(player)) {
            throw new CallRefusedException("Each member of the party rolls once");
        }
        int roll = node().random().nextInt(1, 7);
        rolls.add(player, roll);
        worker().spawn(Spawn.of(player + "'s die", Die.class).within(ref()).init(die -> die.face.set(roll)));
    }

    private void finish() {
        // A map has no order, so a tie goes by name.
        rolls.entrySet().stream()
                .max(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry::getKey))
                .ifPresent(best -> prize.send(
                        EntityRef.ofKey(Hero.keyOf(best.getKey())), GOLD.times(rolls.size() * STAKE.count())));
        // The despawn waits for the prize. After a crash before then this runs again, and must find no pot.
        rolls.clear();
        worker().despawn(entity());
    }
}
