package dev.replicheck.specs.keyed;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Explorer;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Players come and go, and guilds are loaded, unloaded and despawned, under every fault. */
@Tag("K1")
@Tag("K2")
@Tag("K3")
@Tag("K5")
@Tag("slow")
class LoginsUnderFaultsTest {
    private static final List<String> PLAYERS = List.of("ann", "bob");
    private static final List<String> GUILDS = List.of("guild/red", "guild/blue");
    private static final Vec3 START = new Vec3(45, 0, 10);

    @SimTest(seeds = 10)
    void eachPlayerWhoIsHereHasTheirAvatarAndNoOtherIsLoaded(Simulation sim) {
        Cluster cluster = start(sim, world().avatar(player -> Hero.of(player).at(START)));

        logins(sim, cluster)
                .action("ask for a guild", step -> {
                    Spawn<Hero> guild = Spawn.of(step.pick(GUILDS), Hero.class).at(START);
                    Worker worker = step.pick(cluster.workers());
                    step.assume(worker.isRunning() && !worker.host().isPaused());
                    worker.run(() -> worker.node().findOrSpawn(guild, it -> it.earn.call(1)));
                })
                .weight(2)
                .action("visit a hero", step -> {
                    EntityRef<Hero> ref = EntityRef.ofKey("hero/" + step.pick(PLAYERS));
                    Worker worker = step.pick(cluster.workers());
                    step.assume(worker.isRunning() && !worker.host().isPaused());
                    worker.run(() ->
                            worker.node().load(ref, Hero.class, hero -> hero.ifPresent(it -> it.earn.call(1))));
                })
                .action(
                        "unload a guild",
                        step -> cluster.keyed(step.pick(GUILDS), Hero.class).unload())
                .action(
                        "disband a guild",
                        step -> cluster.keyed(GUILDS.get(0), Hero.class).despawn())
                .faults(cluster.everyFault().and(cluster.deploys()))
                .runFor(ofSeconds(20));
        sim.heal();
        sim.runFor(ofSeconds(35));
        cluster.settle();

        assertThat(cluster.all(Hero.class).stream().map(Replicas::name).filter(it -> it.startsWith("hero/")))
                .containsExactlyInAnyOrderElementsOf(heroesOfThosePresent(cluster));
    }

    @SimTest(seeds = 5)
    void aLoginWithoutKeysLeavesOneHeroEach(Simulation sim) {
        Cluster cluster = start(
                sim,
                world().onWorkerStart(worker -> worker.onPlayer(event -> {
                    String player = event.player();
                    if (event.kind() == PlayerEvent.Kind.ASSIGNED
                            && worker.find("hero/" + player, Hero.class).isEmpty()) {
                        worker.spawn(Hero.of(player).owner(player).at(START).persistent());
                    }
                })));

        logins(sim, cluster).faults(cluster.everyFault().and(cluster.deploys())).runFor(ofSeconds(20));
        sim.heal();
        cluster.settle();

        assertThat(cluster.all(Hero.class).stream().map(Replicas::name)).containsOnlyOnce("hero/ann", "hero/bob");
    }

    @SimTest(seeds = 5)
    void aLoginThatAlwaysSpawnsLeavesOneAvatarForEachPlayerWhoIsHere(Simulation sim) {
        Cluster cluster = start(
                sim,
                world().onWorkerStart(worker -> worker.onPlayer(event -> {
                    if (event.kind() == PlayerEvent.Kind.ASSIGNED) {
                        worker.spawn(
                                Hero.of(event.player()).owner(event.player()).at(START));
                    }
                })));

        logins(sim, cluster).faults(cluster.everyFault().and(cluster.deploys())).runFor(ofSeconds(20));
        sim.heal();
        sim.runFor(ofSeconds(35));
        cluster.settle();

        assertThat(cluster.all(Hero.class).stream().map(Replicas::name))
                .containsExactlyInAnyOrderElementsOf(heroesOfThosePresent(cluster));
    }

    private static Game.Builder world() {
        return Game.builder()
                .components(Hero.class)
                .containers(Containers.grid(2, 1, 50))
                .tickRate(20);
    }

    private static Cluster start(Simulation sim, Game.Builder game) {
        Cluster cluster = Cluster.of(game.build())
                .links(Links.mobile())
                .workers(2, 3)
                .gateways(2)
                .players("ann", "bob")
                .start(sim);
        cluster.settle();
        return cluster;
    }

    private static Explorer logins(Simulation sim, Cluster cluster) {
        return sim.explore()
                .pace(ofMillis(150))
                .action("log in or out", step -> {
                    String player = step.pick(PLAYERS);
                    Client client = cluster.client(player);
                    if (!cluster.clients().contains(client)) {
                        cluster.join(player);
                    } else {
                        step.assume(client.isConnected() && !client.host().isPaused());
                        client.leave();
                    }
                })
                .weight(2)
                .action("earn", step -> {
                    Replicas<Hero> hero = step.pick(cluster.all(Hero.class));
                    hero.runOn(step.pick(hero.holders()), it -> it.earn.call(1));
                })
                .weight(3)
                .action("travel", step -> {
                    Vec3 place = new Vec3(step.between(0, 100), 0, 10);
                    step.pick(cluster.all(Hero.class))
                            .as(TransformComponent.class)
                            .onAuthority(it -> it.setPosition(place));
                });
    }

    private static List<String> heroesOfThosePresent(Cluster cluster) {
        return cluster.workers().get(0).node().players().stream()
                .map(player -> "hero/" + player)
                .toList();
    }
}
