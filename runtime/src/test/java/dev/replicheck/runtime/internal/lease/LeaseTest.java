package dev.replicheck.runtime.internal.lease;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.node.FakeEnvironment;
import dev.replicheck.runtime.internal.node.NodeLoop;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("A7")
class LeaseTest {
    private final FakeEnvironment world = new FakeEnvironment();
    private final NodeLoop loop = new NodeLoop(world);
    private final List<String> ran = new ArrayList<>();
    private final Lease lease = new Lease(loop, () -> ran.add("start-up"), () -> ran.add("resumed"));

    @Test
    void gameCodeWaitsUntilTheOtherWorkersAreKnownAndFollowsTheStartUp() {
        lease.whenValid(() -> ran.add("game code"));
        lease.onAdmitted(1, 0);
        lease.onRenewed(0);
        assertThat(ran).isEmpty();

        lease.onMembers();

        assertThat(ran).containsExactly("start-up", "game code", "resumed");
    }

    @Test
    void itRunsFromWhenTheRenewalWasSentHoweverLateTheAnswerIs() {
        grant(1);
        world.pass(ofSeconds(1));
        long sentAt = lease.renewal(0).sentAt();
        world.pass(ofMillis(4999));

        lease.onRenewed(sentAt);
        assertThat(lease.isValid()).isTrue();
        world.pass(ofMillis(1));

        assertThat(lease.isValid()).isFalse();
    }

    // Simulated time stands still within an event, so only a clock that is moved by hand can show this.
    @Test
    void itLapsesBetweenEventsAndNeverWithinOne() {
        grant(1);
        List<Boolean> valid = new ArrayList<>();

        loop.event(() -> {
            loop.event(() -> valid.add(lease.isValid()));
            world.nanos += Lease.LENGTH_NANOS;
            valid.add(lease.isValid());
        });

        assertThat(valid).containsExactly(true, false);
    }

    @Test
    void afterARevocationOnlyANewIncarnationBringsItBack() {
        grant(1);
        EntityId old = lease.newId();
        lease.onRevoked();
        lease.onRenewed(0);
        assertThat(lease.isValid()).isFalse();

        grant(2);

        assertThat(lease.newId()).isNotEqualTo(old);
        assertThat(ran).containsExactly("start-up", "resumed", "resumed");
    }

    @Test
    void nothingBringsBackOneThatWasSurrendered() {
        grant(1);
        lease.surrender();

        grant(1);
        lease.onRenewed(0);

        assertThat(lease.isValid()).isFalse();
    }

    @Test
    void aRenewalFromTheFutureIsRefusedAndNotAsserted() {
        grant(1);

        assertThatThrownBy(() -> lease.onRenewed(1)).isInstanceOf(MalformedDataException.class);
        assertThat(world.tripped).isEmpty();
    }

    private void grant(int incarnation) {
        lease.onAdmitted(incarnation, loop.now());
        lease.onMembers();
    }
}
