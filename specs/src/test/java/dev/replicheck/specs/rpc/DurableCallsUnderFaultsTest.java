package dev.replicheck.specs.rpc;

import static dev.replicheck.testkit.Faults.crashes;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.DurableRpc;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.testkit.Explorer;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Accounts all over a split world pay each other, unload, close and open again. No gold is made or lost. */
@Tag("R9")
@Tag("R10")
class DurableCallsUnderFaultsTest {
    static final class Account extends NetworkBehaviour {
        static final EntityRef<Account> BANK = EntityRef.ofKey("bank");

        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

        @Persist
        final NetworkVariable<Boolean> isClosed = new NetworkVariable<>(false);

        final Rpc<Integer> receive = Rpc.toAuthority().fromWorkersOnly().handle((amount, call) -> {
            if (amount == 3 && !ref().equals(BANK)) {
                throw new CallRefusedException("not three");
            }
            gold.set(gold.get() + amount);
        });

        final DurableRpc<Account, Integer> payment =
                Rpc.durable(to -> to.receive, (to, amount, call) -> call.onRefusal(reason -> takeBack(amount)));

        void pay(EntityRef<Account> to, int amount) {
            if (amount <= gold.get() && !isClosed.get()) {
                gold.set(gold.get() - amount);
                payment.send(to, amount);
            }
        }

        void close() {
            pay(BANK, gold.get());
            isClosed.set(true);
            worker().despawn(entity());
        }

        private void takeBack(int amount) {
            if (isClosed.get()) {
                payment.send(BANK, amount);
            } else {
                gold.set(gold.get() + amount);
            }
        }
    }

    private static final Game GAME = Game.builder()
            .components(Account.class)
            .containers(Containers.grid(4, 1, 100))
            .build();
    private static final List<String> KEYS = List.of("bank", "ann", "bo", "cy");

    private final List<Replicas<Account>> accounts = new ArrayList<>();
    private Cluster cluster;

    @BeforeEach
    void openTheAccounts(Simulation sim) {
        cluster = Cluster.of(GAME).workers(2, 3).start(sim);
        KEYS.forEach(key -> accounts.add(cluster.findOrSpawn(account(key).init(it -> it.gold.set(100)))));
        accounts.add(cluster.spawn(account("till").init(it -> it.gold.set(100))));
        cluster.settle();
        sim.eventually("all gold is there", () -> assertThat(total()).isEqualTo(500));
    }

    @SimTest(seeds = 1)
    void anAccountThatIsClosedOpenedAndPaidAtOnceDoesNotWaitForItself() {
        Replicas<Account> bo = accounts.get(2);

        bo.onAuthority(Account::close);
        cluster.findOrSpawn(account("bo").on("worker-1"));
        accounts.get(0).onAuthority(it -> it.pay(bo.ref(), 1));
        cluster.settle();

        assertThat(bo.latest().isClosed.get()).isFalse();
    }

    @Tag("slow")
    @SimTest(seeds = 10)
    void goldIsConservedUnderEveryFault(Simulation sim) {
        play(sim).faults(cluster.everyFault(), cluster.deploys()).runFor(ofSeconds(20));
    }

    @Tag("slow")
    @SimTest(seeds = 10)
    void goldIsConservedUnderCrashesAtEachStep(Simulation sim) {
        play(sim)
                .faults(crashes().on("worker-*").aimedAt("rpc.call", "rpc.run", "rpc.outcome", "saved", "despawn"))
                .faults(cluster.storeFaults(), cluster.handovers())
                .runFor(ofSeconds(10));
    }

    private Explorer play(Simulation sim) {
        return sim.explore()
                .pace(ofMillis(100))
                .action("pay", step -> {
                    EntityRef<Account> to = step.pick(accounts).ref();
                    int amount = step.between(1, 4);
                    write(step, accounts, it -> it.pay(to, amount));
                })
                .weight(20)
                .action(
                        "unload",
                        step -> write(
                                step, accounts.subList(0, 4), it -> it.worker().unload(it.entity())))
                .weight(2)
                .action("close", step -> write(step, accounts.subList(2, 5), Account::close))
                .action("open", step -> {
                    String key = step.pick(KEYS);
                    if (cluster.canSpawn()) {
                        cluster.findOrSpawn(account(key));
                    }
                })
                .weight(4);
    }

    private static void write(Step step, List<Replicas<Account>> among, Consumer<Account> code) {
        step.pick(among.stream().filter(Replicas::hasAuthority).toList()).onAuthority(code);
    }

    private static Spawn<Account> account(String name) {
        return Spawn.of(name, Account.class)
                .persistent()
                .at(new Vec3(50 + 100 * Math.max(0, KEYS.indexOf(name)), 0, 0));
    }

    private int total() {
        return accounts.stream()
                .filter(it -> it.exists() || it.isUnloaded())
                .mapToInt(it -> it.latest().gold.get())
                .sum();
    }
}
