package dev.replicheck.ci.standard;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.ci.standard.HeroBuilds.Old.Hero;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Heroes roam, earn and are placed, with players on both builds, while the builds are rolled out and back. */
final class RollingDeploys {
    private static final Duration LONGER_THAN_A_LEASE = ofSeconds(30);

    private RollingDeploys() {}

    static void run(Simulation sim) {
        Cluster cluster = Cluster.of(HeroBuilds.OLD)
                .workers(1, 3)
                .gateways(1, 2)
                .players("ann", "bob")
                .links(Links.mobile())
                .start(sim);
        cluster.join(Player.named("cy").game(HeroBuilds.NEW));
        cluster.join(Player.named("di").game(HeroBuilds.NEW));
        List<Client> players = cluster.clients();
        List<Replicas<Hero>> heroes = new ArrayList<>();
        for (Client player : players) {
            heroes.add(cluster.spawn(
                    hero(player.name() + "'s hero", 70 * heroes.size()).owner(player.name())));
        }
        cluster.settle();
        sim.eventually("saved entities survive", () -> heroes.forEach(Replicas::authority));
        sim.always("a hero has the gold that it earned", () -> heroes.forEach(hero -> requireAgreement(hero.latest())));

        sim.explore()
                .action("earn", (Step step) -> {
                    Client player = step.pick(players);
                    int coins = step.between(1, 5);
                    heroes.get(players.indexOf(player)).runOn(player, hero -> hero.earn.call(coins));
                })
                .weight(2)
                .action("call", (Step step) -> {
                    Client player = step.pick(players);
                    int which = step.between(0, 3);
                    int number = step.between(0, 99);
                    heroes.get(players.indexOf(player))
                            .runOn(player, hero -> acts(hero).call(which, number));
                })
                .weight(2)
                .action("write", (Step step) -> {
                    Replicas<Hero> hero = step.pick(cluster.all(Hero.class));
                    int which = step.between(0, 23);
                    int number = step.between(0, 99);
                    hero.onAuthority(it -> acts(it).write(which, number));
                })
                .weight(8)
                .action("give", (Step step) -> {
                    Replicas<Hero> giver = step.pick(heroes);
                    EntityId to = step.pick(heroes).ref().id();
                    int number = step.between(0, 99);
                    giver.onAuthority(it -> acts(it).give(to, number));
                })
                .action("move", (Step step) -> {
                    Replicas<Hero> hero = step.pick(heroes);
                    Vec3 to = new Vec3(step.between(0, HeroBuilds.WIDTH), 0, 0);
                    hero.as(TransformComponent.class).onAuthority(transform -> transform.setPosition(to));
                })
                .action(
                        "hire",
                        (Step step) -> cluster.findOrSpawn(
                                hero("hireling " + step.between(1, 3), step.between(0, HeroBuilds.WIDTH))))
                .when(cluster::canSpawn)
                .action("rest", () -> hirelings(cluster, heroes), Replicas::unload)
                .action("dismiss", () -> hirelings(cluster, heroes), Replicas::despawn)
                .pace(ofMillis(60))
                .faults(cluster.deploys(HeroBuilds.NEW), cluster.everyFault())
                .runFor(LONGER_THAN_A_LEASE);
    }

    private static Spawn<Hero> hero(String name, int x) {
        return Spawn.of(name, Hero.class).persistent().at(new Vec3(x, 0, 0)).init(it -> it.write(0, x));
    }

    private static List<Replicas<Hero>> hirelings(Cluster cluster, List<Replicas<Hero>> owned) {
        return cluster.all(Hero.class).stream()
                .filter(it -> !owned.contains(it))
                .toList();
    }

    /** The component itself, and not a stand-in for it. */
    private static HeroBuilds.Acts acts(Hero hero) {
        return hero.entity().get(HeroBuilds.Acts.class);
    }

    private static void requireAgreement(Hero hero) {
        if (!hero.gold.get().equals(hero.earned.get())) {
            throw new AssertionError("it has " + hero.gold.get() + " gold, but has earned " + hero.earned.get());
        }
    }
}
