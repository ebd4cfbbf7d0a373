package dev.replicheck.testkit.internal.probe;

import static dev.replicheck.testkit.internal.invariant.Runs.assertPasses;
import static dev.replicheck.testkit.internal.invariant.Runs.breachOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.internal.probe.*;
import dev.replicheck.runtime.internal.wire.*;
import dev.replicheck.runtime.internal.wire.StateMessage.*;
import dev.replicheck.testkit.Simulation;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("I9")
class NeedToKnowTest {
    private static final Envelope CHEST = new Envelope(FakeCopy.ID, FakeCluster.FIRST, 0, "alice", null);
    private static final Despawn DESPAWN = new Despawn(FakeCopy.ID, FakeCluster.FIRST);

    // Labelled for everyone, as a runtime that had lost track of the audience would.
    private static final FieldData CODE =
            new FieldData(FakeCopy.CODE, FieldKind.VARIABLE, Viewers.EVERYONE, new byte[4]);

    @Test
    void aVariableGoesOnlyToItsAudience() {
        assertPasses(sim -> send(sim, "alice", 21, snapshot(CODE)));

        assertThat(breachOf("I9", sim -> send(sim, "bob", 21, snapshot(CODE))))
                .endsWith("gateway-1 sent bob code of chest v1.1, whose audience it is not in");
    }

    @Test
    void anOldClientGetsNoMap() {
        FieldData slots = new FieldData(FakeCopy.SLOTS, FieldKind.MAP, Viewers.EVERYONE, new byte[0]);

        assertThat(breachOf("I9", sim -> send(sim, "bob", 20, snapshot(slots))))
                .endsWith("slots of chest v1.1, a map, though it speaks protocol 20");
    }

    @Test
    void nothingIsSentAboutAnEntityThatIsNotHeld() {
        Delta delta = new Delta(CHEST, EntityVersion.NONE, false, List.of(), List.of());

        assertPasses(sim -> send(sim, "bob", 21, snapshot(), delta, DESPAWN, snapshot()));
        assertThat(breachOf("I9", sim -> send(sim, "bob", 21, snapshot(), DESPAWN, delta)))
                .endsWith("sent bob a Delta for chest, which it does not hold");
        assertThat(breachOf("I9", sim -> send(sim, "bob", 21, DESPAWN))).contains("a Despawn for chest");
    }

    @Test
    void aClientThatLeavesAnAudienceGoesBackToTheDefault() {
        String message = breachOf("I9", sim -> {
            FakeCluster cluster = new FakeCluster(sim);
            FakeCopy alice = cluster.join("alice");
            cluster.chest.write(FakeCopy.CODE, 42);
            cluster.chest.publish();
            alice.receive(FakeCopy.CODE, 0, 42);

            cluster.chest.owner = "bob";
            cluster.chest.probe.ownerChanged("bob");
            alice.probe.applied(cluster.chest.publish());
        });

        assertThat(message).contains("alice is not in the audience", "code is 42 but should be 0");
    }

    private static Snapshot snapshot(FieldData... fields) {
        return new Snapshot(CHEST, new byte[0], List.of(fields), 0, List.of());
    }

    private static void send(Simulation sim, String player, int protocol, Message... messages) {
        Probe gateway = new FakeCluster(sim).watch.server("gateway-1");
        gateway.clientAdmitted(player, 1, protocol, List.of());
        for (Message message : messages) {
            gateway.sentToClient(player, 1, message);
        }
    }
}
