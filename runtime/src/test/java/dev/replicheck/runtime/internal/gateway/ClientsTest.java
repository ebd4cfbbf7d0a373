package dev.replicheck.runtime.internal.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.link.Connections;
import dev.replicheck.runtime.internal.node.FakeEnvironment;
import dev.replicheck.runtime.internal.node.FakeEnvironment.FakePeer;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.subscribe.Upstream;
import dev.replicheck.runtime.internal.wire.DirectoryMessage;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Locate;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Located;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.LinkMessage.Welcome;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.SessionMessage.Presence;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionChanged;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionOpened;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionReport;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.StateMessage.Synced;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import dev.replicheck.runtime.internal.wire.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A gateway's clients and cache, with the test as the coordinator and the workers. */
class ClientsTest {
    private static final GameDefinition GAME = GameDefinition.of(Game.of());
    private static final EntityId CHEST = new EntityId(EntityId.FIRST_DYNAMIC + 1);

    private final FakeEnvironment world = new FakeEnvironment();
    private final NodeLoop loop = new NodeLoop(world);
    private final Connections connections = new Connections(loop);
    private final List<Message> toCoordinator = new ArrayList<>();
    private final Upstream upstream = new Upstream(connections, null, toCoordinator::add);
    private final Cache cache = new Cache(loop, new Ticker(loop, 1, tick -> {}), GAME, upstream::askAfter);
    private final Clients clients = new Clients(connections, GAME, toCoordinator::add, cache, upstream);

    ClientsTest() {
        upstream.deliverTo(cache, clients::onDeclared);
    }

    @Test
    @Tag("C4")
    void aClientThatSpeaksBeforeItsSessionIsOpenIsRefused() {
        FakePeer alice = hello(1, List.of());

        alice.say(new Want(CHEST));
        clients.onMessage(new SessionOpened(1, "alice", 1));

        assertThat(alice.heard()).hasExactlyElementsOfTypes(Refusal.class);
        assertThat(toCoordinator).endsWith(new SessionReport("alice", 1, Presence.DISCONNECTED));
    }

    @Test
    @Tag("C2")
    void aNewerConnectionClosesTheOlder() {
        FakePeer older = hello(1, List.of());
        clients.onMessage(new SessionOpened(1, "alice", 1));
        FakePeer newer = hello(2, List.of());

        clients.onMessage(new SessionChanged(new Session("alice", 1, 2, 0), 1));
        clients.onMessage(new SessionOpened(2, "alice", 2));

        assertThat(older.channel().isOpen()).isFalse();
        assertThat(newer.heard()).hasExactlyElementsOfTypes(Welcome.class, Synced.class);
    }

    @Test
    @Tag("C2")
    void onlyTheDirectorysWordDespawnsWhatTheCacheLacks() {
        FakePeer alice = hello(1, List.of(CHEST));
        clients.onMessage(new SessionOpened(1, "alice", 1));
        world.pass(Duration.ofMillis(300));
        assertThat(alice.heard()).hasExactlyElementsOfTypes(Welcome.class);
        assertThat(toCoordinator).endsWith(new Locate(CHEST, 0));

        upstream.onLocated(new Located(CHEST, 0, DirectoryMessage.GONE));
        world.pass(Duration.ofMillis(100));

        assertThat(alice.heard()).containsExactly(new Despawn(CHEST, EntityVersion.NONE), new Synced());
    }

    @Test
    @Tag("K2")
    void lateWordThatAnEntityIsGoneSparesItsNextLoad() {
        EntityVersion loaded = new EntityVersion(2, 2, 1);
        cache.apply(new Snapshot(new Envelope(CHEST, loaded, 0, null, null), Bytes.NONE, List.of(), 0, List.of()), 1);
        upstream.expect(CHEST, 1);

        upstream.onLocated(new Located(CHEST, 1, DirectoryMessage.GONE));
        assertThat(cache.versionOf(CHEST)).isEqualTo(loaded);

        upstream.onLocated(new Located(CHEST, 2, DirectoryMessage.GONE));
        assertThat(cache.versionOf(CHEST)).isNull();
    }

    private FakePeer hello(long key, List<EntityId> held) {
        connections.listen(clients::accept);
        FakePeer client = world.dial();
        client.say(new ClientHello(
                Wire.PROTOCOL,
                "alice",
                new UUID(1, 2),
                1,
                key,
                key,
                GAME.schema().bytes(),
                held,
                Bytes.NONE));
        return client;
    }
}
