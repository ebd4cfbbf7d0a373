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
import org.jspecify.annotations.Nullable;

/** A cluster's description. */
public record ClusterBuilder(
        Game game,
        Count workers,
        Count gateways,
        List<String> playerNames,
        LinkProfile serverLinks,
        @Nullable LinkProfile clientLinks)
        implements Cluster.Builder {
    private static final int MOST_OF_A_ROLE = 64;

    record Count(String role, int min, int max) {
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

    public ClusterBuilder(Game game) {
        this(
                requireNonNull(game, "game"),
                new Count("workers", 1, 1),
                new Count("gateways", 1, 1),
                List.of(),
                Links.lan(),
                null);
    }

    @Override
    public Cluster.Builder workers(int count) {
        return workers(count, count);
    }

    @Override
    public Cluster.Builder workers(int min, int max) {
        return new ClusterBuilder(
                game, new Count("workers", min, max), gateways, playerNames, serverLinks, clientLinks);
    }

    @Override
    public Cluster.Builder gateways(int count) {
        return gateways(count, count);
    }

    @Override
    public Cluster.Builder gateways(int min, int max) {
        return new ClusterBuilder(
                game, workers, new Count("gateways", min, max), playerNames, serverLinks, clientLinks);
    }

    @Override
    public Cluster.Builder players(String... more) {
        List<String> all = new ArrayList<>(playerNames);
        all.addAll(List.of(more));
        return new ClusterBuilder(game, workers, gateways, all, serverLinks, clientLinks);
    }

    @Override
    public Cluster.Builder load(Slice level) {
        return new ClusterBuilder(
                game.toBuilder().level(level).build(), workers, gateways, playerNames, serverLinks, clientLinks);
    }

    @Override
    public Cluster.Builder load(Path level) {
        Path folder = requireNonNull(level.toAbsolutePath().getParent(), "a level is a file in a folder");
        return load(SliceLibrary.inFolder(game.componentTypes(), folder).load(String.valueOf(level.getFileName())));
    }

    @Override
    public Cluster.Builder links(LinkProfile profile) {
        return new ClusterBuilder(game, workers, gateways, playerNames, serverLinks, profile);
    }

    @Override
    public Cluster.Builder serverLinks(LinkProfile profile) {
        return new ClusterBuilder(game, workers, gateways, playerNames, profile, clientLinks);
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
        for (String player : playerNames) {
            cluster.join(player);
        }
        cluster.awaitStart();
        return cluster;
    }
}
