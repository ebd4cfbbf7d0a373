package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.internal.link.RunningNode;
import dev.replicheck.runtime.internal.node.Traffic;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.internal.watch.ClusterWatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Every node that a cluster has had, in the order in which they first started. */
final class NodeHandles implements ClusterWatch.Operator {
    static final String COORDINATOR = "coordinator";

    // To be read only.
    final List<NodeHandle<?>> all = new ArrayList<>();
    final List<WorkerHandle> workers = new ArrayList<>();
    final List<GatewayHandle> gateways = new ArrayList<>();
    final List<ClientHandle> clients = new ArrayList<>();

    private final Map<String, NodeHandle<?>> byName = new HashMap<>();

    /** These hear of each new copy and its node, before any hook of the copy runs. */
    final List<BiConsumer<GameNode, CopyView>> copyListeners = new ArrayList<>();

    /** Adds a node, and starts its first process. */
    void launch(NodeHandle<?> node) {
        byName.put(node.name(), node);
        all.add(node);
        if (node instanceof WorkerHandle worker) {
            workers.add(worker);
        } else if (node instanceof GatewayHandle gateway) {
            gateways.add(gateway);
        } else if (node instanceof ClientHandle client) {
            clients.add(client);
        }
        node.launch();
    }

    @Nullable
    NodeHandle<?> find(String name) {
        return byName.get(name);
    }

    @Override
    public boolean takesPart(String name) {
        NodeHandle<?> node = byName.get(name);
        return node != null && node.takesPart();
    }

    @Override
    public Traffic traffic() {
        Traffic sum = Traffic.NONE;
        for (NodeHandle<?> node : all) {
            RunningNode process = node.process();
            if (process != null) {
                sum = sum.plus(process.traffic());
            }
        }
        return sum;
    }

    /** Those of these nodes that have not left for good, and are not on their way out. */
    static <T> List<T> inPlay(List<? extends NodeHandle<?>> nodes, Class<T> role) {
        List<T> inPlay = new ArrayList<>();
        for (NodeHandle<?> node : nodes) {
            if (node.isInPlay()) {
                inPlay.add(role.cast(node));
            }
        }
        return Collections.unmodifiableList(inPlay);
    }

    @Override
    public void copyCreated(String node, CopyView copy) {
        for (int i = 0; i < copyListeners.size(); i++) {
            copyListeners.get(i).accept(get(node, GameNode.class), copy);
        }
    }

    /** The node of this name and role, or else a refusal that lists the nodes of that role. */
    <T> T get(String name, Class<T> role) {
        NodeHandle<?> node = byName.get(name);
        if (!role.isInstance(node)) {
            throw new IllegalArgumentException("There is no " + name + " among "
                    + all.stream().filter(role::isInstance).toList());
        }
        return role.cast(node);
    }
}
