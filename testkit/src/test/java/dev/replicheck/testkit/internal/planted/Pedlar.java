package dev.replicheck.testkit.internal.planted;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.DurableRpc;
import dev.replicheck.runtime.rpc.Request;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import java.time.Duration;

/** A behaviour whose calls end in every way. */
final class Pedlar extends NetworkBehaviour {
    /** Answers a positive count, and refuses any other. */
    final Request<Integer, Integer> quote = Rpc.toAuthority().fromAnyClient().answer((count, context) -> {
        if (count <= 0) {
            throw new CallRefusedException("not buying");
        }
        return 12 / count;
    });

    final Rpc0 haggle =
            Rpc.toAuthority().fromAnyClient().atMost(1, Duration.ofMinutes(1)).handle(context -> {});

    final Rpc0 stumble = Rpc.toAuthority().fromAnyClient().handle(context -> {
        throw new IllegalStateException("stumbled");
    });

    final Rpc0 wink = Rpc.toClients().handle(context -> {});

    final Rpc0 nod = Rpc.toAuthority().fromAnyClient().unreliable().handle(context -> {});
    final Rpc0 hum = Rpc.toClients().unreliable().handle(context -> {});

    final DurableRpc<Pedlar, Integer> order = Rpc.durable(seller -> seller.quote, (seller, count, call) -> {});

    static Game game() {
        return Game.of(Pedlar.class);
    }
}
