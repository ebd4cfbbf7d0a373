package dev.replicheck.specs.rpc;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.Request;
import dev.replicheck.runtime.rpc.Request0;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import java.time.Duration;

/** Answers, refuses and fails. */
final class Shop extends NetworkBehaviour {
    static final Game GAME = Game.of(Shop.class);

    final NetworkVariable<Integer> stock = new NetworkVariable<>(1_000);

    // docs:begin game-request
    final Request<Integer, Integer> buy = Rpc.toAuthority().fromAnyClient().answer((count, call) -> {
        if (count < 1 || count > stock.get()) {
            throw new CallRefusedException("There are " + stock.get() + " for sale");
        }
        stock.set(stock.get() - count);
        return 3 * count;
    });
    // docs:end game-request

    final Request0<Integer> takeSample = Rpc.toAuthority()
            .fromAnyClient()
            .atMost(2, Duration.ofSeconds(2))
            .answer(call -> {
                stock.set(stock.get() - 1);
                return stock.get();
            });

    final Request<Integer, byte[]> catalogue = Rpc.toAuthority().fromAnyClient().answer((size, call) -> new byte[size]);

    final Rpc0 fumble = Rpc.toAuthority().fromAnyClient().handle(call -> {
        stock.set(stock.get() - 1);
        throw new IllegalStateException("a secret of the server's");
    });
}
