package dev.replicheck.specs.zoo.deep;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Needs six bids that each come in the last 100 ms before the hammer, and none too early, which would end the duel. */
final class LastSecondBids implements ZooBug {
    private static final Duration ROUND = ofMillis(600);
    private static final Duration LAST_CALL = ofMillis(100);
    private static final int MOST_EXTENSIONS = 5;

    static final class Auction extends NetworkBehaviour {
        final NetworkVariable<Boolean> open = new NetworkVariable<>(false);
        final NetworkVariable<Integer> extensions = new NetworkVariable<>(0);

        private final boolean fixed;
        private Duration endsAt = Duration.ZERO;
        private @Nullable Subscription hammer;

        Auction(boolean fixed) {
            this.fixed = fixed;
        }

        void bid() {
            if (!open.get()) {
                open.set(true);
                extensions.set(0);
                startRound();
            } else if (endsAt.minus(node().now()).compareTo(LAST_CALL) <= 0) {
                extend();
            } else if (extensions.get() > 0) {
                // A bid that does not wait for the last call buys the lot outright.
                stopHammer();
                open.set(false);
            }
        }

        private void extend() {
            if (extensions.get() < MOST_EXTENSIONS) {
                extensions.set(extensions.get() + 1);
                startRound();
            } else if (!fixed) {
                // The mistake: at the limit the hammer is stopped as for any late bid, and never started again.
                stopHammer();
            }
        }

        private void startRound() {
            stopHammer();
            endsAt = node().now().plus(ROUND);
            hammer = node().after(ROUND, () -> open.set(false));
        }

        private void stopHammer() {
            if (hammer != null) {
                hammer.cancel();
            }
        }
    }

    @Override
    public String id() {
        return "Z22";
    }

    @Override
    public String mistake() {
        return "an auction's last extension stops its timer";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Game game = Game.builder()
                .component(Auction.class, node -> new Auction(fixed))
                .build();
        Cluster cluster = Cluster.of(game).players("alice").start(sim);
        Replicas<Auction> auction = cluster.spawn("auction", Auction.class);

        sim.eventually(
                "the auction ends",
                () -> assertThat(auction.latest().open.get()).isFalse());
        sim.explore()
                .action("bid", () -> auction.onAuthority(Auction::bid))
                .pace(ofMillis(400))
                .faults(cluster.reconnects())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        for (int bid = 0; bid <= MOST_EXTENSIONS + 1; bid++) {
            plan.at(550 * bid + "ms").step("bid");
        }
    }
}
