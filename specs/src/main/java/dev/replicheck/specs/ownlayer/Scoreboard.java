package dev.replicheck.specs.ownlayer;

import static dev.replicheck.specs.ownlayer.Update.NOBODY;
import static java.time.Duration.ofMillis;

import dev.replicheck.simnet.Host;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.CopyObserver;
import dev.replicheck.testkit.check.Version;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * One node's copy of a map of scores. The leader writes, and sends each follower a snapshot and then deltas. A node
 * follows every server, so that it hears whichever of them leads.
 */
public final class Scoreboard {
    private static final int PORT = 7000;

    private final Host host;
    private final Bug bug;
    private final Map<String, Integer> scores = new TreeMap<>();
    private final CopyObserver<String, Integer> observer;
    private final Set<Channel> followers = new LinkedHashSet<>();
    private final List<Update> queued = new ArrayList<>();
    private Version version = Version.of(0, 0);
    private String heir = NOBODY;
    private boolean leads;

    /** Starts a node that follows these servers, and is one of them if its host is named there. */
    public Scoreboard(Simulation sim, Host host, List<String> servers, Bug bug) {
        this.host = host;
        this.bug = bug;
        // docs:begin observer-of
        observer = CopyObserver.of(sim, host, "scores", scores);
        // docs:end observer-of
        for (String server : servers) {
            if (server.equals(host.name())) {
                host.serverBootstrap().childHandler(new Lines(this::serve)).bind(PORT);
            } else {
                follow(server);
            }
        }
        host.every(ofMillis(250), this::drawFrame);
    }

    /** Whether this node accepts writes. */
    public boolean leads() {
        return leads;
    }

    /** Opens the next epoch, with this node as its leader. */
    public void lead() {
        leads = true;
        heir = NOBODY;
        version = Version.of(version.epoch() + 1, 0);
        observer.gained(version);
        observer.published(version);
        broadcast(snapshot());
    }

    /** Sets a player's score, if this node leads. */
    // docs:begin observer-write
    public void put(String player, int score) {
        if (leads) {
            scores.put(player, score);
            observer.wrote(player);
            version = Version.of(version.epoch(), version.sequence() + 1);
            observer.published(version);
            broadcast(new Update(false, version, NOBODY, Map.of(player, score)));
        }
    }
    // docs:end observer-write

    /** Stops writing, and names an heir in every snapshot until that node is heard to lead. */
    public void handOver(String server) {
        leads = false;
        heir = server;
        observer.lost();
        broadcast(snapshot());
        if (bug == Bug.TWO_WRITERS) {
            Version frozen = version;
            host.schedule(ofMillis(120), () -> {
                if (version.equals(frozen) && !leads) {
                    leads = true;
                    heir = NOBODY;
                    observer.gained(version);
                }
            });
        }
    }

    private void serve(Channel follower, String request) {
        if (request.equals("follow") && (leads || !heir.equals(NOBODY))) {
            follower.writeAndFlush(snapshot().line());
            if (bug == Bug.GAP_AFTER_SNAPSHOT) {
                return;
            }
        }
        followers.add(follower);
    }

    private void follow(String server) {
        host.bootstrap().handler(new Lines(this::hear)).connect(server, PORT).addListener((ChannelFutureListener)
                dial -> {
                    dial.channel().writeAndFlush("follow\n");
                    dial.channel()
                            .closeFuture()
                            .addListener(closed -> host.schedule(ofMillis(50), () -> follow(server)));
                });
    }

    private void hear(Channel server, String line) {
        Update update = Update.parse(line);
        if (update.whole()) {
            server.writeAndFlush("ready\n");
        }
        if (update.version().isBefore(version)) {
            return;
        }
        if (!update.whole()) {
            queued.add(update);
            return;
        }
        if (bug != Bug.STALE_DELTA
                || update.version().epoch() != version.epoch()
                || !update.heir().equals(NOBODY)) {
            queued.clear();
        }
        leads = false;
        heir = NOBODY;
        observer.lost();
        scores.clear();
        apply(update);
        if (update.heir().equals(host.name())) {
            lead();
        }
    }

    /** Deltas wait for the next frame, so that scores do not change while they are drawn. */
    private void drawFrame() {
        queued.forEach(this::apply);
        queued.clear();
    }

    private void apply(Update update) {
        scores.putAll(update.scores());
        version = update.version();
        observer.applied(version);
    }

    private Update snapshot() {
        return new Update(true, version, heir, scores);
    }

    private void broadcast(Update update) {
        followers.removeIf(follower -> !follower.isActive());
        followers.forEach(follower -> follower.writeAndFlush(update.line()));
    }
}
