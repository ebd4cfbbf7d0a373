package dev.replicheck.specs.view;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;

/** Large changes on thin lines, while entities cross borders and audiences and workers. The invariants judge it. */
@Tag("C3")
@Tag("slow")
class LoadUnderFaultsTest {
    private static final Game GAME =
            Walker.GAME.toBuilder().tickRate(10).interest(20, 30).build();
    private static final List<String> PLAYERS = List.of("ann", "bob");

    private final List<Replicas<Walker>> walkers = new ArrayList<>();

    @SimTest(seeds = 4)
    void everyCopyConvergesAndNothingLeaks(Simulation sim) {
        Game game = sim.choose("send rate", 0, 1) == 0
                ? GAME
                : GAME.toBuilder().sendRate(5).build();
        Cluster cluster = Cluster.of(game)
                .workers(2)
                .gateways(2)
                .serverLinks(Links.lan().withBandwidth(sim.choose("KB/s between servers", 100, 1_000) * 1_000L))
                .start(sim);
        List<Client> clients = new ArrayList<>();
        for (String player : PLAYERS) {
            clients.add(cluster.join(Player.named(player).links(Links.wifi().withBandwidth(40_000))));
            cluster.spawn(Walker.carrying(0).owner(player).at(Vec3.ZERO));
        }
        for (int i = 0; i < 4; i++) {
            walkers.add(cluster.spawn(
                    Walker.carrying(i * 50_000).at(Vec3.ZERO).with(AudienceComponent.class, it -> it.showTo(PLAYERS))));
        }
        cluster.settle();

        sim.explore()
                .action("step", (Step step) -> write(step, Walker::step))
                .action("count", (Step step) -> write(step, it -> it.count.call(it.steps.get())))
                .action("repack", (Step step) -> repack(step, step.between(1, 3)))
                .action("move", (Step step) -> move(step, step.pick(List.of(0, 25, 100))))
                .action("invite or expel", (Step step) -> toggle(step, step.pick(PLAYERS)))
                .action("call", (Step step) -> step.pick(walkers).runOn(step.pick(clients), it -> it.stepTo.call(0)))
                .pace(ofMillis(150))
                .faults(cluster.handovers()
                        .and(cluster.reconnects().every(ofSeconds(10)))
                        .and(cluster.lyingClients().every(ofSeconds(10)))
                        .and(Faults.thinLinks())
                        .and(Faults.partitions()))
                .runFor(ofSeconds(20));
    }

    private void repack(Step step, int pages) {
        write(step, it -> {
            it.step();
            byte[] page = new byte[40_000];
            Arrays.fill(page, it.steps.get().byteValue());
            for (int i = 0; i < pages; i++) {
                it.load.put(i, page.clone());
            }
        });
    }

    private void move(Step step, int x) {
        write(step, it -> it.entity().get(TransformComponent.class).setPosition(new Vec3(x, 0, 0)));
    }

    private void toggle(Step step, String player) {
        write(step, it -> {
            AudienceComponent audience = it.entity().get(AudienceComponent.class);
            if (audience.players().contains(player)) {
                audience.remove(player);
            } else {
                audience.add(player);
            }
        });
    }

    private void write(Step step, Consumer<Walker> code) {
        step.pick(walkers).onAuthority(code);
    }
}
