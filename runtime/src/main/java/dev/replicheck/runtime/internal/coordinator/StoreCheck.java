package dev.replicheck.runtime.internal.coordinator;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.link.Credentials;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.PeerListener;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.StoreRequest;
import dev.replicheck.runtime.internal.record.StoreStamp;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.ReadStamp;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.StampRead;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.store.RecordVersion;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a worker through only once it has shown that it shares the coordinator's store.
 *
 * <p>A path proves nothing, and a copy of a store has all that identifies the original. So for each worker's process the
 * coordinator saves a new {@link StoreStamp}, and the worker must read it back.
 *
 * <p>When that fails, either store may be the wrong one. Until some worker has passed, the coordinator is therefore <i>in
 * doubt</i>: it ends no lease or session, and tells no gateway what its directory says.
 */
final class StoreCheck {
    private static final Logger LOG = LoggerFactory.getLogger(StoreCheck.class);

    private static final int BEATS_BEFORE_FORGETTING = 30;

    /** The coordinator's tables. */
    interface Listener {
        void admit(Peer peer, ServerHello hello);

        /** Hears each second of a worker that waits for the store, and so cannot renew its lease. */
        void onWaiting(ServerHello worker);

        /** A coordinator of a later term has written to the store. */
        void onFenced();
    }

    private enum State {
        STAMPING,
        /** The worker has been asked to read the stamp. */
        ASKING,
        /** It did not find it. If the store takes one more, then no later coordinator had replaced it. */
        CONFIRMING
    }

    private final NodeLoop loop;
    private final long identity;
    // By the workers' boots. A check outlives its connection, whose handshake a slow store can time out.
    private final Map<Long, Check> checks = new LinkedHashMap<>();
    private final Set<Long> passed = new HashSet<>();
    // Any node that has come before the directory is open, and gateways that wait for a worker to pass.
    private final Map<Peer, ServerHello> held = new LinkedHashMap<>();
    // Null while the directory is being read.
    private @Nullable Listener listener;
    private long term;
    private long stamps;
    private @Nullable String lastMismatch;

    StoreCheck(NodeLoop loop) {
        this.loop = loop;
        identity = loop.environment().unguessable();
    }

    void onOpened(long newTerm, Listener tables) {
        term = newTerm;
        listener = tables;
        release(null);
    }

    /** Forgets what is under way, since every connection is being closed. */
    void clear() {
        checks.values().forEach(Check::abandon);
        checks.clear();
        held.clear();
        listener = null;
    }

    /** Returns why the coordinator may have the wrong store, or null if nothing says so. */
    @Nullable
    String doubt() {
        return passed.isEmpty() ? lastMismatch : null;
    }

    void onHello(Peer peer, ServerHello hello) {
        Check check = checks.get(hello.boot());
        String doubt = doubt();
        // A gateway that knows of workers holds their entities, which it would drop on a wrong directory's word.
        if (listener != null && !hello.worker() && doubt != null) {
            peer.refuse(doubt, false);
        } else if (listener == null || (!hello.worker() && hello.incarnation() != 0 && passed.isEmpty())) {
            hold(peer, hello);
        } else if (!hello.worker() || passed.contains(hello.boot())) {
            listener.admit(peer, hello);
        } else if (check == null) {
            check = new Check(peer, hello);
            checks.put(hello.boot(), check);
            check.stamp();
        } else if (Credentials.replace(check.peer, check.hello, peer, hello)) {
            check.moveTo(peer, hello);
        }
    }

    void beat() {
        if (listener == null) {
            release("The coordinator is reading its directory");
            return;
        }
        for (Check check : List.copyOf(checks.values())) {
            if (check.isConnected) {
                listener.onWaiting(check.hello);
            } else if (++check.absentBeats > BEATS_BEFORE_FORGETTING) {
                check.end();
            }
        }
    }

    private void hold(Peer peer, ServerHello hello) {
        held.put(peer, hello);
        peer.setListener(new PeerListener() {
            @Override
            public void onMessage(Message message) {
                throw Peer.unexpected(message);
            }

            @Override
            public void onClosed() {
                held.remove(peer);
            }
        });
    }

    /** Turns away those who are held, or for null hears their hellos again. */
    private void release(@Nullable String refusal) {
        for (Peer peer : held.keySet().toArray(new Peer[0])) {
            ServerHello hello = held.remove(peer);
            if (hello != null && refusal != null) {
                peer.refuse(refusal, false);
            } else if (hello != null) {
                onHello(peer, hello);
            }
        }
    }

    /** One worker's process, from its hello to the verdict. */
    private final class Check implements PeerListener {
        Peer peer;
        ServerHello hello;
        boolean isConnected;
        int absentBeats;
        private State state = State.STAMPING;
        private long number;
        private String mismatch = "";
        private @Nullable StoreRequest<RecordVersion> request;

        Check(Peer peer, ServerHello hello) {
            moveTo(peer, hello);
        }

        /** Takes the process's newest connection. Any earlier one has been closed. */
        void moveTo(Peer newPeer, ServerHello newHello) {
            peer = newPeer;
            hello = newHello;
            isConnected = true;
            absentBeats = 0;
            peer.setListener(this);
            if (state == State.ASKING) {
                peer.send(new ReadStamp());
            }
        }

        void stamp() {
            StoreStamp stamp = new StoreStamp(identity, ++stamps);
            RecordVersion version = stamp.versionIn(term);
            number = stamp.number();
            request = new StoreRequest<>(
                    loop,
                    "stamp the store for " + hello.name(),
                    store -> store.save(StoreStamp.ID, version, stamp.encode()),
                    this::onStamped);
            request.attempt();
        }

        void abandon() {
            if (request != null) {
                request.abandon();
            }
        }

        void end() {
            abandon();
            checks.remove(hello.boot(), this);
        }

        @Override
        public void onMessage(Message message) {
            if (!(message instanceof StampRead read) || state != State.ASKING) {
                throw Peer.unexpected(message);
            }
            judge(read);
        }

        @Override
        public void onClosed() {
            isConnected = false;
        }

        private void onStamped(RecordVersion stored) {
            if (checks.get(hello.boot()) != this) {
                return;
            }
            if (new StoreStamp(identity, stamps).versionIn(term).isBefore(stored)) {
                requireNonNull(listener).onFenced();
            } else if (state == State.CONFIRMING) {
                refuse();
            } else {
                state = State.ASKING;
                peer.send(new ReadStamp());
            }
        }

        private void judge(StampRead read) {
            StoreStamp found = StoreStamp.decode(read.stamp());
            boolean isOurs = found != null && found.coordinator() == identity;
            if (found != null && isOurs && found.number() >= number) {
                end();
                passed.add(hello.boot());
                requireNonNull(listener).admit(peer, hello);
                release(null);
                return;
            }
            mismatch = hello.name() + " and the coordinator have different stores: " + hello.name() + " has "
                    + Peer.printable(read.store()) + (isOurs ? ", which is an older copy," : ",")
                    + " and the coordinator has " + loop.environment().store().description()
                    + ". Restart whichever has the wrong one";
            state = State.CONFIRMING;
            stamp();
        }

        private void refuse() {
            end();
            if (!mismatch.equals(lastMismatch)) {
                LOG.error("{}", mismatch);
            }
            lastMismatch = mismatch;
            // One that has a lease keeps its entities, and goes on dialling until the right coordinator is back.
            peer.refuse(mismatch, hello.incarnation() == 0);
            release(null);
        }
    }
}
