package dev.replicheck.specs.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;

/** The example of accounts and keys that the manual links to. */
class KeysGuideTest {
    static final class Guild extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> members = new NetworkVariable<>(0);

        final Rpc0 enrol = Rpc.toAuthority().fromWorkersOnly().handle(call -> members.set(members.get() + 1));
    }

    static final class Account extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

        final Rpc<String> join = Rpc.toAuthority()
                .handle((name, call) ->
                        worker().findOrSpawn(Spawn.of("guild/" + name, Guild.class), guild -> guild.enrol.call()));
    }

    static final Game GAME = Game.builder()
            .components(Account.class, Guild.class)
            .avatar(player -> Spawn.of("account/" + player, Account.class))
            .build();

    @SimTest(seeds = 3)
    void goldOutlivesALogout(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("ann").start(sim);
        Replicas<Account> account = cluster.keyed("account/ann", Account.class);
        account.onAuthority(it -> it.gold.set(100));
        cluster.settle();

        cluster.client("ann").leave();
        cluster.settle();
        assertThat(account).isUnloaded();

        cluster.redeploy(GAME);
        Client ann = cluster.join("ann");
        cluster.settle();
        assertThat(account.on(ann).gold.get()).isEqualTo(100);
    }

    @SimTest(seeds = 1)
    void playersOnTwoWorkersFoundOneGuild(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).workers(2).players("ann", "bob").start(sim);
        cluster.settle();

        for (Client client : cluster.clients()) {
            cluster.keyed("account/" + client.name(), Account.class).runOn(client, it -> it.join.call("red"));
        }
        cluster.settle();

        assertThat(cluster.keyed("guild/red", Guild.class).latest().members.get())
                .isEqualTo(2);
    }
}
