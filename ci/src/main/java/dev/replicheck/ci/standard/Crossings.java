package dev.replicheck.ci.standard;

import static java.time.Duration.ofMillis;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Explorer;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * Scouts that keep crossing the borders of views, containers, audiences and scopes and changing hands, with a write and an
 * RPC on either side of each crossing. Some are large, one player's line is thin, and the send rate varies by seed.
 */
final class Crossings {
    private static final int WIDTH = 240;
    private static final int SCOUTS = 8;
    private static final List<String> PLAYERS = List.of("ann", "bob", "cy");
    private static final Game OPEN_WORLD = Game.of(Scout.class);
    private static final Game RANGED = OPEN_WORLD.toBuilder()
            .containers(Containers.grid(3, 1, WIDTH / 3f))
            .interest(50, 60)
            .build();
    private static final List<Game> GAMES = List.of(
            RANGED,
            RANGED.toBuilder().sendRate(15).build(),
            RANGED,
            OPEN_WORLD.toBuilder().sendRate(20).build());

    private final Cluster cluster;
    private final List<Replicas<Scout>> scouts = new ArrayList<>();

    Crossings(Simulation sim) {
        RandomGenerator random = sim.random("crossings");
        cluster = Cluster.of(GAMES.get(random.nextInt(GAMES.size())))
                .workers(2, 3)
                .gateways(1, 2)
                .players("ann", "bob")
                .links(Links.wifi())
                .start(sim);
        cluster.join(Player.named("cy").links(Links.wifi().withBandwidth(32 << 10)));
        for (int i = 0; i < SCOUTS; i++) {
            Spawn<Scout> scout =
                    Spawn.of("scout " + i, Scout.class).persistent().visibleTo(Audience.EVERYONE);
            scout = i < PLAYERS.size() ? scout.owner(PLAYERS.get(i)) : scout;
            scouts.add(cluster.spawn(i == SCOUTS - 1 ? scout : scout.at(new Vec3(random.nextInt(WIDTH), 0, 0))));
        }
        cluster.settle();
    }

    Cluster cluster() {
        return cluster;
    }

    Explorer actions(Explorer explorer) {
        return explorer.action("leap", (Step step) -> {
                    Vec3 to = new Vec3(step.between(0, WIDTH), 0, 0);
                    cross(step, it -> it.entity().find(TransformComponent.class).ifPresent(at -> at.setPosition(to)));
                })
                .weight(4)
                .action("run", (Step step) -> {
                    int steps = step.between(-60, 60);
                    step.pick(scouts).onAuthority(it -> it.stepsLeft.set(steps));
                })
                .action("grow", (Step step) -> {
                    int pages = step.between(0, 10);
                    step.pick(scouts.subList(0, 2)).onAuthority(it -> grow(it, pages));
                })
                .action("give", (Step step) -> {
                    String owner = step.pick(PLAYERS);
                    cross(step, it -> it.binding().setOwner(owner));
                })
                .weight(2)
                .action("confide", (Step step) -> {
                    List<String> chosen = some(step);
                    cross(step, it -> it.rumours.showTo(chosen));
                })
                .action("limit", (Step step) -> {
                    Audience audience = step.pick(List.of(Audience.EVERYONE, Audience.OWNER, Audience.CHOSEN));
                    List<String> chosen = some(step);
                    boolean anyDistance = step.between(0, 3) == 3;
                    cross(step, it -> {
                        audienceOf(it).showTo(chosen);
                        audienceOf(it).setAudience(audience);
                        audienceOf(it).setAtAnyDistance(anyDistance);
                    });
                })
                .action("enter a scope", (Step step) -> {
                    EntityRef<Scout> scope = step.pick(scouts).ref();
                    cross(step, it -> audienceOf(it).setScope(scope));
                })
                .action(
                        "open up",
                        (Step step) -> cross(step, it -> {
                            audienceOf(it).setScope(EntityRef.none());
                            audienceOf(it).setAudience(Audience.EVERYONE);
                        }))
                .weight(3)
                .action(
                        "order",
                        (Step step) ->
                                step.pick(scouts).runOn(cluster.client(step.pick(PLAYERS)), it -> it.order.call(1)))
                .weight(2)
                .pace(ofMillis(100));
    }

    private void cross(Step step, Consumer<Scout> crossing) {
        boolean actsBefore = step.between(0, 1) == 1;
        step.pick(scouts).onAuthority(it -> {
            if (actsBefore) {
                it.act();
            }
            crossing.accept(it);
            it.act();
        });
    }

    private static List<String> some(Step step) {
        int mask = step.between(0, (1 << PLAYERS.size()) - 1);
        return PLAYERS.stream()
                .filter(player -> (mask >> PLAYERS.indexOf(player) & 1) == 1)
                .toList();
    }

    private static void grow(Scout scout, int pages) {
        scout.atlas.clear();
        for (int page = 0; page < pages; page++) {
            scout.atlas.put(page, new byte[Scout.PAGE_BYTES]);
        }
    }

    private static AudienceComponent audienceOf(Scout scout) {
        return scout.entity().get(AudienceComponent.class);
    }
}
