package dev.replicheck.specs.history;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc2;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A price that any player may set, and ask the authority for. A ticket pairs each reply with its request. */
class Shop extends NetworkBehaviour {
    @Persist(optional = true)
    final NetworkVariable<Integer> price = new NetworkVariable<>(0);

    private final Map<Integer, CompletableFuture<Integer>> waiting = new HashMap<>();

    final Rpc<Integer> setPrice = Rpc.toAuthority().fromAnyClient().handle((value, context) -> price.set(value));

    final Rpc2<Integer, Integer> tell = Rpc.toClients().handle((ticket, value, context) -> {
        CompletableFuture<Integer> asker = waiting.remove(ticket);
        if (asker != null) {
            asker.complete(value);
        }
    });

    final Rpc<Integer> ask = Rpc.toAuthority().fromAnyClient().handle((ticket, context) -> reply(ticket));

    final Rpc2<Integer, Integer> setAndConfirm = Rpc.toAuthority()
            .fromAnyClient()
            .handle((ticket, value, context) -> {
                price.set(value);
                reply(ticket);
            });

    /** Says nothing that a crash could take back. */
    static final class Careful extends Shop {
        @Override
        void reply(int ticket) {
            int value = price.get();
            whenSaved().then(() -> {
                if (hasAuthority()) {
                    tell.call(ticket, value);
                }
            });
        }
    }

    CompletableFuture<Integer> askPrice(int ticket) {
        CompletableFuture<Integer> reply = replyTo(ticket);
        ask.call(ticket);
        return reply;
    }

    CompletableFuture<Void> changePrice(int ticket, int value) {
        CompletableFuture<Integer> reply = replyTo(ticket);
        setAndConfirm.call(ticket, value);
        return reply.thenAccept(confirmed -> {});
    }

    void reply(int ticket) {
        tell.call(ticket, price.get());
    }

    private CompletableFuture<Integer> replyTo(int ticket) {
        return waiting.computeIfAbsent(ticket, it -> new CompletableFuture<>());
    }
}
