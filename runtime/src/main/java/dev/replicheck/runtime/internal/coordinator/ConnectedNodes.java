package dev.replicheck.runtime.internal.coordinator;

import dev.replicheck.runtime.internal.link.Credentials;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.NameTaken;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The workers and gateways that are connected to the coordinator, each by its latest connection. */
final class ConnectedNodes {
    /** The incarnation of a node that is no worker. */
    static final int GATEWAY = 0;

    private final Journal journal;
    private final Map<Integer, ConnectedNode> workers = new TreeMap<>();
    private final Map<String, ConnectedNode> gateways = new TreeMap<>();
    private final Map<String, Long> replacedBoots = new TreeMap<>();

    /** One connection of a worker or gateway. */
    final class ConnectedNode {
        final Peer peer;
        final ServerHello hello;
        final int incarnation;
        // Only a process that has heard its welcome speaks, so this shows that it was alive then.
        boolean hasSpoken;

        private ConnectedNode(Peer peer, ServerHello hello, int incarnation) {
            this.peer = peer;
            this.hello = hello;
            this.incarnation = incarnation;
        }

        /** Sends a message once all that it may reflect is stored. */
        void tell(Message message) {
            journal.whenStored(() -> peer.send(message));
        }
    }

    ConnectedNodes(Journal journal) {
        this.journal = journal;
    }

    /** Closes the node's earlier connection and returns true, or turns this one away. */
    boolean makeRoomFor(Peer peer, ServerHello hello, int incarnation) {
        ConnectedNode known = incarnation == GATEWAY ? gateways.get(hello.name()) : workers.get(incarnation);
        if (known != null && known.hello.boot() != hello.boot()) {
            // A restart replaces a gateway once. One that comes back has a living twin, and they would take turns for
            // ever.
            if (known.hasSpoken && Objects.equals(replacedBoots.get(hello.name()), hello.boot())) {
                peer.setListener(message -> {});
                peer.send(new NameTaken(GATEWAY));
                return false;
            }
            replacedBoots.put(hello.name(), known.hello.boot());
        }
        return known == null || Credentials.replace(known.peer, known.hello, peer, hello);
    }

    ConnectedNode add(Peer peer, ServerHello hello, int incarnation) {
        ConnectedNode node = new ConnectedNode(peer, hello, incarnation);
        if (incarnation == GATEWAY) {
            gateways.put(hello.name(), node);
        } else {
            workers.put(incarnation, node);
        }
        return node;
    }

    void remove(ConnectedNode node) {
        workers.remove(node.incarnation, node);
        gateways.remove(node.hello.name(), node);
    }

    @Nullable
    ConnectedNode worker(int incarnation) {
        return workers.get(incarnation);
    }

    boolean hasGateway(String name) {
        return gateways.containsKey(name);
    }

    List<ConnectedNode> all() {
        List<ConnectedNode> all = new ArrayList<>(workers.values());
        all.addAll(gateways.values());
        return all;
    }

    void tellWorkers(Message message) {
        tell(new ArrayList<>(workers.values()), message);
    }

    /** Is {@link ConnectedNode#tell} for every node that is connected now. */
    void tellAll(Message message) {
        tell(all(), message);
    }

    private void tell(List<ConnectedNode> receivers, Message message) {
        byte[] frame = Wire.frame(message);
        journal.whenStored(() -> {
            for (ConnectedNode receiver : receivers) {
                receiver.peer.sendFrame(frame);
            }
        });
    }
}
