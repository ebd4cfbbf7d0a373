package dev.replicheck.testkit.internal.planted;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityContext;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Explorer;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Specs that assert nothing, so that whatever fails them is built in. They use only the public API. The sound runtime
 * passes them, and they are all that a planted fault or a mutant of {@code ci/mutate invariants} meets. That runs each of
 * their seeds for every mutant that survives, so they are short and dense.
 */
class ExpeditionsTest {
    private static final List<String> PLAYERS = List.of("alice", "bob");

    @SimTest(seeds = 1)
    void rangersPlayThroughHandoversAndReconnects(Simulation sim) {
        Cluster cluster = start(sim);
        List<Replicas<Ranger>> rangers = spawn(cluster);
        play(sim, cluster, rangers)
                .faults(
                        cluster.handovers().every(ofMillis(300)),
                        cluster.reconnects().every(ofSeconds(1)))
                .runFor(ofSeconds(4));
        rangers.get(2).despawn();
        cluster.client("bob").leave();
    }

    @SimTest(seeds = 1)
    void rangersPlayThroughEveryFault(Simulation sim) {
        Cluster cluster = start(sim);
        play(sim, cluster, spawn(cluster)).faults(cluster.everyFault()).runFor(ofSeconds(4));
    }

    @SimTest(seeds = 1)
    void rangersDoEverythingInTurn(Simulation sim) {
        Cluster cluster = start(sim);
        List<Replicas<Ranger>> rangers = spawn(cluster);
        cluster.settle();
        for (int turn = 0; turn < 2 * Ranger.WRITES.size(); turn++) {
            rangers.get(0).onAuthority(Ranger.WRITES.get(turn % Ranger.WRITES.size()));
            rangers.get(0).latest();
            List<GameNode> callers = rangers.get(1).holders();
            rangers.get(1)
                    .runOn(
                            callers.get(turn / Ranger.CALLS.size() % callers.size()),
                            Ranger.CALLS.get(turn % Ranger.CALLS.size()));
            float x = 40 + turn * 37 % 120;
            rangers.get(2).onAuthority(it -> it.walkTo(x));
            cluster.tick();
        }
        rangers.get(0).onAuthority(it -> it.secret.showTo(PLAYERS));
        rangers.get(0).onAuthority(it -> it.secret.set("for both"));
        cluster.settle();
        rangers.get(0).onAuthority(it -> it.secret.showTo(List.of("bob")));
        rangers.get(1).onAuthority(it -> it.binding().setOwner("alice"));
        rangers.get(4).onAuthority(it -> it.binding().setOwner(null));
        cluster.settle();
        rangers.get(1).despawn();
        cluster.settle();
        rangers.get(0).onAuthority(it -> it.walkTo(170));
    }

    @SimTest(seeds = 1)
    void rangersNeverRest(Simulation sim) {
        Cluster cluster = start(sim);
        List<Replicas<Ranger>> rangers = spawn(cluster);
        rangers.get(0).onAuthority(it -> it.pace.set(2f));
        Client alice = cluster.client("alice");
        alice.run(() -> alice.node()
                .every(
                        ofMillis(200),
                        () -> alice.node().find("first", Ranger.class).ifPresent(it -> it.pay.call(1))));
    }

    /** It writes at every tick and is called, until its entity has been restored elsewhere. */
    @SimTest(seeds = 1)
    void aWorkerIsCutOff(Simulation sim) {
        Cluster cluster = start(sim);
        Replicas<Ranger> ranger =
                cluster.spawn(Ranger.at("first", 10).persistent().owner("alice").init(it -> it.pace.set(0.001f)));
        Replicas<Ranger> other = cluster.spawn(Ranger.at("second", 20).owner("bob"));
        sim.runFor(ofMillis(1_500));
        sim.isolate(ranger.authority().host());
        for (Replicas<Ranger> called : List.of(ranger, other)) {
            called.runOn(cluster.client("alice"), it -> it.pay.call(5));
        }
        sim.runFor(ofSeconds(15));
        ranger.onAuthority(it -> it.pace.set(0f));
    }

