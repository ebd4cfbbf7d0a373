package dev.replicheck.specs.zoo.deep;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import net.jqwik.api.Arbitraries;

/** Needs a trade window taken through five steps with no slip, and then a crash of the seller's worker before it saves. */
@SuppressWarnings("EnumOrdinal") // the constants are declared in the order in which they are used
final class UnsavedTrade implements ZooBug {
    enum Button {
        OPEN,
        OFFER,
        LOCK,
        ACCEPT,
        CONFIRM,
        CANCEL
    }

    enum Phase {
        CLOSED,
        OPENED,
        OFFERED,
        LOCKED,
        ACCEPTED
    }

    static final class Trader extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gems = new NetworkVariable<>(1);

        final NetworkVariable<Phase> phase = new NetworkVariable<>(Phase.CLOSED);
        final Rpc0 receive = Rpc.toAuthority().fromWorkersOnly().handle(call -> gems.set(gems.get() + 1));

        private final boolean fixed;

        Trader(boolean fixed) {
            this.fixed = fixed;
        }

        void press(Button button) {
            if (button.ordinal() != phase.get().ordinal() || gems.get() == 0) {
                phase.set(Phase.CLOSED);
            } else if (button != Button.CONFIRM) {
                phase.set(Phase.values()[button.ordinal() + 1]);
            } else {
                phase.set(Phase.CLOSED);
                gems.set(gems.get() - 1);
                Runnable deliver = () -> node().find("buyer", Trader.class).ifPresent(it -> it.receive.call());
                if (fixed) {
                    whenSaved().then(deliver);
                } else {
                    // The mistake: the gem leaves before its removal is durable.
                    deliver.run();
                }
            }
        }
    }

    @Override
    public String id() {
        return "Z19";
    }

    @Override
    public String mistake() {
        return "a trade window delivers before its save";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Game game = Game.builder()
                .component(Trader.class, node -> new Trader(fixed))
                .build();
        Cluster cluster = Cluster.of(game).workers(2).start(sim);
        Replicas<Trader> seller =
                cluster.spawn(Spawn.of("seller", Trader.class).persistent().on("worker-1"));
        Replicas<Trader> buyer =
                cluster.spawn(Spawn.of("buyer", Trader.class).persistent().on("worker-2"));
        cluster.settle();

        sim.eventually(
                "no gem is copied",
                () -> assertThat(
                                seller.latest().gems.get() + buyer.latest().gems.get())
                        .isLessThanOrEqualTo(2));
        sim.explore()
                .action("press", Arbitraries.of(Button.class), button -> seller.onAuthority(it -> it.press(button)))
                .pace(ofMillis(100))
                .faults(cluster.everyFault())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        for (Button button : List.of(Button.OPEN, Button.OFFER, Button.LOCK, Button.ACCEPT, Button.CONFIRM)) {
            plan.at("0s").step("press", button);
        }
        plan.at("100ms").step("crash worker", "worker-1", "1s");
    }
}
