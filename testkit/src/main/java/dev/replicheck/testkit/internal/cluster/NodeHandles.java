package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.testkit.cluster.GameNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Every node that a cluster has had, in the order in which they first started. */
final class NodeHandles {
    static final String COORDINATOR = "coordinator";

    private final Map<String, NodeHandle<?>> byName = new LinkedHashMap<>();
    private final List<WorkerHandle> workers = new ArrayList<>();
    private final List<GatewayHandle> gateways = new ArrayList<>();
    private final List<ClientHandle> clients = new ArrayList<>();
    private final List<BiConsumer<GameNode, CopyView>> copyListeners = new ArrayList<>();

    /** Adds a node, and starts its first process. */
    void launch(NodeHandle<?> node) {
        byName.put(node.name(), node);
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

    /** Whether a node is neither on its way out nor set up to be refused. */
    boolean takesPart(String name) {
        NodeHandle<?> node = byName.get(name);
        return node != null && !node.isOutcast() && node.isStaying();
    }

    Collection<NodeHandle<?>> all() {
        return byName.values();
    }

    List<WorkerHandle> workers() {
        return workers;
    }

    List<GatewayHandle> gateways() {
        return gateways;
    }

    List<ClientHandle> clients() {
        return clients;
    }

    /** Hears of each new copy and its node, before any hook of the copy runs. */
    void onCopy(BiConsumer<GameNode, CopyView> listener) {
        copyListeners.add(listener);
    }

    void copyCreated(String node, CopyView copy) {
        copyListeners.forEach(listener -> listener.accept(get(node, GameNode.class), copy));
    }

    /** The node of this name and role, or else a refusal that lists the nodes of that role. */
    <T> T get(String name, Class<T> role) {
        NodeHandle<?> node = byName.get(name);
        if (!role.isInstance(node)) {
            throw new IllegalArgumentException("There is no " + name + " among "
                    + byName.values().stream().filter(role::isInstance).toList());
        }
        return role.cast(node);
    }
}