    /** The stop comes just after a write, while the store is out of reach. */
    @SimTest(seeds = 1)
    void aWorkerStopsAndAnotherDrains(Simulation sim) {
        Cluster cluster = start(sim);
        List<Replicas<Ranger>> rangers = spawn(cluster);
        Replicas<Ranger> ranger = rangers.get(0);
        cluster.addWorker();
        cluster.settle();
        ranger.onAuthority(it -> {
            it.repack(0);
            it.secret.showTo(List.of("bob"));
        });
        cluster.store().hold(ranger.authority());
        ranger.authority().stop();
        sim.runFor(ofMillis(500));
        cluster.store().heal();
        cluster.settle();
        Worker drained = ranger.authority();
        cluster.spawn(Ranger.at("sixth", 80).on(drained.name()));
        cluster.settle();
        drained.drain();
    }

    /** The first client may have each frame, so only one that is judged again for the next shows a leak. */
    @SimTest(seeds = 1)
    void clientsOfOneGatewayMayEachSeeLess(Simulation sim) {
        Cluster cluster = Cluster.of(Ranger.game()).players("alice").start(sim);
        Replicas<Ranger> ranger =
                cluster.spawn(Spawn.of("nowhere", Ranger.class).owner("alice"));
        cluster.settle();
        cluster.join("bob");
        cluster.join(Player.named("old").protocol(20));
        cluster.settle();

        ranger.onAuthority(it -> it.gold.set(7));
    }

    /** There were more camps before the player came than the checkers keep, and all on round numbers. */
    @SimTest(seeds = 1)
    void aRangerIsMetAfterManyCamps(Simulation sim) {
        Cluster cluster = Cluster.of(Ranger.game()).start(sim);
        Replicas<Ranger> ranger = cluster.spawn(Ranger.at("first", 10).owner("alice"));
        Consumer<Vec3> campAt = place -> ranger.onAuthority(
                it -> it.entity().get(Ranger.Radio.class).signal.camp.set(place));
        for (int camp = 1; camp <= 80; camp++) {
            campAt.accept(new Vec3(64 * camp, 0, 0));
        }
        cluster.join("alice");
        cluster.settle();

        campAt.accept(new Vec3(0, 64, 0));
        sim.runFor(ofMillis(200));
        campAt.accept(new Vec3(0, 0, 64));
    }

    @SimTest(seeds = 1)
    void cratesAreSharedWithOldAndNewClients(Simulation sim) {
        Cluster cluster = startYard(sim);
        sim.explore()
                .pace(ofMillis(25))
                .action("restock", step -> {
                    int kind = step.between(0, 2);
                    step.pick(cluster.all(Crate.class)).onAuthority(it -> it.restock(kind));
                })
                .action(
                        "knock",
                        step -> step.pick(cluster.all(Crate.class))
                                .runOn(step.pick(gameNodes(cluster)), it -> it.knock.call()))
                .action("alert", step -> step.pick(cluster.all(Crate.class)).onAuthority(it -> it.alert.call()))
                .faults(cluster.handovers().every(ofMillis(200)), cluster.joins(), cluster.reconnects())
                .faults(cluster.storeFaults())
                .runFor(ofSeconds(3));
    }

    @SimTest(seeds = 1)
    void aClientReadsTooSlowly(Simulation sim) {
        Cluster cluster = startYard(sim);
        Replicas<Crate> cart = cluster.find("cart", Crate.class);
        Replicas<Crate> box = cluster.find("box", Crate.class);
        cluster.client("old").leave();
        cluster.client("bob").leave();
        cluster.client("alice").stopReading();
        for (int turn = 0; turn < 8; turn++) {
            int fill = turn;
            cart.onAuthority(it -> it.overfill(fill));
            box.runOn(cluster.client("alice"), it -> it.knock.call());
            cluster.tick();
        }
        cluster.spawn("late", Crate.class);
        Replicas<Crate> brief = cluster.spawn("brief", Crate.class);
        sim.runFor(ofMillis(200));
        brief.despawn();
        box.despawn();
        sim.runFor(ofMillis(200));
    }

