package mygame;

import static dev.replicheck.testkit.Faults.*;
import static java.time.Duration.*;
import static net.jqwik.api.Arbitraries.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.*;
import dev.replicheck.runtime.rpc.*;
import dev.replicheck.testkit.*;
import dev.replicheck.testkit.cluster.*;
import dev.replicheck.simnet.Links;
import java.util.ArrayList;
import java.util.List;

/** Three workers, six players and twelve bags, filled by RPCs. */
class Inventories {
    private static final List<String> PLAYERS = List.of("ann", "bob", "cy", "di", "ed", "flo");

    record Stack(String item, int count) {}

    static final class Bag extends NetworkBehaviour {
        final NetworkMap<Integer, Stack> slots = new NetworkMap<>();
        final NetworkVariable<Integer> changes = new NetworkVariable<>(0);
        final Rpc2<Integer, Stack> put = Rpc.toAuthority().fromAnyClient().handle(this::onPut);

        /** Stays behind in a handover. */
        int changesHere;

        private void onPut(Integer slot, Stack stack, RpcContext context) {
            slots.put(slot, stack);
            changes.set(changes.get() + 1);
            changesHere++;
        }
    }

    private static final Game GAME = Game.of(Bag.class);

    @SimTest
    void passing(Simulation sim) {
        play(sim, false);
    }

    @SimTest
    void failing(Simulation sim) {
        play(sim, true);
    }

    private static void play(Simulation sim, boolean trustPlainField) {
        Cluster cluster = Cluster.of(GAME)
                .workers(3)
                .players(PLAYERS.toArray(String[]::new))
                .links(Links.mobile())
                .start(sim);
        List<Replicas<Bag>> bags = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            bags.add(cluster.spawn("bag " + i, Bag.class));
        }
        cluster.settle();

        sim.eventually("every change is counted", () -> {
            for (Replicas<Bag> bag : bags) {
                Bag state = bag.on(bag.authority());
                assertThat(trustPlainField ? state.changesHere : state.changes.get())
                        .isGreaterThanOrEqualTo(state.slots.size());
            }
        });
        sim.explore()
                .action("put", step -> {
                    Replicas<Bag> bag = step.pick(bags);
                    Client player = cluster.client(step.pick(PLAYERS));
                    int slot = step.between(0, 15);
                    Stack stack = new Stack("ore", step.draw(integers().between(1, 99)));
                    bag.runOn(player, it -> it.put.call(slot, stack));
                })
                .faults(cluster.handovers(), cluster.reconnects(), partitions())
                .runFor(ofSeconds(10));
    }
}
