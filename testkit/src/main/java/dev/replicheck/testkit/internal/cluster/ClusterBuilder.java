package dev.replicheck.testkit.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceLibrary;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.simnet.Links;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.internal.run.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A cluster's description. */
public final class ClusterBuilder implements Cluster.Builder {
    private static final int MOST_OF_A_ROLE = 64;

    private record Count(String role, int min, int max) {
        Count {
            if (min < 1 || min > max || max > MOST_OF_A_ROLE) {
                throw new IllegalArgumentException("A cluster has from 1 to " + MOST_OF_A_ROLE + " " + role + ", not "
                        + (min == max ? String.valueOf(min) : min + " to " + max));
            }
        }

        int choose(Run run) {
            return run.shape().choose(role, min, max);
        }
    }

    private Game game;
    private Count workers = new Count("workers", 1, 1);
    private Count gateways = new Count("gateways", 1, 1);
    private final List<String> players = new ArrayList<>();
    private LinkProfile serverLinks = Links.lan();
    private @Nullable LinkProfile clientLinks;

    public ClusterBuilder(Game game) {
        this.game = requireNonNull(game, "game");
    }

    @Override
    public Cluster.Builder workers(int count) {
        return workers(count, count);
    }

    @Override
    public Cluster.Builder workers(int min, int max) {
        return with(copy -> copy.workers = new Count("workers", min, max));
    }

    @Override
    public Cluster.Builder gateways(int count) {
        return gateways(count, count);
    }

    @Override
    public Cluster.Builder gateways(int min, int max) {
        return with(copy -> copy.gateways = new Count("gateways", min, max));
    }

    @Override
    public Cluster.Builder players(String... names) {
        return with(copy -> copy.players.addAll(List.of(names)));
    }

    @Override
    public Cluster.Builder load(Slice level) {
        return with(copy -> copy.game = game.toBuilder().level(level).build());
    }

    @Override
    public Cluster.Builder load(Path level) {
        Path folder = requireNonNull(level.toAbsolutePath().getParent(), "a level is a file in a folder");
        return load(SliceLibrary.inFolder(game.componentTypes(), folder).load(String.valueOf(level.getFileName())));
    }

    @Override
    public Cluster.Builder links(LinkProfile profile) {
        return with(copy -> copy.clientLinks = profile);
    }

    @Override
    public Cluster.Builder serverLinks(LinkProfile profile) {
        return with(copy -> copy.serverLinks = profile);
    }

    @Override
    public Cluster start(Simulation simulation) {
        Run run = Run.of(simulation);
        if (run.world().findHost(NodeHandles.COORDINATOR) != null) {
            throw new IllegalStateException("This simulation already has a host called " + NodeHandles.COORDINATOR
                    + ". It can hold one cluster.");
        }
        run.world().network().defaultProfile(serverLinks);
        LiveCluster cluster = new LiveCluster(run, game, clientLinks, gateways.choose(run), workers.choose(run));
        for (String player : players) {
            cluster.join(player);
        }
        cluster.awaitStart();
        return cluster;
    }

    private ClusterBuilder with(Consumer<ClusterBuilder> change) {
        ClusterBuilder copy = new ClusterBuilder(game);
        copy.workers = workers;
        copy.gateways = gateways;
        copy.players.addAll(players);
        copy.serverLinks = serverLinks;
        copy.clientLinks = clientLinks;
        change.accept(copy);
        return copy;
    }
}