    /** Clients come back to a gateway that has forgotten everything, and has yet to hear from one of the workers. */
    @SimTest(seeds = 1)
    void aGatewayAndTheCoordinatorRestart(Simulation sim) {
        Cluster cluster = startYard(sim);
        Replicas<Crate> box = cluster.find("box", Crate.class);
        Replicas<Crate> cart = cluster.find("cart", Crate.class);
        cluster.handOver(cart, box.authority());
        cluster.settle();
        sim.partition(cluster.gateway(1).host(), box.authority().host());
        cluster.gateway(1).restart();
        box.despawn();
        cart.onAuthority(it -> it.restock(0));
        sim.runFor(ofSeconds(2));
        sim.heal();
        cluster.settle();
        cluster.coordinator().crash();
        cluster.client("alice").reconnect();
        cluster.client("bob").leave();
        cluster.handOver(cart, otherThan(cluster, cart));
        sim.runFor(ofSeconds(1));
        sim.heal();
        cluster.settle();
        cluster.join(Player.named("alice").device("tablet").tokenOf(cluster.client("alice")));
        sim.runFor(ofMillis(500));
        cluster.client("alice").leave();
        cluster.settle();
        for (int turn = 0; turn < 8; turn++) {
            cart.runOn(cluster.client("tablet"), it -> it.knock.call());
            cluster.client("tablet").reconnect();
            cluster.settle();
        }
    }

    /** The transfer is lost, and then one is late; calls and promises wait through both. */
    @SimTest(seeds = 1)
    void handoversGoWrong(Simulation sim) {
        Cluster cluster = startYard(sim);
        Replicas<Crate> box = cluster.find("box", Crate.class);
        for (int turn = 0; turn < 2; turn++) {
            Worker from = box.authority();
            Worker to = otherThan(cluster, box);
            box.onAuthority(it -> {
                it.knock.call();
                it.whenSaved();
            });
            cluster.store().hold(from);
            cluster.handOver(box, to);
            sim.link(turn == 0 ? from.host() : cluster.coordinator().host(), to.host())
                    .hold();
            cluster.tick();
            gameNodes(cluster).forEach(node -> box.runOn(node, it -> it.knock.call()));
            if (turn == 0) {
                sim.reset(from.host(), to.host());
            }
            sim.runFor(ofMillis(2_500));
            sim.heal();
            cluster.settle();
        }
    }

    /** Saves are promised while others are under way, and then fail. */
    @SimTest(seeds = 1)
    void theStoreIsSlowAndFails(Simulation sim) {
        Cluster cluster = startYard(sim);
        Replicas<Crate> box = cluster.find("box", Crate.class);
        box.runOn(cluster.client("alice"), it -> it.knock.call());
        box.onAuthority(it -> it.whenSaved().then(() -> it.restock(0)));
        cluster.store().slow(ofMillis(200));
        for (int turn = 0; turn < 3; turn++) {
            box.onAuthority(it -> {
                it.knock.call();
                it.whenSaved();
            });
            cluster.tick();
            box.onAuthority(Crate::whenSaved);
        }
        cluster.store().fail();
        box.onAuthority(it -> it.restock(1));
        sim.runFor(ofMillis(1_500));
    }

    @SimTest(seeds = 1)
    void theStoreStalls(Simulation sim) {
        Cluster cluster = startYard(sim);
        Replicas<Crate> box = cluster.find("box", Crate.class);
        cluster.settle();
        cluster.store().stall();
        for (int turn = 0; turn < 18; turn++) {
            int item = turn % 2;
            box.onAuthority(it -> it.restock(item));
            sim.runFor(ofSeconds(2));
        }
    }

    @SimTest(seeds = 1)
    void thePowerGoes(Simulation sim) {
        Cluster cluster = startYard(sim);
        cluster.find("box", Crate.class).onAuthority(it -> it.restock(0));
        cluster.find("barrel", Crate.class).despawn();
        cluster.settle();
        cluster.redeploy(Crate.game());
    }

