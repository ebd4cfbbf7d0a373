package dev.replicheck.testkit.internal.planted;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Specs that assert nothing, so that whatever fails them is an invariant. They use only the public API. */
final class Expeditions {
    private static final List<String> PLAYERS = List.of("alice", "bob");

    private Expeditions() {}

    /** Rangers are written, called, moved, given away and despawned while these faults strike. */
    static void explore(Simulation sim, Function<Cluster, Fault> faults) {
        Cluster cluster = start(sim);
        List<Replicas<Ranger>> rangers = spawn(cluster);
        sim.explore()
                .pace(ofMillis(40))
                .action("repack", step -> {
                    int slot = step.between(0, 2);
                    write(step, rangers, it -> it.repack(slot));
                })
                .weight(6)
                .action("walk", step -> {
                    int x = step.between(40, 160);
                    write(step, rangers, it -> it.walkTo(x));
                })
                .weight(3)
                .action("confide", step -> {
                    String friend = step.pick(PLAYERS);
                    write(step, rangers, it -> {
                        it.secret.set("for " + friend);
                        it.secret.showTo(List.of(friend));
                    });
                })
                .action("give away", step -> {
                    String owner = step.pick(PLAYERS);
                    write(step, rangers.subList(2, 4), it -> it.binding().setOwner(owner));
                })
                .action(
                        "save",
                        step -> write(step, rangers.subList(0, 3), it -> {
                            it.gold.set(it.gold.get() + 1);
                            it.whenSaved();
                        }))
                .action("call", step -> {
                    List<Consumer<Ranger>> calls = List.of(
                            it -> it.pay.call(1), it -> it.spend.call(), it -> it.sing.call(), it -> it.wave.call());
                    step.pick(rangers)
                            .runOn(step.pick(cluster.clients()), calls.get(step.between(0, calls.size() - 1)));
                })
                .weight(10)
                .faults(faults.apply(cluster))
                .runFor(ofSeconds(8));
        sim.heal();
        rangers.get(2).despawn();
        cluster.client("bob").leave();
    }

    /** A worker that writes at every tick is cut off until its entity has been restored elsewhere. */
    static void cutOff(Simulation sim) {
        Cluster cluster = start(sim);
        Replicas<Ranger> ranger =
                cluster.spawn(Ranger.at("first", 10).persistent().init(it -> it.pace.set(0.001f)));
        sim.runFor(ofSeconds(1));
        sim.isolate(ranger.authority().host());
        sim.runFor(ofSeconds(15));
    }

    /** A worker is stopped just after a write, while the store is out of reach, and another is drained. */
    static void stopAndDrain(Simulation sim) {
        Cluster cluster = start(sim);
        Replicas<Ranger> ranger = spawn(cluster).get(0);
        cluster.addWorker();
        cluster.settle();
        ranger.onAuthority(it -> it.repack(0));
        cluster.store().hold(ranger.authority());
        ranger.authority().stop();
        sim.runFor(ofMillis(500));
        cluster.store().heal();
        cluster.settle();
        ranger.authority().drain();
    }

    /** Nothing ever rests: rangers cross containers and ranges, call and are called, and always have something to save. */
    static Cluster neverRest(Simulation sim) {
        Cluster cluster = start(sim);
        List<Replicas<Ranger>> rangers = spawn(cluster);
        rangers.get(0).onAuthority(it -> it.pace.set(1f));
        rangers.get(2).onAuthority(it -> it.pace.set(-0.7f));
        Client alice = cluster.client("alice");
        alice.run(() -> alice.node()
                .every(
                        ofMillis(50),
                        () -> alice.node().find("first", Ranger.class).ifPresent(it -> it.pay.call(1))));
        return cluster;
    }

    private static Cluster start(Simulation sim) {
        return Cluster.of(Ranger.GAME)
                .workers(2)
                .gateways(2)
                .players("alice", "bob")
                .links(Links.mobile().withDuplication(0.2))
                .start(sim);
    }

    private static List<Replicas<Ranger>> spawn(Cluster cluster) {
        return List.of(
                cluster.spawn(Ranger.at("first", 80).persistent().owner("alice").init(it -> it.repack(1))),
                cluster.spawn(Ranger.at("second", 95).persistent().owner("bob")),
                cluster.spawn(Ranger.at("third", 110).persistent()),
                cluster.spawn(Ranger.at("fourth", 90)),
                cluster.spawn(Ranger.at("fifth", 100).owner("bob")));
    }

    private static void write(Step step, List<Replicas<Ranger>> rangers, Consumer<Ranger> code) {
        step.pick(rangers.stream().filter(Replicas::hasAuthority).toList()).onAuthority(code);
    }
}
