package dev.replicheck.specs.rpc;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.DurableRpc;
import dev.replicheck.runtime.rpc.Request;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.RpcContext;
import java.util.ArrayList;
import java.util.List;

/** Pays other purses with durable calls, and saves a log of what it was paid and what it heard. */
final class Purse extends NetworkBehaviour {
    static final Game GAME = Game.of(Purse.class, Bell.class);

    static final int UNLUCKY = 13;
    static final int CURSED = 66;
    static final int LETHAL = 44;

    @Persist(optional = true)
    final NetworkVariable<Integer> gold = new NetworkVariable<>(100);

    @Persist(optional = true)
    final NetworkVariable<List<String>> log = new NetworkVariable<>(List.of());

    final Request<Integer, Integer> receive =
            Rpc.toAuthority().fromWorkersOnly().answer(this::onPaid);

    final DurableRpc<Purse, Integer> payment = Rpc.durable(to -> to.receive, (to, amount, call) -> {
        call.onRefusal(reason -> gold.set(gold.get() + amount));
        note(call.answer().map(balance -> "now has " + balance).or(call::reason).orElseThrow());
    });

    static Spawn<Purse> on(String worker, String name) {
        return Spawn.of(name, Purse.class).persistent().on(worker);
    }

    void pay(EntityRef<Purse> to, int amount) {
        gold.set(gold.get() - amount);
        payment.send(to, amount);
    }

    private int onPaid(int amount, RpcContext call) {
        if (amount == UNLUCKY) {
            throw new CallRefusedException("unlucky");
        }
        gold.set(gold.get() + amount);
        note(amount + " from " + call.caller());
        if (amount == CURSED) {
            throw new IllegalStateException("cursed");
        } else if (amount == LETHAL) {
            worker().despawn(entity());
        }
        return gold.get();
    }

    private void note(String entry) {
        List<String> entries = new ArrayList<>(log.get());
        entries.add(entry);
        log.set(entries.subList(Math.max(0, entries.size() - 8), entries.size()));
    }
}
