package dev.replicheck.runtime.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.internal.authority.AuthorityFixture;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.node.FakeEnvironment.FakePeer;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Revoked;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.LinkMessage.Welcome;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("A9")
class PublisherTest extends AuthorityFixture {
    @Test
    void aTicksWritesAreOneDeltaThatNamesTheSnapshotBeforeIt() {
        Chest chest = spawn();
        FakePeer ghost = subscribe("ghost", 1);
        assertThat(ghost.heard()).hasExactlyElementsOfTypes(Welcome.class, Snapshot.class, Synced.class);

        chest.gold.set(1);
        chest.gold.set(2);
        tick();

        assertThat(ghost.heard(Delta.class)).extracting(Delta::base).containsExactly(new EntityVersion(1, 1, 1));
        assertThat(publisher.pendingWork()).isNull();
        assertThat(publisher.unpublished()).isNull();
    }

    @Test
    void aSubscriberThatCannotReadIsOwedItsSnapshotUntilItCan() {
        Chest chest = spawn();
        FakePeer ghost = subscribe("ghost", 1);
        ghost.heard();
        setWritable(ghost, false);

        ghost.say(new Want(chest.entity().id()));
        tick();
        assertThat(ghost.heard()).isEmpty();
        assertThat(publisher.pendingWork()).isEqualTo("ghost to take what it is owed");

        setWritable(ghost, true);
        tick();
        assertThat(ghost.heard()).hasExactlyElementsOfTypes(Snapshot.class);
    }

    @Test
    void aLateConnectionCannotReplaceItsSuccessor() {
        FakePeer second = subscribe("ghost", 2);

        assertThat(subscribe("ghost", 1).heard()).hasExactlyElementsOfTypes(Refusal.class);
        assertThat(second.channel().isOpen()).isTrue();
        subscribe("ghost", 3);
        assertThat(second.channel().isOpen()).isFalse();
    }

    @Test
    void whatASubscriberMayNotSayIsRefusedAndNotAsserted() {
        FakePeer ghost = subscribe("ghost", 1);

        ghost.say(new Revoked());

        assertThat(ghost.heard(Refusal.class)).hasSize(1);
        assertThat(loop.isHalted()).isFalse();
    }

    @Test
    void publishingAFrozenEpochHaltsTheNode() {
        Primary primary = primaryOf(spawn());
        FakePeer ghost = subscribe("ghost", 1);
        primaries.freeze(primary);

        assertThatThrownBy(() -> publisher.publishLast(primary)).hasMessageContaining("publishes nothing");
        assertThat(ghost.channel().isOpen()).isFalse();
    }

    private static void setWritable(FakePeer peer, boolean writable) {
        peer.channel().unsafe().outboundBuffer().setUserDefinedWritability(1, writable);
        peer.channel().runPendingTasks();
    }
}