    @SimTest(seeds = 1)
    void entitiesLeaveTheNetworkAndComeBack(Simulation sim) {
        Cluster cluster = start(sim);
        List<Replicas<Ranger>> rangers = spawn(cluster);
        cluster.settle();
        rangers.get(3).runOn(cluster.client("alice"), it -> it.pay.call(1));
        rangers.get(3).onAuthority(it -> {
            it.binding().relinquish();
            Ranger.WRITES.forEach(write -> write.accept(it));
            Ranger.CALLS.forEach(call -> call.accept(it));
        });
        for (Replicas<Ranger> ranger : List.of(rangers.get(0), rangers.get(4))) {
            ranger.onAuthority(it -> {
                Entity entity = it.entity();
                EntityContext context = entity.context();
                entity.deactivate();
                it.pay.call(1);
                it.repack(0);
                entity.activate(context);
                it.repack(1);
            });
        }
    }

    /** Nothing else is under way that could carry a change along. */
    @SimTest(seeds = 1)
    void eachChangeTravelsAlone(Simulation sim) {
        Cluster cluster =
                Cluster.of(Ranger.game()).workers(2).players("alice", "bob").start(sim);
        Replicas<Ranger> ranger = cluster.spawn(Ranger.at("first", 90).owner("alice"));
        Replicas<Ranger> other = cluster.spawn(Ranger.at("second", 80).owner("bob"));
        Replicas<Ranger> stray = cluster.spawn(Ranger.at("third", 190));
        List<Runnable> steps = new ArrayList<>();
        Ranger.WRITES.forEach(write -> steps.add(() -> ranger.onAuthority(write)));
        for (GameNode node : gameNodes(cluster)) {
            Ranger.CALLS.forEach(call -> steps.add(() -> ranger.runOn(node, call)));
        }
        for (float x : new float[] {120, 160, 60, 20, 110}) {
            steps.add(() -> stray.onAuthority(it -> it.walkTo(x)));
            steps.add(() -> other.onAuthority(it -> it.walkTo(200 - x)));
        }
        steps.add(() -> ranger.onAuthority(it -> it.secret.set("for bob")));
        steps.add(() -> ranger.onAuthority(it -> it.secret.showTo(List.of("bob"))));
        steps.add(() -> ranger.onAuthority(it -> it.binding().setOwner("bob")));
        steps.add(() -> stray.onAuthority(it -> it.binding().setOwner("alice")));
        steps.add(() -> cluster.spawn(Ranger.at("fourth", 100)));
        steps.add(() -> cluster.spawn(Spawn.of("nowhere", Ranger.class)));
        steps.add(stray::despawn);
        steps.add(() -> cluster.spawn(Ranger.at("fifth", 105).owner("alice")));
        for (Runnable step : steps) {
            cluster.settle();
            step.run();
        }
    }

    /** Game code counts on finding an entity on the worker that it walked or was sent to. */
    @SimTest(seeds = 1)
    void workersWriteWhatCameToThem(Simulation sim) {
        Cluster cluster = Cluster.of(Ranger.game()).workers(2).start(sim);
        Replicas<Ranger> ranger = cluster.spawn(Ranger.at("first", 90));
        Consumer<Integer> writeOn = worker -> {
            sim.runFor(ofSeconds(1));
            ranger.runOn(cluster.worker(worker), it -> it.repack(0));
        };
        ranger.onAuthority(it -> it.walkTo(110));
        writeOn.accept(2);
        ranger.onAuthority(it -> {
            it.isBusy = true;
            it.walkTo(90);
        });
        writeOn.accept(1);
        ranger.onAuthority(it -> it.worker().handOver(it.entity(), "worker-2"));
        writeOn.accept(2);
        ranger.onAuthority(it -> {
            it.worker().handOver(it.entity(), "worker-1");
            it.worker().handOver(it.entity(), "worker-2");
        });
        writeOn.accept(2);
    }

    /** The next authority's first word overtakes the last ones of two before it. */
    @SimTest(seeds = 1)
    void aGatewayHearsLate(Simulation sim) {
        Cluster cluster = startYard(sim);
        Worker third = cluster.addWorker();
        Replicas<Crate> box = cluster.find("box", Crate.class);
        box.onAuthority(it -> it.restock(0));
        cluster.settle();
        Worker second = otherThan(cluster, box);
        sim.link(second.host(), cluster.gateway(1).host()).hold();
        sim.link(box.authority().host(), cluster.gateway(1).host()).hold();
        for (Worker next : List.of(second, third)) {
            box.onAuthority(it -> {
                it.knock.call();
                it.alert.call();
                it.restock(it.knocks.get() - 1);
            });
            cluster.handOver(box, next);
            sim.runFor(ofMillis(300));
        }
    }

