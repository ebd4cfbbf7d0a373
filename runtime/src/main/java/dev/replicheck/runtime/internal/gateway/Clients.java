package dev.replicheck.runtime.internal.gateway;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Admission;
import dev.replicheck.runtime.Limits;
import dev.replicheck.runtime.Login;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.call.Outbox;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.link.Connections;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.PeerListener;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.schema.Catalogue;
import dev.replicheck.runtime.internal.schema.Schema;
import dev.replicheck.runtime.internal.subscribe.Upstream;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.KickMessage;
import dev.replicheck.runtime.internal.wire.KickMessage.AskAfterKick;
import dev.replicheck.runtime.internal.wire.KickMessage.Dismissal;
import dev.replicheck.runtime.internal.wire.KickMessage.KickVerdict;
import dev.replicheck.runtime.internal.wire.KickMessage.Kicked;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.internal.wire.SessionMessage;
import dev.replicheck.runtime.internal.wire.SessionMessage.OpenSession;
import dev.replicheck.runtime.internal.wire.SessionMessage.Presence;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionChanged;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionEnded;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionOpened;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionRefused;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionReport;
import dev.replicheck.runtime.internal.wire.SessionMessage.Sessions;
import dev.replicheck.runtime.internal.wire.StateMessage.Declared;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import dev.replicheck.runtime.internal.wire.Wire;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The clients' connections, from their hellos to their ends, and all that a client may say. The game checks each
 * connection's login, then the coordinator decides on it, and any newer one of the same player closes it.
 */
final class Clients {
    private enum State {
        AWAITING_HELLO,
        /** The game's check has been asked. Until it is admitted, the client is sent no state and may say nothing. */
        CHECKING_LOGIN,
        /** The game has refused it, perhaps for a ban that came with a kick. If it missed the kick, it is to hear that. */
        ASKING_AFTER_KICK,
        /** The coordinator has been asked for a session. */
        AWAITING_SESSION,
        ADMITTED,
        /** It has said goodbye, which ends its session too. */
        LEFT
    }

    private final NodeLoop loop;
    private final Schema schema;
    private final Catalogue catalogue;
    private final Limits limits;
    private final Logins logins;

    private final Consumer<Message> coordinator;
    private final Cache cache;
    private final Upstream upstream;
    private final Map<Long, Connection> applicants = new LinkedHashMap<>();
    private final Map<String, Quota> quotas = new LinkedHashMap<>();
    private int awaitingSessions;

    Clients(
            Connections connections,
            GameDefinition game,
            Consumer<Message> coordinator,
            Cache cache,
            Upstream upstream) {
        loop = connections.loop();
        schema = game.schema();
        catalogue = new Catalogue(schema);
        catalogue.onOffer(declaration -> {
            byte[] frame = Wire.frame(new Declared(List.of(Catalogue.listingOf(declaration, true))));
            cache.feeds().forEach(feed -> feed.peer.sendFrame(frame));
        });
        limits = game.limits();

        logins = new Logins(loop, game.login(), connections::mayLog);
        this.coordinator = coordinator;
        this.cache = cache;
        this.upstream = upstream;
    }

    void accept(Peer peer) {
        peer.setListener(new Connection(peer));
    }

    /** Passes on what a worker declares, to the clients that are here and to those that come. */
    void onDeclared(Declared declared) {
        catalogue.learn(declared.listings()).forEach(catalogue::offer);
    }

    void beat() {
        quotas.entrySet()
                .removeIf(own ->
                        cache.feedOf(own.getKey()) == null && own.getValue().isFull());
    }

    /** Tells a coordinator that may have restarted about every connection. */
    void resend() {
        cache.feeds().forEach(feed -> report(feed, Presence.CONNECTED));
        applicants.values().forEach(Connection::askCoordinator);
    }

