package dev.replicheck.specs.bazaar;

import static dev.replicheck.specs.bazaar.Item.GOLD;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.Request0;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.RpcContext;
import java.time.LocalDate;
import java.time.ZoneOffset;

/** Pays a hero once on each day of the calendar. It is the only source of gold. */
public final class DailyReward extends NetworkBehaviour {
    /** What a day brings. */
    public static final int GOLD_A_DAY = 50;

    /** How many rewards have been paid. It is saved with the bag, so a crash undoes both or neither. */
    @Persist
    public final NetworkVariable<Integer> claims = new NetworkVariable<>(0);

    @Persist
    @VisibleTo(Audience.WORKERS)
    private final NetworkVariable<Long> lastDay = new NetworkVariable<>(0L);

    /** Puts today's reward in the bag, and answers with the gold that is there now. */
    public final Request0<Integer> claim = Rpc.toAuthority().answer(this::onClaim);

    /** Creates a reward that has never been claimed. */
    public DailyReward() {}

    private int onClaim(RpcContext call) {
        long today = LocalDate.ofInstant(node().calendar(), ZoneOffset.UTC).toEpochDay();
        // Not "!=": around midnight the last worker's calendar may have been ahead of this one's.
        if (today <= lastDay.get()) {
            throw new CallRefusedException("Come back tomorrow");
        }
        lastDay.set(today);
        claims.set(claims.get() + 1);
        Bag bag = entity().get(Bag.class);
        bag.add(GOLD.times(GOLD_A_DAY));
        return bag.count(GOLD);
    }
}