    /** Calls run or are refused, their answers are lost, and so they are repeated; a caller gives up; and a call is lost. */
    @SimTest(seeds = 1)
    void answersAreLost(Simulation sim) {
        Cluster cluster = Cluster.of(Ranger.game()).players("alice", "bob").start(sim);
        Replicas<Ranger> ranger =
                cluster.spawn(Ranger.at("first", 10).owner("alice").persistent());
        cluster.spawn(Ranger.at("second", 20).owner("bob"));
        cluster.settle();
        Client bob = cluster.client("bob");
        sim.link(cluster.gateway(1).host(), bob.host()).hold();
        ranger.runOn(bob, it -> {
            it.spend.call();
            it.spend.call();
            it.pay.call(1);
            it.spend.call();
        });
        sim.runFor(ofMillis(100));
        sim.reset(cluster.gateway(1).host(), bob.host());
        sim.heal();
        cluster.settle();
        sim.link(cluster.gateway(1).host(), cluster.client("alice").host()).partition();
        ranger.runOn(cluster.client("alice"), it -> it.pay.call(2));
        sim.runFor(ofSeconds(31));
        sim.heal();
        cluster.settle();
        sim.link(cluster.gateway(1).host(), cluster.worker(1).host()).hold();
        ranger.runOn(bob, it -> it.pay.call(3));
        sim.runFor(ofMillis(100));
        sim.reset(cluster.gateway(1).host(), cluster.worker(1).host());
        sim.heal();
        sim.runFor(ofMillis(300));
        ranger.runOn(bob, it -> it.pay.call(4));
    }

    /** Every kind of answer is lost and repeated after a handover; and a caller moves between two calls. */
    @SimTest(seeds = 1)
    void pedlarsBargain(Simulation sim) {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        Cluster cluster =
                Cluster.of(Pedlar.game()).workers(3).players("alice", "bob").start(sim);
        Replicas<Pedlar> seller = cluster.spawn("seller", Pedlar.class);
        Replicas<Pedlar> buyer = cluster.spawn("buyer", Pedlar.class);
        cluster.settle();
        Client alice = cluster.client("alice");
        seller.onAuthority(it -> it.wink.callFor(List.of("bob")));
        cluster.settle();
        sim.link(cluster.gateway(1).host(), alice.host()).hold();
        seller.runOn(alice, it -> {
            List.of(1, -1).forEach(it.quote::call);
            it.stumble.call();
            it.haggle.call();
            it.haggle.call();
        });
        sim.runFor(ofMillis(100));
        cluster.handOver(seller, cluster.worker(3));
        sim.runFor(ofMillis(100));
        sim.reset(cluster.gateway(1).host(), alice.host());
        sim.heal();
        cluster.settle();
        seller.runOn(alice, it -> it.haggle.call());

        sim.link(cluster.worker(1).host(), cluster.worker(3).host()).hold();
        seller.runOn(buyer.authority(), it -> it.quote.call(2));
        cluster.handOver(buyer, cluster.worker(2));
        sim.runFor(ofMillis(100));
        seller.runOn(buyer.authority(), it -> it.quote.call(3));
        sim.runFor(ofMillis(100));
    }

    @SimTest(seeds = 1)
    void pedlarsNodAndHum(Simulation sim) {
        Cluster cluster = Cluster.of(Pedlar.game()).players("alice").start(sim);
        Replicas<Pedlar> pedlar = cluster.spawn("pedlar", Pedlar.class);
        cluster.settle();
        pedlar.runOn(cluster.client("alice"), it -> it.nod.call());
        sim.runFor(ofMillis(100));
        pedlar.onAuthority(it -> it.hum.call());
        sim.runFor(ofMillis(100));
    }