    void onMessage(SessionMessage message) {
        if (message instanceof SessionOpened opened) {
            Connection applicant = applicants.get(opened.key());
            if (applicant != null
                    && applicant.state == State.AWAITING_SESSION
                    && applicant.hello().player().equals(opened.player())) {
                applicant.admit(opened.generation());
            } else {
                coordinator.accept(new SessionReport(opened.player(), opened.generation(), Presence.DISCONNECTED));
            }
        } else if (message instanceof SessionRefused refused) {
            Connection applicant = applicants.get(refused.key());
            if (applicant != null) {
                applicant.peer.refuse(refused.reason(), false);
            }
        } else if (message instanceof SessionChanged changed) {
            fence(changed.session().player(), changed.session().generation());
        } else if (message instanceof SessionEnded ended) {
            fence(ended.session().player(), ended.session().generation() + 1);
        } else if (message instanceof Sessions all) {
            Map<String, Long> generations = new HashMap<>();
            for (Session session : all.sessions()) {
                generations.put(session.player(), session.generation());
            }
            for (Feed feed : List.copyOf(cache.feeds())) {
                fence(feed.player, generations.getOrDefault(feed.player, Long.MAX_VALUE));
            }
        } else {
            throw Peer.unexpected(message);
        }
    }

    void onMessage(KickMessage message) {
        if (message instanceof Kicked kicked) {
            Feed feed = cache.feedOf(kicked.player());
            if (feed != null && feed.generation <= kicked.generation()) {
                sayLast(feed.peer, new Dismissal(true, kicked.reason()));
            }
        } else if (message instanceof KickVerdict verdict) {
            Connection applicant = applicants.get(verdict.key());
            if (applicant != null && verdict.kicked()) {
                sayLast(applicant.peer, new Dismissal(true, verdict.reason()));
            } else if (applicant != null && applicant.refusal != null) {
                sayLast(applicant.peer, applicant.refusal);
            }
        } else {
            throw Peer.unexpected(message);
        }
    }

    @Nullable
    String pendingWork() {
        if (applicants.isEmpty()) {
            return null;
        }
        Connection first = applicants.values().iterator().next();
        return (first.state == State.CHECKING_LOGIN ? "the login check" : "the coordinator") + " to admit "
                + first.hello().player();
    }

    private static void sayLast(Peer client, Message message) {
        client.send(message);
        client.close();
    }

    private void fence(String player, long lowestLive) {
        Feed feed = cache.feedOf(player);
        if (feed != null && feed.generation < lowestLive) {
            feed.peer.refuse("The session has ended, or has a newer connection", false);
        }
    }

    private void report(Feed feed, Presence presence) {
        coordinator.accept(new SessionReport(feed.player, feed.generation, presence));
    }

    private final class Connection implements PeerListener {
        final Peer peer;
        private State state = State.AWAITING_HELLO;
        private @Nullable ClientHello hello;
        private @Nullable Feed feed;
        private @Nullable Message refusal;
        private @Nullable Quota quota;

        Connection(Peer peer) {
            this.peer = peer;
        }

        @Override
        public void onMessage(Message message) {
            if (state == State.AWAITING_HELLO && message instanceof ClientHello said) {
                onHello(said);
            } else if (state == State.ADMITTED && message instanceof Call call) {
                forward(call, requireNonNull(feed));
            } else if (state == State.ADMITTED && message instanceof Want want) {
                if (requireNonNull(quota).allows(want)) {
                    requireNonNull(feed).resync(want);
                }
            } else if (state == State.ADMITTED && message instanceof Goodbye) {
                state = State.LEFT;
                peer.close();
            } else {
                throw Peer.unexpected(message);
            }
        }

        @Override
        public void onWritable() {
            if (feed != null) {
                feed.catchUp();
            }
        }

        @Override
        public void onOverdue() {
            if (state == State.CHECKING_LOGIN) {
                peer.refuse(logins.overdue(hello().player()), false);
            }
        }

        @Override
        public void onClosed() {
            endApplication();
            if (feed != null) {
                cache.detach(feed);
                report(feed, state == State.LEFT ? Presence.LEFT : Presence.DISCONNECTED);
            }
        }

        ClientHello hello() {
            return requireNonNull(hello);
        }

