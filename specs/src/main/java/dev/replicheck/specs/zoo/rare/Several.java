package dev.replicheck.specs.zoo.rare;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Three entities of a kind, so that a bug's coincidences must also meet on the same one. */
final class Several {
    private Several() {}

    static <T extends NetworkBehaviour> List<Replicas<T>> spawn(Cluster cluster, String name, Class<T> type) {
        return spawn(cluster, number -> Spawn.of(name + "-" + number, type));
    }

    static <T extends NetworkBehaviour> List<Replicas<T>> spawn(Cluster cluster, IntFunction<Spawn<T>> recipe) {
        List<Replicas<T>> spawned =
                IntStream.rangeClosed(1, 3).mapToObj(recipe).map(cluster::spawn).toList();
        cluster.settle();
        return spawned;
    }

    static <T extends NetworkBehaviour> int sum(List<Replicas<T>> entities, ToIntFunction<T> count) {
        return entities.stream().map(Replicas::latest).mapToInt(count).sum();
    }
}