    /** Durable calls meet a slow store, a handover, a crash before their outcomes are saved, and despawns. */
    @SimTest(seeds = 1)
    void pedlarsOrder(Simulation sim) {
        Cluster cluster = Cluster.of(Pedlar.game()).workers(2).start(sim);
        Replicas<Pedlar> buyer = cluster.spawn(Spawn.of("buyer", Pedlar.class).persistent());
        Replicas<Pedlar> seller =
                cluster.spawn(Spawn.of("seller", Pedlar.class).persistent().on("worker-2"));
        cluster.settle();
        cluster.store().slow(ofMillis(300));
        buyer.onAuthority(it -> List.of(1, -1, 2).forEach(count -> it.order.send(seller.ref(), count)));
        cluster.settle();
        buyer.onAuthority(it -> it.order.send(seller.ref(), 3));
        cluster.handOver(buyer, cluster.worker(2));
        cluster.handOver(seller, cluster.worker(1));
        cluster.settle();

        cluster.store().heal();
        cluster.store().hold(cluster.worker(1));
        buyer.onAuthority(it -> it.order.send(seller.ref(), 4));
        sim.runFor(ofMillis(200));
        cluster.store().heal();
        cluster.store().hold(cluster.worker(2));
        sim.runFor(ofMillis(200));
        seller.despawn();
        cluster.worker(2).crash();
        sim.runFor(ofSeconds(15));
        cluster.store().heal();
        cluster.settle();
        buyer.onAuthority(it -> it.order.send(seller.ref(), 6));
        buyer.despawn();
    }

    /** A gateway with no cache meets clients that hold what is in range, what has left it, and what is gone. */
    @SimTest(seeds = 1)
    void rangersMoveWhileTheirGatewayIsDown(Simulation sim) {
        Cluster cluster =
                Cluster.of(Ranger.game()).workers(2).players("alice", "bob").start(sim);
        List<Replicas<Ranger>> rangers = spawn(cluster);
        cluster.settle();
        cluster.gateway(1).crash();
        rangers.get(2).onAuthority(it -> it.walkTo(190));
        rangers.get(3).despawn();
        sim.partition(cluster.gateway(1).host(), cluster.worker(1).host());
        cluster.gateway(1).restart();
        sim.runFor(ofSeconds(2));
        cluster.client("bob").reconnect();
        sim.runFor(ofSeconds(1));
    }

    /** One player comes from a second device by the other gateway, which the coordinator tells late; one by the same. */
    @SimTest(seeds = 1)
    void playersChangeDevices(Simulation sim) {
        Cluster cluster = Cluster.of(Crate.game()).gateways(2).start(sim);
        Client alice = cluster.join(Player.named("alice").via(cluster.gateway(1)));
        Client bob = cluster.join(Player.named("bob").via(cluster.gateway(2)));
        cluster.settle();
        sim.partition(cluster.coordinator().host(), cluster.gateway(1).host());
        sim.reset(cluster.coordinator().host(), cluster.gateway(1).host());
        cluster.join(Player.named("alice").device("tablet").tokenOf(alice).via(cluster.gateway(2)));
        cluster.join(Player.named("bob").device("phone").tokenOf(bob).via(cluster.gateway(2)));
        cluster.join(Player.named("bob").device("impostor").via(cluster.gateway(2)));
        sim.runFor(ofSeconds(1));
    }

    @SimTest(seeds = 1)
    void aPlayerMissesAKick(Simulation sim) {
        Cluster cluster = Cluster.of(Crate.game()).players("alice").start(sim);
        sim.isolate(cluster.client("alice").host());
        cluster.worker(1).run(() -> cluster.worker(1).node().kick("alice", "Out"));
        sim.runFor(ofSeconds(6));
    }

    @SimTest(seeds = 1)
    void aGiantGoesToTheLimits(Simulation sim) {
        Cluster cluster = Cluster.of(Giant.game()).workers(2).players("alice").start(sim);
        Replicas<Giant> giant = cluster.find("giant", Giant.class);
        giant.onAuthority(Giant::stretch);
        cluster.handOver(giant, otherThan(cluster, giant));
    }