        void askCoordinator() {
            ClientHello said = hello();
            if (state == State.AWAITING_SESSION) {
                coordinator.accept(
                        new OpenSession(said.player(), said.token(), said.boot(), said.attempt(), said.key()));
            } else if (state == State.ASKING_AFTER_KICK) {
                coordinator.accept(new AskAfterKick(said.player(), said.boot(), said.key()));
            }
        }

        void admit(long generation) {
            ClientHello said = hello();
            loop.check(state == State.AWAITING_SESSION, "a connection is admitted once", said.player());
            endApplication();
            state = State.ADMITTED;
            peer.admit();
            peer.throttle();
            List<Catalogue.Listing> missing = catalogue.missingFrom(said.schema(), true);
            if (!missing.isEmpty()) {
                peer.send(new Declared(missing));
            }
            quota = quotas.computeIfAbsent(said.player(), absent -> new Quota(loop, limits.callsPerSecond()));
            quota.onAdmitted();
            feed = new Feed(loop, cache.interest(), peer, said, generation);
            loop.probe().moment(Moments.JOIN, said.player());
            cache.attach(feed, said.held());
        }

        private void onHello(ClientHello said) {
            if (!NameRule.isValid(said.player()) || applicants.containsKey(said.key())) {
                throw new MalformedDataException("Its name is not valid, or its connection key is taken");
            }
            if (said.credentials().length > Login.MAX_CREDENTIAL_BYTES) {
                throw new MalformedDataException(
                        "Its credentials pass the limit of " + Login.MAX_CREDENTIAL_BYTES + " bytes");
            }
            peer.identify(said.player(), said.key());
            String difference = schema.refusalOfClient(said.schema(), said.protocol() == Wire.PROTOCOL);
            if (difference != null) {
                peer.refuse(said.player() + " runs another game: " + difference, true);
                return;
            }
            peer.useDatagrams(null);
            hello = said;
            state = State.CHECKING_LOGIN;
            applicants.put(said.key(), this);
            if (findsRoom()) {
                String credentials = new String(said.credentials(), StandardCharsets.UTF_8);
                logins.check(said.key(), new Login(said.player(), credentials, peer.address()), this::onChecked);
            }
        }

        private void onChecked(Admission admission) {
            String reason = admission.refusal().orElse(null);
            Quota known = quotas.get(hello().player());
            if (reason != null) {
                String printable = Peer.printable(reason);
                refusal = admission.isFinal() ? new Dismissal(false, printable) : new Refusal(printable, false);
                // A process can have been kicked only on an earlier connection.
                if (hello().attempt() == 1) {
                    sayLast(peer, refusal);
                } else {
                    state = State.ASKING_AFTER_KICK;
                    askCoordinator();
                }
            } else if (known != null && !known.allowsConnection()) {
                peer.refuse(hello().player() + " connects too often", false);
            } else if (findsRoom()) {
                state = State.AWAITING_SESSION;
                awaitingSessions++;
                askCoordinator();
            }
        }

        /** Turns the client away if the gateway is full. One that replaces its own connection needs no room. */
        private boolean findsRoom() {
            boolean full = cache.feeds().size() + awaitingSessions >= limits.connections()
                    && cache.feedOf(hello().player()) == null;
            if (full) {
                peer.refuse(loop.name() + " is full", false);
            }
            return !full;
        }

        private void endApplication() {
            if (applicants.remove(peer.key(), this)) {
                logins.abandon(peer.key());
                awaitingSessions -= state == State.AWAITING_SESSION ? 1 : 0;
            }
        }

        // The gateway, not the client, says who is calling.
        private void forward(Call call, Feed from) {
            if (call.arguments().length > ValueType.MAX_BYTES || call.number() < 0) {
                throw new MalformedDataException("A call is too large, or has a negative number");
            }
            // A call can cross a despawn, so one to an entity that the client does not hold is no offence.
            if (from.holds(call.id()) && requireNonNull(quota).allows(call, from.player)) {
                Caller caller = new Caller(from.player, true, hello().boot());
                Outbox.sendOn(upstream.routeTo(call.id()), call.from(caller, from.generation, loop.name(), 0));
            }
        }
    }
}
