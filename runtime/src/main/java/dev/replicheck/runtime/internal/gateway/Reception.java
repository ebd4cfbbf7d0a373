package dev.replicheck.runtime.internal.gateway;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.PeerListener;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.NameRule;
import dev.replicheck.runtime.internal.wire.SchemaEntry;
import dev.replicheck.runtime.internal.wire.SessionMessage;
import dev.replicheck.runtime.internal.wire.SessionMessage.OpenSession;
import dev.replicheck.runtime.internal.wire.SessionMessage.Presence;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionChanged;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionEnded;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionOpened;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionRefused;
import dev.replicheck.runtime.internal.wire.SessionMessage.SessionReport;
import dev.replicheck.runtime.internal.wire.SessionMessage.Sessions;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Admits clients. The coordinator decides on each connection, and any newer one of the same player closes it. */
final class Reception {
    private record Applicant(Peer peer, ClientHello hello) {}

    private final Gateway gateway;
    private final Map<Long, Applicant> applicants = new LinkedHashMap<>();
    private final Map<String, Feed> feeds = new LinkedHashMap<>();

    Reception(Gateway gateway) {
        this.gateway = gateway;
    }

    Collection<Feed> feeds() {
        return feeds.values();
    }

    @Nullable
    Feed feedOf(@Nullable String player) {
        return player == null ? null : feeds.get(player);
    }

    void accept(Peer peer) {
        peer.setListener(message -> {
            if (!(message instanceof ClientHello hello)) {
                throw Peer.unexpected(message);
            }
            apply(peer, hello);
        });
    }

    /** Tells a coordinator that may have restarted about every connection. */
    void resend() {
        feeds.values().forEach(feed -> report(feed, Presence.CONNECTED));
        applicants.values().forEach(this::ask);
    }

    void onMessage(SessionMessage message) {
        if (message instanceof SessionOpened opened) {
            admit(opened);
        } else if (message instanceof SessionRefused refused) {
            Applicant applicant = applicants.get(refused.key());
            if (applicant != null) {
                applicant.peer().refuse(refused.reason(), false);
            }
        } else if (message instanceof SessionChanged changed) {
            fence(changed.session().player(), changed.session().generation());
        } else if (message instanceof SessionEnded ended) {
            fence(ended.session().player(), ended.session().generation() + 1);
        } else if (message instanceof Sessions all) {
            Map<String, Long> generations = new HashMap<>();
            all.sessions().forEach(session -> generations.put(session.player(), session.generation()));
            List.copyOf(feeds.keySet())
                    .forEach(player -> fence(player, generations.getOrDefault(player, Long.MAX_VALUE)));
        } else {
            throw Peer.unexpected(message);
        }
    }

    /** Hears that a client's connection has ended. One that has been replaced changes nothing. */
    void onClosed(Feed feed, Presence presence) {
        feeds.remove(feed.player(), feed);
        gateway.loop().probe().clientGone(feed.player(), feed.generation());
        report(feed, presence);
    }

    @Nullable
    String pendingWork() {
        if (!applicants.isEmpty()) {
            return "the coordinator to admit "
                    + applicants.values().iterator().next().hello().player();
        }
        for (Feed feed : feeds.values()) {
            if (feed.isBehind()) {
                return feed.player() + " to take its snapshots";
            }
        }
        return null;
    }

    private void apply(Peer peer, ClientHello hello) {
        if (!NameRule.isValid(hello.player()) || applicants.containsKey(hello.key())) {
            throw new MalformedDataException("Its name is not valid, or its connection key is taken");
        }
        peer.identify(hello.player(), hello.key());
        String difference =
                SchemaEntry.difference(gateway.game.schema(), hello.schema(), hello.protocol() == Wire.PROTOCOL);
        if (difference != null) {
            peer.refuse(hello.player() + " runs another game: " + difference, true);
            return;
        }
        peer.useDatagrams(null);
        peer.setListener(new PeerListener() {
            @Override
            public void onMessage(Message message) {
                throw Peer.unexpected(message);
            }

            @Override
            public void onClosed() {
                applicants.remove(hello.key());
            }
        });
        Applicant applicant = new Applicant(peer, hello);
        applicants.put(hello.key(), applicant);
        ask(applicant);
    }

    private void ask(Applicant applicant) {
        ClientHello hello = applicant.hello();
        gateway.coordinator.send(
                new OpenSession(hello.player(), hello.token(), hello.boot(), hello.attempt(), hello.key()));
    }

    private void admit(SessionOpened opened) {
        Applicant applicant = applicants.get(opened.key());
        if (applicant == null || !applicant.hello().player().equals(opened.player())) {
            gateway.coordinator.send(new SessionReport(opened.player(), opened.generation(), Presence.DISCONNECTED));
            return;
        }
        applicants.remove(opened.key());
        ClientHello hello = applicant.hello();
        Feed feed = new Feed(gateway, applicant.peer(), hello, opened.generation());
        feeds.put(hello.player(), feed);
        applicant.peer().admit();
        applicant.peer().setListener(new ClientInput(gateway, applicant.peer(), feed, hello.boot()));
        gateway.loop().probe().clientAdmitted(hello.player(), opened.generation(), hello.protocol(), hello.held());
        gateway.loop().probe().moment(Moments.JOIN, hello.player());
        feed.begin(hello.held());
    }

    private void fence(String player, long lowestLive) {
        Feed feed = feeds.get(player);
        if (feed != null && feed.generation() < lowestLive) {
            feed.peer().refuse("The session has ended, or has a newer connection", false);
        }
    }

    private void report(Feed feed, Presence presence) {
        gateway.coordinator.send(new SessionReport(feed.player(), feed.generation(), presence));
    }
}
