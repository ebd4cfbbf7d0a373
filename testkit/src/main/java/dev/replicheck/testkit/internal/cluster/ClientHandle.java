package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.ClientNode;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.client.Client;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.simnet.internal.choice.Choices;
import dev.replicheck.testkit.internal.network.HostStream;
import dev.replicheck.testkit.internal.network.NodeNetwork;
import dev.replicheck.testkit.internal.run.Run;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A player's host. */
final class ClientHandle extends NodeHandle<Client> implements dev.replicheck.testkit.cluster.Client {
    private final NodeHandles handles;
    private final int number;
    PlayerSpec spec;

    ClientHandle(Run run, NodeServices services, NodeHandles handles, PlayerSpec spec) {
        super(run, services, spec.host());
        this.spec = spec;
        this.handles = handles;
        this.number = handles.clients.size();
        chooseBuild();
    }

    void joinAgain(PlayerSpec how) {
        spec = how;
        chooseBuild();
        restart();
    }

    @Override
    void redeployed(Game build) {
        chooseBuild();
    }

    @Override
    Client create(Game game, NodeEnvironment environment) {
        Choices choices = run.world().choices();
        UUID token = new UUID(choices.key("token " + spec.token()), choices.key("rest of token " + spec.token()));

        return new Client(game, environment, gateways(), token, spec.credentials(), spec.protocolVersion());
    }

    @Override
    String processName() {
        return spec.name();
    }

    @Override
    Probe newProbe() {
        return services.watch.boot(name(), spec.name(), spec.protocolVersion(), false);
    }

    @Override
    boolean isRefusedOnPurpose() {
        return refusal().isPresent()
                && (running().isDismissed()
                        || isOnProbation
                        || handles.clients.stream()
                                .anyMatch(client ->
                                        client.spec.name().equals(spec.name()) && client.spec.mayBeRefused()));
    }

    @Override
    public ClientNode node() {
        return running().node();
    }

    @Override
    public boolean isConnected() {
        return isRunning() && node().isConnected();
    }

    @Override
    public Optional<String> refusal() {
        return isRunning() ? node().refusal() : Optional.empty();
    }

    @Override
    public void leave() {
        run.retire(host());
        comesBack = false;
        Client client = process();
        if (client != null) {
            services.watch.leaving(name(), false);
            run(client::leave);
        }
    }

    @Override
    public void reconnect() {
        running();
        host().run(() -> streams().forEach(HostStream::cut));
    }

    @Override
    public void sendRaw(byte[] bytes) {
        if (!isConnected()) {
            throw new IllegalStateException(name() + " is not connected, so it has no stream to write into");
        }
        services.watch.hasForgedFrames = true;
        byte[] copy = bytes.clone();
        host().run(() -> streams().forEach(stream -> {
            stream.write(copy);
            stream.flush();
        }));
    }

    boolean isLying() {
        return services.liars.containsKey(name());
    }

    void startLying(Collection<EntityId> coveted) {
        services.liars.put(
                name(), stream -> new LyingClient(host(), stream, coveted, () -> isLying() && isConnected()));
        reconnect();
    }

    /** The connection ends too, since its two ends do not agree on how much was said. */
    void stopLying() {
        services.liars.remove(name());
        if (isRunning()) {
            reconnect();
        }
    }

    private void chooseBuild() {
        Game own = spec.build();
        install(own == null ? services.builds.current() : services.builds.add(own));
        if (own != null) {
            beginProbation();
        }
    }

    private List<Address> gateways() {
        if (!spec.gateways().isEmpty()) {
            return spec.gateways().stream().map(NodeNetwork::addressOf).toList();
        }
        List<Address> all = new ArrayList<>();
        for (GatewayHandle gateway : handles.gateways) {
            all.add(NodeNetwork.addressOf(gateway.name()));
        }
        Collections.rotate(all, -number);
        return all;
    }
}