    /** There are more than a worker saves, hands over or restores in one tick. */
    @SimTest(seeds = 1)
    void aCrowdIsSavedAndMoved(Simulation sim) {
        Cluster cluster = Cluster.of(Crate.game()).start(sim);
        for (int i = 0; i < 70; i++) {
            cluster.spawn(Spawn.of("crate " + i, Crate.class).persistent());
        }
        Worker second = cluster.addWorker();
        cluster.settle();
        cluster.worker(1).drain();
        cluster.settle();
        cluster.addWorker();
        second.stop();
    }

    @SimTest(seeds = 1)
    void buildsMeetAndFollowEachOther(Simulation sim) {
        Game first = Game.of(Builds.First.Chest.class);
        Cluster cluster = Cluster.of(first).start(sim);
        Replicas<Builds.First.Chest> chest =
                cluster.spawn(Spawn.of("chest", Builds.First.Chest.class).persistent());
        List<Client> strangers = new ArrayList<>();
        for (Game other : Builds.conflictingWithTheFirst()) {
            strangers.add(
                    cluster.join(Player.named("stranger-" + strangers.size()).game(other)));
        }
        cluster.settle();
        chest.onAuthority(it -> {
            it.coins.set(3);
            it.rust.set(2);
            it.gems.put(1, 1);
            it.creak.call(11);
        });
        cluster.settle();
        strangers.forEach(Client::leave);
        cluster.redeploy(Game.of(Builds.Renamed.Chest.class));
        cluster.settle();
        cluster.find("chest", Builds.Renamed.Chest.class).onAuthority(it -> it.gold.set(4));
    }

    /** Rangers are written, called, moved, saved and given away. */
    private static Explorer play(Simulation sim, Cluster cluster, List<Replicas<Ranger>> rangers) {
        return sim.explore()
                .pace(ofMillis(20))
                .action("write", step -> write(step, rangers, oneOf(step, Ranger.WRITES)))
                .weight(8)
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
                .action(
                        "call",
                        step -> step.pick(rangers).runOn(step.pick(gameNodes(cluster)), oneOf(step, Ranger.CALLS)))
                .weight(10);
    }

    static Cluster start(Simulation sim) {
        return Cluster.of(Ranger.game())
                .workers(2)
                .gateways(2)
                .players("alice", "bob")
                .links(Links.mobile().withDuplication(0.2))
                .start(sim);
    }

    static List<Replicas<Ranger>> spawn(Cluster cluster) {
        return List.of(
                cluster.spawn(Ranger.at("first", 80).persistent().owner("alice").init(it -> it.repack(1))),
                cluster.spawn(Ranger.at("second", 95).persistent().owner("bob")),
                cluster.spawn(Ranger.at("third", 110).persistent()),
                cluster.spawn(Ranger.at("fourth", 90)),
                cluster.spawn(Ranger.at("fifth", 100).owner("bob")),
                cluster.spawn(Spawn.of("nowhere", Ranger.class).with(Ranger.Radio.class)));
    }

    private static Cluster startYard(Simulation sim) {
        Cluster cluster = Cluster.of(Crate.game())
                .workers(2)
                .players("alice", "bob")
                .links(Links.wifi())
                .start(sim);
        cluster.join(Player.named("old").protocol(20));
        cluster.spawn(Spawn.of("box", Crate.class).persistent().owner("alice"));
        cluster.settle();
        return cluster;
    }

    private static List<GameNode> gameNodes(Cluster cluster) {
        List<GameNode> nodes = new ArrayList<>(cluster.clients());
        nodes.addAll(cluster.workers());
        return nodes;
    }

    private static Worker otherThan(Cluster cluster, Replicas<?> entity) {
        return cluster.worker(entity.authority() == cluster.worker(1) ? 2 : 1);
    }

    private static Consumer<Ranger> oneOf(Step step, List<Consumer<Ranger>> options) {
        return options.get(step.between(0, options.size() - 1));
    }

    /** Leaves out the last ranger, which is nowhere and so cannot walk. */
    private static void write(Step step, List<Replicas<Ranger>> rangers, Consumer<Ranger> code) {
        step.pick(rangers.stream().limit(5).filter(Replicas::hasAuthority).toList())
                .onAuthority(code);
    }
}
