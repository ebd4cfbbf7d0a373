package dev.replicheck.runtime.internal.handover;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.AuthorityFixture;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.node.FakeEnvironment.FakePeer;
import dev.replicheck.runtime.internal.subscribe.Upstream;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Claim;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Ruling;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Released;
import dev.replicheck.runtime.internal.wire.StateMessage.Transfer;
import dev.replicheck.runtime.store.RecordVersion;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("A4")
class HandoversTest extends AuthorityFixture implements Handovers.Listener {
    private static final int OTHER = 2;

    private final List<String> endings = new ArrayList<>();
    private final Upstream upstream = new Upstream(connections, null, toCoordinator::add);
    private final Handovers handovers =
            new Handovers(loop, ticker, lease, copies, primaries, publisher, saver, upstream, toCoordinator::add, this);
    private Chest chest;
    private EntityId id;
    private FakePeer target;
    private List<Message> shipped;

    @BeforeEach
    void shipAChestWithAnUnpublishedWrite() {
        chest = spawn();
        id = chest.entity().id();
        target = subscribe("target", 1);
        target.heard();
        chest.gold.set(7);
        loop.run(() -> handovers.ship(primaryOf(chest), publisher.peerOf("target")));
        shipped = target.heard();
    }

    @Test
    void theLastWriteIsPublishedAndSavedBeforeTheFreeze() {
        assertThat(shipped).hasExactlyElementsOfTypes(Delta.class, Transfer.class);
        assertThat(acknowledgeSave().version()).isEqualTo(new RecordVersion(1, 1, 2));
        assertThat(transfer().handover().unsaved()).isTrue();
        assertThat(chest.hasAuthority()).isFalse();
    }

    @Test
    void withoutARulingTheOldWorkerClaimsAndRepeatsThatOnEachConnection() {
        handovers.resendClaims();
        assertThat(toCoordinator).isEmpty();

        world.pass(Duration.ofNanos(Handovers.TIMEOUT_NANOS));
        handovers.resendClaims();

        assertThat(toCoordinator).containsExactly(new Claim(id, 1, 1), new Claim(id, 1, 1));
    }

    @Test
    void theWinnerWaitsForItsLeaseAndThenWritesInTheNextEpoch() {
        world.pass(ofSeconds(6));
        handovers.onRuling(new Ruling(id, 1, 1, 2, INCARNATION));
        assertThat(endings).isEmpty();

        lease.onRenewed(loop.now());

        assertThat(endings).containsExactly("won epoch 2");
        assertThat(chest.hasAuthority()).isTrue();
        assertThat(chest.gold.get()).isEqualTo(7);
    }

    @Test
    void theLoserKeepsAGhostAndTellsItsSubscribersWhoWon() {
        handovers.onRuling(new Ruling(id, 1, 1, 2, OTHER));

        assertThat(target.heard()).containsExactly(new Released(id, 1, OTHER));
        assertThat(primaryOf(chest)).isNull();
        assertThat(copies.get(id)).isNotNull();
    }

    @Test
    void theNextEpochOnANewLineIsARestoreAndNoWin() {
        handovers.onRuling(new Ruling(id, 1, 2, 2, INCARNATION));

        assertThat(endings).containsExactly("lost");
    }

    @Test
    void aTransferThatArrivesTwiceIsClaimedOnce() {
        handovers.yieldTo(id, OTHER);

        handovers.onTransfer(transfer(), OTHER);
        handovers.onTransfer(transfer(), OTHER);
        handovers.onRuling(new Ruling(id, 1, 1, 2, INCARNATION));
        handovers.onTransfer(transfer(), OTHER);

        assertThat(toCoordinator).containsExactly(new Claim(id, 1, 1));
        assertThat(endings).containsExactly("won epoch 2");
    }

    @Test
    void aWorkerThatIsLeavingClaimsNothing() {
        handovers.yieldTo(id, OTHER);
        handovers.stopAccepting();

        handovers.onTransfer(transfer(), OTHER);

        assertThat(toCoordinator).isEmpty();
    }

    private Transfer transfer() {
        return (Transfer) shipped.get(1);
    }

    @Override
    public void onWon(Primary primary) {
        endings.add("won epoch " + primary.replica().version().epoch());
    }

    @Override
    public void onLost(EntityId lost) {
        endings.add("lost");
    }
}
