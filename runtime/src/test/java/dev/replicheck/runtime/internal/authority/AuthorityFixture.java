package dev.replicheck.runtime.internal.authority;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.PersistentEntity;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.copies.Copies;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.link.Connections;
import dev.replicheck.runtime.internal.node.FakeEnvironment;
import dev.replicheck.runtime.internal.node.FakeEnvironment.FakePeer;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.publish.Publisher;
import dev.replicheck.runtime.internal.save.Saver;
import dev.replicheck.runtime.internal.schema.Catalogue;
import dev.replicheck.runtime.internal.schema.Schema;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.state.RpcSignatures;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Recorded;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.store.StoredRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What the protocols stand on: a lease, copies, primaries, a publisher and a saver. There is no worker, and no cluster. */
public abstract class AuthorityFixture {
    protected static final int INCARNATION = 1;

    /** The one behaviour of the game. */
    public static final class Chest extends NetworkBehaviour {
        @Persist
        public final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

        public final Rpc0 deposit = Rpc.toAuthority().handle(context -> gold.set(gold.get() + 1));
    }

    protected final FakeEnvironment world = new FakeEnvironment();
    protected final NodeLoop loop = new NodeLoop(world);
    protected final Connections connections = new Connections(loop);
    protected final List<Message> toCoordinator = new ArrayList<>();
    protected final GameNode node = new Host();
    protected final Ticker ticker = node.ticker();
    protected final Copies copies = node.replicas();
    protected final Lease lease = new Lease(loop, () -> {}, () -> {});
    protected final Registrar registrar = new Registrar(toCoordinator::add);
    protected final Primaries primaries = new Primaries(loop, ticker, lease, registrar, new Wiring());
    protected static final int DEPOSIT = RpcSignatures.idOf("Chest.deposit", List.of());

    protected final Publisher publisher = new Publisher(
            loop, ticker, primaries, new Placement(null), new Catalogue(new Schema(List.of())), new Wiring());
    protected final Saver saver = new Saver(loop, ticker, lease, (primary, record) -> record);

    @BeforeEach
    final void grantLease() {
        lease.onAdmitted(INCARNATION, 0);
        lease.onMembers();
    }

    @AfterEach
    final void nothingThrew() {
        assertThat(world.failures).isEmpty();
    }

    /** Spawns a persistent chest that the directory does not know yet. */
    protected final Chest spawnUnregistered() {
        Chest chest = node.game().create(Chest.class, node);
        Entity entity = new Entity(lease.newId(), "chest").add(chest).add(new PersistentEntity());
        Copies.prepareToBind(entity);
        loop.run(() -> copies.activate(entity));
        return chest;
    }

    /** Spawns a chest that is registered, published and saved. */
    protected final Chest spawn() {
        Chest chest = spawnUnregistered();
        primaries.onRecorded(new Recorded(chest.entity().id(), 1, false));
        tick();
        acknowledgeSave();
        toCoordinator.clear();
        return chest;
    }

    protected final Primary primaryOf(Chest chest) {
        return primaries.get(chest.entity().id());
    }

    protected final void tick() {
        world.pass(Duration.ofNanos(ticker.periodNanos()));
    }

    /** Accepts the oldest save, and returns it. */
    protected final StoredRecord acknowledgeSave() {
        var save = world.saves.remove(0);
        save.answer().complete(save.question().version());
        world.pass(Duration.ZERO);
        return save.question();
    }

    protected final FakePeer subscribe(String name, long attempt) {
        ServerHello hello = new ServerHello(
                Wire.PROTOCOL,
                Bytes.NONE,
                name,
                true,
                2,
                1,
                attempt,
                world.unguessable(),
                world.address(),
                new Schema(List.of()).bytes());
        connections.listen(peer -> {
            peer.identify(name, hello.key());
            publisher.accept(peer, hello);
        });
        FakePeer subscriber = world.dial();
        tick();
        return subscriber;
    }

    private final class Wiring implements Primaries.Listener, Publisher.Listener {
        @Override
        public void onEntered(Primary primary) {
            publisher.onEntered(primary);
            saver.onEntered(primary);
        }

        @Override
        public void onChanged(Primary primary, boolean persisted) {
            publisher.onChanged(primary);
            saver.onChanged(primary);
        }

        @Override
        public void publishNow(Primary primary) {
            publisher.publishNow(primary);
        }

        @Override
        public void onNotice(Notice notice) {}

        @Override
        public PendingSave whenSaved(Primary primary) {
            return saver.whenSaved(primary);
        }

        @Override
        public void onLeft(Primary primary, boolean dropped) {
            publisher.onLeft(primary);
            saver.onLeft(primary);
        }

        @Override
        public void onPublished(Primary primary, boolean moved) {}

        @Override
        public void onCall(Call call) {}
    }

    private final class Host extends GameNode {
        Host() {
            super(loop, GameDefinition.of(Game.of(Chest.class)), false);
        }

        @Override
        public void bind(Entity entity) {
            Replica replica = factory().primary(entity);
            copies.add(replica);
            primaries.begin(replica, 1, 1, Bytes.NONE);
        }

        @Override
        protected void onTick(long tick) {
            publisher.publishChanged();
            publisher.sendDespawns();
            publisher.sendSnapshots();
            saver.saveDue();
        }

        @Override
        public void whenRunning(Runnable code) {
            lease.whenValid(code);
        }

        @Override
        public boolean send(Call call) {
            return false;
        }
    }
}
