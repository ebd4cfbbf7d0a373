package dev.replicheck.specs.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcReasons;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Replicas;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;

class WhateverIsThrownTest {
    static final class Trap extends NetworkBehaviour {
        final Rpc<Integer> spring = Rpc.toAuthority()
                .fromAnyClient()
                .handle((kind, call) -> raise(
                        switch (kind) {
                            case 0 -> new StackOverflowError();
                            case 1 -> new NoClassDefFoundError();
                            default -> new IOException();
                        }));

        /** Throws a checked exception too, as Kotlin does. */
        @SuppressWarnings("unchecked")
        private static <T extends Throwable> void raise(Throwable thrown) throws T {
            throw (T) thrown;
        }
    }

    @Tag("R6")
    @SimTest(seeds = 1)
    void anErrorOrACheckedExceptionFailsItsCallAndNoOther(Simulation sim) {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        Cluster cluster =
                Cluster.of(Game.of(Trap.class)).workers(2).players("ann").start(sim);
        Replicas<Trap> trap = cluster.spawn("trap", Trap.class);
        cluster.settle();
        List<RpcCall> calls = new ArrayList<>();

        for (GameNode caller : List.of(cluster.client("ann"), cluster.worker(1), cluster.worker(2))) {
            trap.runOn(caller, it -> List.of(0, 1, 2).forEach(kind -> calls.add(it.spring.call(kind))));
        }
        cluster.settle();

        assertThat(calls)
                .hasSize(9)
                .allSatisfy(call -> assertThat(call.reason()).contains(RpcReasons.HANDLER_FAILED));
    }
}
