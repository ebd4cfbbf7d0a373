package dev.replicheck.testkit.internal.invariant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.internal.copies.Copies;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProtocolAssertionTest {
    static final class Stone extends NetworkBehaviour {
        /** Does what only a bug in the runtime would, and hides the error. */
        void applyADeltaOutOfTurn() {
            Copies copies = ((GameNode) node()).replicas();
            Envelope envelope = new Envelope(entity().id(), new EntityVersion(1, 1, 9), 0, null, null);
            Delta delta = new Delta(envelope, new EntityVersion(1, 1, 8), false, List.of(), List.of());
            Throwable unused = catchThrowable(() -> copies.apply(delta));
        }
    }

    @Test
    void aTrippedAssertionFailsTheRunThoughItIsCaughtAndEveryInvariantIsIgnored() {
        var outcome = Runs.run(sim -> {
            sim.ignore(Invariant.values());
            Cluster cluster = Cluster.of(Game.of(Stone.class)).start(sim);
            Replicas<Stone> stone = cluster.spawn("stone", Stone.class);
            cluster.settle();
            stone.onAuthority(Stone::applyADeltaOutOfTurn);
        });

        assertThat(outcome.identity()).isEqualTo("protocol assertion (a delta applies to its predecessor)");
        assertThat(outcome.failure().message()).contains("worker-1 broke its protocol over #");
    }
}
