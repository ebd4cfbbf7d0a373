package dev.replicheck.specs.builds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.runtime.rpc.RpcReasons;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import org.junit.jupiter.api.Tag;

/** A client's update comes first, so no server has ever heard of its build. */
@Tag("D3")
@Tag("D6")
class NewerClientTest {
    @SimTest(seeds = 1)
    void itCallsInTheShapesThatTheAuthorityKnows(Simulation sim) {
        Cluster cluster = Cluster.of(Old.GAME).start(sim);
        Client nina = cluster.join(Player.named("nina").game(New.GAME));
        cluster.spawn(Spawn.of("hero", Old.Hero.class).persistent().owner("nina"));
        cluster.settle();
        New.Hero hero = nina.node().find("hero", New.Hero.class).orElseThrow();

        RpcCall known = hero.give.call(new New.Stack(3, New.Kind.SHIELD, 99));
        RpcCall unknown = hero.earn.call(5);
        cluster.settle();

        assertThat(known.outcome()).contains(RpcOutcome.RAN);
        assertThat(hero.bag).containsOnly(entry(0, new New.Stack(3, New.Kind.SHIELD, 0)));
        assertThat(unknown.reason()).contains(RpcReasons.NOT_UNDERSTOOD);
    }
}
