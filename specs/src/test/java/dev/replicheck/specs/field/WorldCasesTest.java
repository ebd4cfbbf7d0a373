package dev.replicheck.specs.field;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.simnet.Link;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.ClusterNode;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Cases that have broken real game servers, in RPCs, interest, connections and saving. */
class WorldCasesTest {
    static final class Board extends NetworkBehaviour {
        @Persist(optional = true)
        final NetworkMap<Integer, String> notes = new NetworkMap<>();

        final List<String> read = new ArrayList<>();

        final Rpc<Integer> pointAt = Rpc.toClients().handle((key, call) -> read.add(notes.get(key)));

        @Override
        protected void onNetworkSpawn() {
            notes.onChanged(change -> {});
        }
    }

    private static final Game GAME =
            Game.builder().components(Board.class).interest(20, 30).build();
    private static final Vec3 FAR = new Vec3(100, 0, 0);

    private Cluster cluster;
    private Client alice;
    private Replicas<Board> avatar;
    private Replicas<Board> board;

    @BeforeEach
    void putAliceBesideABoard(Simulation sim) {
        cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        alice = cluster.client("alice");
        avatar = cluster.spawn(Spawn.of("avatar", Board.class).owner("alice").at(Vec3.ZERO));
        board = cluster.spawn(Spawn.of("board", Board.class).at(Vec3.ZERO).persistent());
        cluster.settle();
    }

    @Tag("F8")
    @Tag("V3")
    @SimTest(seeds = 10)
    void anRpcSeesTheKeyThatWasWrittenBeforeIt(Simulation sim) {
        sim.links(alice.host(), Links.mobile());

        board.onAuthority(it -> {
            it.notes.put(1, "first");
            it.pointAt.call(1);
        });
        cluster.tick();
        board.onAuthority(it -> {
            it.notes.put(2, "in the tick of a handover");
            it.pointAt.call(2);
        });
        cluster.handOver(board, cluster.worker(2));
        cluster.settle();

        assertThat(board.on(alice).read).containsExactly("first", "in the tick of a handover");
    }

    @Tag("F9")
    @SimTest(seeds = 2)
    void anEntityThatChangedOutOfSightComesBackUpToDate() {
        board.onAuthority(it -> it.notes.put(1, "old"));
        moveTheBoardTo(FAR);
        assertThat(board).isNotOn(alice);

        board.onAuthority(it -> it.notes.clear());
        board.onAuthority(it -> it.notes.put(2, "new"));
        cluster.settle();
        moveTheBoardTo(Vec3.ZERO);

        assertThat(board.on(alice).notes).containsOnly(entry(2, "new"));
    }

    @Tag("F10")
    @SimTest(seeds = 2)
    void aClientGetsNoByteAboutTheDespawnOfAnEntityThatItNeverHeld() {
        Wiretap toAlice = cluster.tap().to(alice);
        Replicas<Board> distant = cluster.spawn(Spawn.of("distant", Board.class).at(FAR));
        cluster.settle();

        distant.despawn();
        cluster.settle();

        assertThat(toAlice).sawNothing();
    }

    @Tag("F11")
    @SimTest(seeds = 2)
    void theLateCloseOfAnOldConnectionDoesNothingToTheNewOne(Simulation sim) {
        Link oldConnection = sim.link(alice.host(), cluster.gateway(1).host());
        oldConnection.hold();
        alice.leave();
        Client tablet = cluster.join(Player.named("alice").device("tablet").tokenOf(alice));
        sim.runUntil("the tablet is in", tablet::isConnected);
        sim.always("it stays in", () -> assertThat(tablet.isConnected()).isTrue());

        oldConnection.release();
        sim.runFor(ofSeconds(40));
        avatar.onAuthority(it -> it.notes.put(1, "still here"));
        cluster.settle();

        assertThat(avatar.on(tablet).notes).containsEntry(1, "still here");
    }

    @Tag("F12")
    @Tag("C3")
    @SimTest(seeds = 1)
    void aClientThatStopsReadingCostsBoundedMemoryAndHoldsUpNobody() {
        Client bob = cluster.join("bob");
        cluster.spawn(Spawn.of("bob's avatar", Board.class).owner("bob").at(Vec3.ZERO));
        cluster.settle();
        Wiretap queuedForBob = cluster.tap().to(bob);

        bob.stopReading();
        for (int round = 0; round < 80; round++) {
            String note = round + ".".repeat(50_000);
            board.onAuthority(it -> it.notes.put(1, note));
            cluster.tick();
            cluster.tick();
            assertThat(board.on(alice).notes).containsEntry(1, note);
        }

        assertThat(queuedForBob).sawAtMost(1_000_000); // of the 4 MB that were written
        bob.resumeReading();
        cluster.settle();
        assertThat(board).isOn(bob).hasConverged();
    }

    @Tag("F13")
    @Tag("P3")
    @SimTest(seeds = 2)
    void anOldWorkersLateSaveLeavesTheNewerRecord(Simulation sim) {
        cluster.store().hold(cluster.worker(1));
        board.onAuthority(it -> it.notes.put(1, "old"));
        cluster.handOver(board, cluster.worker(2));
        sim.runFor(ofMillis(100));
        board.onAuthority(it -> it.notes.put(1, "new"));
        sim.runUntil("the new worker has saved", () -> cluster.store().saves(board) == 2);

        cluster.store().heal();
        cluster.settle();
        cluster.worker(2).crash();
        cluster.settle();

        assertThat(cluster.store().refusedSaves(board)).isPositive();
        assertThat(board.on(alice).notes).containsEntry(1, "new");
    }

    @Tag("F14")
    @SimTest(seeds = 1)
    void aThousandVisitsLeaveNothingBehind(Simulation sim) {
        Replicas<Board> seenByAll = cluster.spawn("news", Board.class);
        cluster.settle();
        List<Map<String, Integer>> before = census();

        for (int visit = 0; visit < 1000; visit++) {
            Client bob = cluster.join("bob");
            sim.runUntil("bob sees the news", () -> seenByAll.isOn(bob));
            bob.leave();
            sim.runFor(ofMillis(20));
        }
        cluster.settle();

        assertThat(census()).isEqualTo(before);
    }

    private List<Map<String, Integer>> census() {
        return cluster.nodes().stream().map(ClusterNode::census).toList();
    }

    private void moveTheBoardTo(Vec3 position) {
        board.as(TransformComponent.class).onAuthority(it -> it.setPosition(position));
        cluster.settle();
    }
}
